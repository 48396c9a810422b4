//! `set`, `unset` and `rotate`.

use std::collections::BTreeSet;

use varlace::{Change, Plan, Set, Variable, Written};

use super::gate::{Draft, Editor};
use super::local::draft_local;
use crate::load::{apps_requiring, seen};
use crate::state::{Slot, State};
use crate::{Address, Diagnostic, Error, Hidden, Loaded, Result, secrecy};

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

/// What `set` did.
#[derive(Debug)]
#[non_exhaustive]
pub struct Changed {
    /// Its plan.
    pub plan: Plan,
    /// Those of its variables that are secret, by their mark or by the dialect.
    pub secret: BTreeSet<Address>,
    /// Those that had a secret, which the service no longer gets.
    pub replaced: Vec<Address>,
    /// Those that are marked secret, and are or hold a word that a log may have by chance.
    pub words: Vec<Address>,
    /// The config's values that they hide, and the services' own values that hide them.
    pub hidden: Vec<Hidden>,
    /// Those that the user's local values hide.
    pub beneath_local: Vec<Address>,
}

impl Changed {
    /// `plan` leads from `loaded` to an environment that has the `values`.
    pub(super) fn new(loaded: &Loaded<'_>, values: &[Value], plan: Plan) -> Self {
        let dialect = loaded.project.engine.dialect();
        let (mut secret, mut replaced, mut words) = (BTreeSet::new(), Vec::new(), Vec::new());
        for Value { address, text, .. } in values {
            let Some(variable) = plan.environment().stored(address) else { continue };
            if dialect.is_secret(variable) {
                secret.insert(address.clone());
            }
            let old = seen(loaded.environment(), address).filter(|old| is_a_secret(loaded, old));
            if old.and_then(Variable::value).is_some_and(|old| Some(old) != variable.value()) {
                replaced.push(address.clone());
            }
            // Where all is secret, there is no mark to take off.
            let can_be_plain = variable.is_secret() && !dialect.policy.all_secret;
            if can_be_plain && secrecy::masks_a_word(text.expose()) {
                words.push(address.clone());
            }
        }
        Self { plan, secret, replaced, words, hidden: Vec::new(), beneath_local: Vec::new() }
    }
}

impl Editor {
    /// Sets values over the config's, as one change set.
    pub fn set(self, environment: &str, values: &[Value]) -> Result<Changed> {
        let (draft, changed) =
            self.draft_set(environment, &self.load_to_set(environment)?, values)?;
        self.save(draft).map(|()| changed)
    }

    /// A local value needs no key of the environment.
    pub(super) fn load_to_set(&self, environment: &str) -> Result<Loaded<'_>> {
        match self.is_local {
            true => self.load_unless_lost(environment)?.with_local(),
            false => self.load_writable(environment),
        }
    }

    pub(super) fn draft_set<'a>(
        &self,
        environment: &'a str,
        loaded: &Loaded<'_>,
        values: &[Value],
    ) -> Result<(Draft<'a>, Changed)> {
        match self.is_local {
            true => draft_local(environment, loaded, values),
            false => draft_committed(loaded, values),
        }
    }

    /// Removes a value of `set`, and uncovers the config's, with the draws that it had.
    pub fn unset(self, environment: &str, address: &Address) -> Result<Plan> {
        if self.is_local {
            return self.unset_local(environment, address);
        }
        let (project, engine) = (self.project(), &self.project().engine);
        // It is the way to give up a value that a merge has stranded, with which nothing else loads.
        project.config.check_declared(environment)?;
        let loaded = Loaded::new(project, project.state(environment)?)?;
        loaded.check_not_lost()?;
        loaded.state.check_writable(&project.keyring)?;
        let mut state = loaded.state.clone();
        let mut stranded = loaded.stranded();
        stranded.retain(|stranded| stranded.slot.address == *address);
        for stranded in &stranded {
            state.entries.remove(stranded.slot);
        }
        if stranded.is_empty() && state.entries.remove(&Slot::set(address.clone())).is_none() {
            engine.stored(loaded.environment(), address)?;
            let message = format!("{address} was not given with `set` in {environment}");
            let place = loaded.layered.values.get(address).map(|written| written.value.clone());
            let fault = Diagnostic::new("unknown_key", message).at(place);
            return Err(fault.with_help("it comes from the config, so change it there").into());
        }
        let after = Loaded::new(self.project(), state)?;
        let plan = engine.compare(loaded.environment(), after.environment())?;
        let draft = naming(after.state, [address]);
        self.save(draft).map(|()| plan)
    }

    /// Makes a variable's draws again.
    pub fn rotate(self, environment: &str, address: &Address) -> Result<Plan> {
        let loaded = self.load_writable(environment)?;
        if loaded.awaits_a_draw(address) {
            return Err(loaded.not_drawn(address).into());
        }
        let rotate = Change::Rotate { service: address.service.clone(), key: address.key.clone() };
        let is_set = loaded.is_set(address);
        let plan = match self.project().engine.apply(loaded.environment(), [rotate]) {
            Err(refused) if is_set && is_only_text(&loaded, address) => {
                let help = "`set` it to a new value. If any random one will do, that is '${{ secret(32) }}'";
                return Err(Error::from(refused).with_help(help));
            }
            plan => plan?,
        };
        let mut state = loaded.state;
        match plan.environment().stored(address) {
            Some(variable) if is_set => state.put(Slot::set(address.clone()), variable.clone()),
            Some(variable) => put_draws(&mut state, address, variable),
            None => {}
        }
        self.save(naming(state, [address])).map(|()| plan)
    }
}

fn is_only_text(loaded: &Loaded<'_>, address: &Address) -> bool {
    let value = loaded.committed.stored(address).and_then(Variable::value);
    value.is_some_and(|value| !value.has_opener() && value.produced().next().is_none())
}

fn naming<'a>(state: State, named: impl IntoIterator<Item = &'a Address>) -> Draft<'static> {
    Draft { states: vec![state], named: named.into_iter().cloned().collect(), ..Draft::default() }
}

fn draft_committed(loaded: &Loaded<'_>, values: &[Value]) -> Result<(Draft<'static>, Changed)> {
    let changes = values.iter().flat_map(|value| changes(loaded, value));
    let plan = loaded.project.engine.apply(loaded.environment(), changes)?;
    let mut state = loaded.state.clone();
    for Value { address, .. } in values {
        if let Some(variable) = plan.environment().stored(address) {
            state.put(Slot::set(address.clone()), variable.clone());
        }
    }
    let mut changed = Changed::new(loaded, values, plan);
    let after = Loaded::new(loaded.project, state)?;
    changed.hidden = values.iter().flat_map(|value| after.hidden_around(&value.address)).collect();
    let named = values.iter().map(|value| &value.address);
    let draft = naming(after.state.clone(), named.clone());
    // Local values that do not load are no reason to refuse a committed one.
    if let Ok(own) = after.with_local() {
        let hidden = named.filter(|address| own.has_local(address));
        changed.beneath_local = hidden.cloned().collect();
    }
    Ok((draft, changed))
}

fn changes(loaded: &Loaded<'_>, value: &Value) -> Vec<Change> {
    let mut changes = Vec::new();
    if let Address { service: None, key, .. } = &value.address {
        let satisfied = apps_requiring(loaded.environment(), key);
        changes.extend(satisfied.into_iter().map(|app| Change::unset(app, key)));
    }
    changes.push(as_change(loaded, value));
    changes
}

pub(super) fn as_change(loaded: &Loaded<'_>, value: &Value) -> Change {
    let Address { service, key, .. } = &value.address;
    let set = match service {
        Some(service) => Set::new(service, key, value.text.clone()),
        None => Set::shared(key, value.text.clone()),
    };
    let set = if value.literal { set.literal() } else { set };
    set.secret(value.secret.unwrap_or_else(|| is_secret_by_default(loaded, value))).into()
}

fn is_secret_by_default(loaded: &Loaded<'_>, value: &Value) -> bool {
    let replaced = seen(loaded.environment(), &value.address);
    let replaces_a_secret = replaced.is_some_and(|old| is_a_secret(loaded, old));
    // It stands for a secret of another environment.
    let slot = Slot::set(value.address.clone());
    let was_left_out = loaded.state.entries.get(&slot).is_some_and(|entry| entry.is_placeholder());
    let syntax = &loaded.project.engine.dialect().syntax;
    replaces_a_secret
        || loaded.is_declared_secret(&value.address)
        || was_left_out
        || secrecy::guess(syntax, &value.address.key, value.text.expose(), value.literal)
}

/// A required variable counts as secret, but has no secret to replace.
fn is_a_secret(loaded: &Loaded<'_>, variable: &Variable) -> bool {
    !variable.is_required() && loaded.project.engine.dialect().own_secrecy(variable).is_secret()
}

fn put_draws(state: &mut State, address: &Address, variable: &Variable) {
    for (draw, result) in variable.draws() {
        if let Some(result) = result {
            state.put(Slot::draw(address.clone(), draw), result.into());
        }
    }
}
