//! A rename in one environment.

use std::borrow::Cow;
use std::collections::BTreeSet;

use varlace::ast::Stored;
use varlace::dialect::WriteChecks;
use varlace::{
    Cause, Change, ChangeError, Declaration, Environment, Options, Problem, Subject, Tier, Variable,
};

use crate::edit::renaming::Renaming;
use crate::state::{Entry, Slot, State, linked};
use crate::{Address, Diagnostic, Error, Loaded, Result};

pub(super) fn has_old_name(environment: &Environment, renaming: Renaming<'_>) -> bool {
    match renaming {
        Renaming::Service { from, .. } => environment.service(from).is_some(),
        Renaming::Key { service, from, .. } => {
            environment.stored(&Address::new(service, from)).is_some()
                || environment.own_declarations(service).contains_key(from)
        }
        Renaming::Nothing | Renaming::Environment { .. } => false,
    }
}

pub(super) fn check_has_old_name(loaded: &Loaded<'_>, renaming: Renaming<'_>) -> Result<()> {
    let (engine, environment) = (&loaded.project.engine, loaded.environment());
    match renaming {
        Renaming::Service { from, .. } => engine.find(environment, Subject::Service(from))?,
        Renaming::Key { service, from, .. } => {
            _ = engine.stored(environment, &Address::new(service, from))?
        }
        Renaming::Nothing | Renaming::Environment { .. } => {}
    }
    Ok(())
}

/// A key may be there in some environments only, and references to it must follow in all.
pub(super) fn changes(environment: &Environment, renaming: Renaming<'_>) -> Vec<Change> {
    match renaming {
        Renaming::Service { from, to } => vec![Change::rename_service(from, to)],
        Renaming::Key { service, from, to } => {
            let declared = environment.declaration(service, from).map(Cow::into_owned);
            let (service, key) = (service.map(str::to_owned), from.to_owned());
            let rename =
                Change::RenameKey { service: service.clone(), key: key.clone(), to: to.into() };
            match declared.filter(Declaration::is_optional) {
                Some(declaration) => vec![Change::Declare { service, key, declaration }, rename],
                None => vec![Change::Require { service, key }, rename],
            }
        }
        Renaming::Nothing | Renaming::Environment { .. } => Vec::new(),
    }
}

pub(super) fn renamed(
    loaded: &Loaded<'_>,
    environment: &Environment,
    renaming: Renaming<'_>,
) -> Result<Environment> {
    let engine = &loaded.project.engine;
    if let Renaming::Key { service: Some(name), from, .. } = renaming
        && let Some(service) = environment.service(name)
        && engine.dialect().database(service).is_some_and(|kind| kind.variables.contains_key(from))
    {
        let message = format!("{name}.{from} belongs to its database kind, and cannot be renamed");
        return Err(Error::new("not_allowed_here", message));
    }
    // A config with a broken reference can still be renamed in, which may be how it is mended.
    let only_warn = Options::default().checks(WriteChecks::Values);
    let plan = engine.apply_with(environment, changes(environment, renaming), only_warn).or_else(
        |problems| {
            // A value that must be rewritten is locked, and the state can say why.
            if problems.errors.iter().any(Problem::is_pending) {
                loaded.state.check_writable(&loaded.project.keyring)?;
            }
            Err(Error::from(problems))
        },
    )?;
    let mut in_files = Vec::new();
    for warning in plan.warnings() {
        if matches!(warning.cause(), Cause::Change(ChangeError::FileNamesOld { .. })) {
            in_files.push(Diagnostic::from(warning).at(loaded.layered.locate(warning)));
        }
    }
    Error::if_any(in_files).map(|()| plan.into_environment())
}

/// The state with its entries under their new names, and with the rewritten values of `after`.
pub(super) fn moved(state: &State, after: &Environment, renaming: Renaming<'_>) -> Result<State> {
    let written = |variable: &Variable| variable.value().map(Stored::written);
    let mut moved = state.clone();
    if let Some((old, new)) = renaming.noted() {
        moved.note_rename(old, new);
    }
    for (slot, entry) in &state.entries {
        let (new_slot, Some(old)) = (renaming.slot(slot), entry.value()) else { continue };
        let is_rewritten = slot.draw.is_none() && !entry.is_placeholder();
        let new = after.stored(&new_slot.address).filter(|_| is_rewritten).unwrap_or(old);
        if !is_concerned(slot, entry, renaming) && written(old) == written(new) {
            continue;
        }
        if new_slot != *slot && state.entries.contains_key(&new_slot) {
            let (environment, from, to) = (&state.environment, &slot.address, &new_slot.address);
            let message = format!("{environment} has values for both {from} and {to}");
            return Err(Error::new("key_exists", message).with_help(format!(
                "drop the one that is stale: `unset` it, or `apply --prune` if that is {from}"
            )));
        }
        moved.entries.remove(slot);
        // Other references to the old name have been rewritten, and are gone.
        let mut used = Vec::from_iter(linked(&slot.address, entry.links()));
        used.retain(|used| used.service.is_none() || renaming.address(used) == *used);
        moved.put_moved(new_slot, entry, new.clone(), used);
    }
    Ok(moved)
}

/// Whether it moves, or has a reference that a reader without the key could take for the renamed shared
/// variable. Its line must then say that it knows of the rename.
pub(super) fn is_concerned(slot: &Slot, entry: &Entry, renaming: Renaming<'_>) -> bool {
    match renaming {
        Renaming::Key { service: None, from, .. }
            if linked(&slot.address, entry.links()).any(|used| used.key == from) =>
        {
            true
        }
        _ => renaming.slot(slot) != *slot,
    }
}

/// `required` hides and is satisfied by name, so a new key can change what a service gets.
pub(super) fn check_values_stay(
    before: &Loaded<'_>,
    after: &Loaded<'_>,
    renaming: Renaming<'_>,
) -> Result<()> {
    let refusal = |message: String| {
        Error::new("not_allowed_here", message)
            .with_help("a `required` hides or is satisfied by that key, so rename both by hand")
            .found_in(&before.state.environment)
    };
    for (service, _) in before.environment().services() {
        if before.try_release(service).is_ok() && after.try_release(service).is_err() {
            return Err(refusal(format!(
                "this would leave {service} without a value that it needs"
            )));
        }
        let old_keys = own_keys(before, service);
        for key in own_keys(after, service) {
            let old = renaming.inverse().address(&Address::new(Some(service), key));
            if !old_keys.contains(&old.key) {
                return Err(refusal(format!("this would uncover a value of {service}.{key}")));
            }
        }
        let new = after.resolved(service);
        for (key, value) in before.resolved(service) {
            let tier = before.environment().variable(service, &key).map(|(tier, _)| tier);
            let owner = (tier != Some(Tier::Shared)).then_some(service);
            let new_key = renaming.address(&Address::new(owner, &key)).key;
            if new.get(&new_key) != Some(&value) {
                return Err(refusal(format!("this would change the value of {service}.{key}")));
            }
        }
    }
    Ok(())
}

/// The keys under which a service has a value of its own.
fn own_keys<'a>(loaded: &'a Loaded<'_>, service: &str) -> BTreeSet<&'a String> {
    let tiers =
        loaded.environment().service(service).map(|service| [&service.variables, &service.file]);
    let variables = tiers.into_iter().flatten().flatten();
    variables.filter(|(_, variable)| !variable.is_required()).map(|(key, _)| key).collect()
}
