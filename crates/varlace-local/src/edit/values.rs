//! `set`, `unset` and `rotate`.

use varlace::ast::Stored;
use varlace::{Change, Plan, Set, Variable, Written};

use super::Editor;
use crate::load::stored;
use crate::state::{Slot, State};
use crate::{Address, Diagnostic, Error, Loaded, Result, secrecy};

/// A value to set.
#[derive(Clone, Debug)]
pub struct Value {
    /// The variable.
    pub address: Address,
    /// Its text.
    pub text: Written,
    /// Whether it is text, whatever it holds.
    pub literal: bool,
    /// Whether it is secret. By default it is if it replaces a secret, or is not plainly harmless.
    pub secret: Option<bool>,
}

impl Editor {
    /// Sets values over the config's, as one change set. `force` allows changing what a database
    /// reads only at its first start.
    pub fn set(self, environment: &str, values: &[Value], force: bool) -> Result<Plan> {
        let loaded = self.load(environment)?;
        let changes = values.iter().map(|value| {
            let Value { address: Address { service, key }, text, literal, secret } = value;
            let secret = secret.unwrap_or_else(|| is_secret_by_default(&loaded, value));
            let set = match service {
                Some(service) => Set::new(service, key, text.clone()),
                None => Set::shared(key, text.clone()),
            };
            Change::from(if *literal { set.literal() } else { set }.secret(secret))
        });
        let plan = self.0.engine.apply(loaded.environment(), changes)?;
        check_first_start(&loaded, &plan, force)?;
        let mut state = loaded.state;
        for Value { address, .. } in values {
            stored(plan.environment(), address)
                .into_iter()
                .for_each(|it| state.put(Slot::set(address.clone()), it.clone()));
        }
        self.save(None, [state]).map(|()| plan)
    }

    /// Removes a value of `set`, and uncovers the config's, with the draws that it had.
    pub fn unset(self, environment: &str, address: &Address, force: bool) -> Result<Plan> {
        let loaded = self.load(environment)?;
        let mut state = loaded.state.clone();
        if state.entries.remove(&Slot::set(address.clone())).is_none() {
            if stored(loaded.environment(), address).is_none() {
                let unset = Change::Unset {
                    service: address.service.clone(),
                    key: address.key.clone(),
                    place: Default::default(),
                };
                self.0.engine.apply(loaded.environment(), [unset])?;
            }
            let message = format!(
                "{address} was not given with `set` in {environment}; it comes from the config, so change it there"
            );
            let place = loaded.layered.values.get(address).map(|it| it.value.clone());
            return Err(Diagnostic::new("unknown_key", message).at(place).into());
        }
        let plan = self
            .0
            .engine
            .compare(loaded.environment(), Loaded::new(&self.0, state.clone())?.environment())?;
        check_first_start(&loaded, &plan, force)?;
        self.save(None, [state]).map(|()| plan)
    }

    /// Makes a variable's draws again.
    pub fn rotate(self, environment: &str, address: &Address, force: bool) -> Result<Plan> {
        let loaded = self.load(environment)?;
        let is_set = loaded.is_set(address);
        if !is_set && loaded.missing_draws().contains(address) {
            return Err(loaded.not_drawn(address).into());
        }
        let rotate = Change::Rotate { service: address.service.clone(), key: address.key.clone() };
        let plan = self.0.engine.apply(loaded.environment(), [rotate])?;
        check_first_start(&loaded, &plan, force)?;
        let mut state = loaded.state;
        match stored(plan.environment(), address) {
            Some(variable) if is_set => state.put(Slot::set(address.clone()), variable.clone()),
            variable => put_draws(&mut state, address, variable.and_then(Variable::value)),
        }
        self.save(None, [state]).map(|()| plan)
    }
}

fn is_secret_by_default(loaded: &Loaded<'_>, value: &Value) -> bool {
    let Address { service, key } = &value.address;
    let replaced = match service {
        Some(service) => loaded.environment().variable(service, key).map(|(_, variable)| variable),
        None => loaded.environment().shared.get(key),
    };
    // A required variable counts as secret, but has no secret to replace.
    let replaces_a_secret = replaced.is_some_and(|old| old.value().is_some() && old.is_secret());
    let syntax = &loaded.project.engine.dialect().syntax;
    replaces_a_secret || secrecy::guess(syntax, key, value.text.expose(), value.literal)
}

fn put_draws(state: &mut State, address: &Address, value: Option<&Stored>) {
    let mut slot_of = Slot::of_draws(address);
    for produced in value.into_iter().flat_map(Stored::produced) {
        slot_of(produced)
            .into_iter()
            .for_each(|slot| state.put(slot, produced.result.as_str().into()));
    }
}

/// Refuses to change what a database has already read. One without state cannot have started.
fn check_first_start(loaded: &Loaded<'_>, plan: &Plan, force: bool) -> Result<()> {
    let warnings =
        plan.warnings().iter().filter(|warning| warning.code() == "first_start_only" && !force);
    let missing = loaded.missing_draws();
    let refusals = warnings.filter_map(|warning| {
        let (service, key) = warning.service().zip(warning.key())?;
        let has_draws_to_make = missing.iter().any(|it| it.service.as_deref() == Some(service) && !loaded.is_set(it));
        let how = match loaded.environment().service(service).filter(|_| !has_draws_to_make)?.kind.to_string().as_str() {
            "postgres" => "ALTER ROLE or ALTER DATABASE",
            "mysql" => "ALTER USER or CREATE DATABASE",
            "mongo" => "db.changeUserPassword() or db.createUser()",
            _ => "its own tools",
        };
        Some(Diagnostic::new("first_start_only", format!(
            "{service} reads {key} only at its first start, so a database that has started would keep the old value; \
             note that value, repeat this with --force, and then change it inside the database with {how}"
        )))
    });
    let refusals: Vec<Diagnostic> = refusals.collect();
    if refusals.is_empty() { Ok(()) } else { Err(Error(refusals)) }
}
