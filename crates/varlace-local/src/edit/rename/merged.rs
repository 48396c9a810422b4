//! A rename that is made again after a merge, for what the other branch wrote without knowing of it.

use varlace::{Environment, Options, Service, Variable};

use super::one_environment::changes;
use crate::edit::gate::Draft;
use crate::edit::renaming::Renaming;
use crate::state::{Entry, Slot, State, linked};
use crate::stranded::Stranded;
use crate::{Address, Error, Loaded, Result};

/// Settles each environment in which an entry missed this rename, as far as the user has their keys.
/// `None` if there is no such entry.
pub(super) fn settle(all: &[Loaded<'_>], renaming: Renaming<'_>) -> Result<Option<Draft<'static>>> {
    // After several renames, the user may give the name of today.
    let is_meant = |Stranded { slot, rename, target }: &Stranded<'_>| {
        Renaming::of(rename) == renaming
            || *target != slot.address && renaming.address(&slot.address) == *target
    };
    let (mut draft, mut refusal) = (Draft::default(), None);
    for loaded in all.iter().filter(|loaded| loaded.stranded().iter().any(is_meant)) {
        if let Err(error) = loaded.state.check_writable(&loaded.project.keyring) {
            let name = &loaded.state.environment;
            loaded
                .project
                .keyring
                .tell(format!("{name} needs this rename too, from a holder of its key"));
            refusal = Some(error);
            continue;
        }
        for Stranded { slot, target, .. } in loaded.stranded() {
            draft.named.extend([slot.address.clone(), target]);
        }
        draft.states.push(settled(loaded)?);
    }
    match refusal {
        Some(error) if draft.states.is_empty() => Err(error),
        _ => Ok((!draft.states.is_empty()).then_some(draft)),
    }
}

/// The state with each stranded entry put over the stale one.
fn settled(loaded: &Loaded<'_>) -> Result<State> {
    let (stranded, mut state) = (loaded.stranded(), loaded.state.clone());
    // All go first, since one may be stranded where another belongs.
    let entries = Vec::from_iter(stranded.iter().filter_map(|one| state.entries.remove(one.slot)));
    for (Stranded { slot, target, .. }, entry) in stranded.into_iter().zip(entries) {
        let new_slot = Slot { address: target, draw: slot.draw.clone() };
        let stale = state.entries.get(&new_slot);
        if stale.is_some_and(|stale| !stale.is_as_it_was() && !stale.is_placeholder()) {
            let (name, old, new) = (&state.environment, &slot.address, &new_slot.address);
            let message = format!("{name} has new values for both {old} and {new}");
            return Err(
                Error::new("key_exists", message).with_help("`unset` the one that is to go")
            );
        }
        if let Some(value) = entry.value() {
            let value = with_new_names(loaded, slot.address.clone(), &entry, value.clone())?;
            let used = linked(&new_slot.address, entry.links()).collect();
            state.put_moved(new_slot, &entry, value, used);
        }
    }
    Ok(state)
}

/// The value after each rename that its entry missed. The old names may be in use again, so each rename is made
/// in an environment that has only the value and what it references.
fn with_new_names(
    loaded: &Loaded<'_>,
    mut address: Address,
    entry: &Entry,
    mut value: Variable,
) -> Result<Variable> {
    let project = loaded.project;
    let mut used = Vec::from_iter(linked(&address, entry.links()));
    let is_own = Vec::from_iter(used.iter().map(|used| loaded.is_own(entry, used)));
    for renaming in loaded.state.renames_after(entry).map(Renaming::of) {
        let renamed = |(used, &is_own): (&Address, &bool)| match renaming {
            Renaming::Key { service: None, from, to } if used.key == from && !is_own => {
                Address::new(used.service(), to)
            }
            _ => renaming.address(used),
        };
        let new_address = renaming.address(&address);
        let new_used = Vec::from_iter(used.iter().zip(&is_own).map(renamed));
        if new_used != used {
            let mut small = Environment::new(&project.config.project, &loaded.state.environment);
            for name in used.iter().chain([&address]).filter_map(Address::service) {
                small.insert_service(name, Service::default());
            }
            for (own, _) in used.iter().zip(&is_own).filter(|(_, is_own)| **is_own) {
                small.put(own, Variable::required());
            }
            small.put(&address, value.clone());
            small =
                project.engine.evaluate(&small, changes(&small, renaming), Options::default())?;
            value = small.stored(&new_address).cloned().unwrap_or(value);
        }
        (address, used) = (new_address, new_used);
    }
    Ok(value)
}
