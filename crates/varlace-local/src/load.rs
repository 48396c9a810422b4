//! An environment is its config plus its state.

use std::collections::{BTreeMap, BTreeSet};

use varlace::ast::{Part, Stored};
use varlace::eval::Evaluator;
use varlace::seal::Sealed;
use varlace::{Change, Environment, Kind, Problem, Tier, Variable, Variables};

use crate::config::Layered;
use crate::state::{Entry, Slot, State};
use crate::{Address, Diagnostic, Error, Project, Result};

/// One environment of a project. Draws that are not made yet, and sealed values whose key is not at
/// hand, have secret stand-ins: only [`release_to_run`](Self::release_to_run) vouches for true values.
#[derive(Debug)]
pub struct Loaded<'a> {
    pub(crate) project: &'a Project,
    pub(crate) layered: Layered,
    pub(crate) state: State,
    /// The config with its draws, and without the values of `set`.
    pub(crate) configured: Environment,
    environment: Environment,
    /// The draws that the config asks for. Those that the state lacks have a new result.
    pub(crate) draws: BTreeMap<Slot, Option<Variable>>,
}

/// Stands for a sealed value. It changes when the value does, so that a plan sees the change.
fn opaque(sealed: &Sealed) -> String {
    sealed.to_string().chars().rev().filter(char::is_ascii_alphanumeric).take(24).collect()
}

pub(crate) fn variables<'a>(
    environment: &'a Environment,
    service: Option<&str>,
) -> Option<&'a Variables> {
    service.map_or(Some(&environment.shared), |name| Some(&environment.service(name)?.variables))
}

/// The variable that is stored at `address`, whatever may hide it.
pub(crate) fn stored<'a>(environment: &'a Environment, address: &Address) -> Option<&'a Variable> {
    variables(environment, address.service.as_deref())?.get(&address.key)
}

fn store(environment: &mut Environment, address: &Address, variable: Variable) {
    match &address.service {
        Some(service) => environment
            .service_mut(service)
            .and_then(|it| it.variables.insert(address.key.clone(), variable)),
        None => environment.shared.insert(address.key.clone(), variable),
    };
}

/// The apps that require `key` for themselves, which a shared `set` satisfies.
pub(crate) fn apps_requiring(environment: &Environment, key: &str) -> Vec<String> {
    let mut apps = Vec::new();
    for (name, service) in environment.services() {
        let is_required = service.variables.get(key).is_some_and(|own| own.value().is_none());
        if service.kind == Kind::App && is_required {
            apps.push(name.to_owned());
        }
    }
    apps
}

/// What the service of `address` sees under its key, or else the shared variable.
pub(crate) fn seen<'a>(environment: &'a Environment, address: &Address) -> Option<&'a Variable> {
    match &address.service {
        Some(service) => environment.variable(service, &address.key).map(|(_, variable)| variable),
        None => environment.shared.get(&address.key),
    }
}

/// Lays the values of `set` over the config's. Those of services that are gone are left out.
pub(crate) fn with_set_values(
    project: &Project,
    configured: &Environment,
    state: &State,
) -> Result<Environment> {
    let (mut environment, mut has_results) = (configured.clone(), false);
    // The shared ones come first.
    for (address, entry) in state.set_values() {
        if entry.is_placeholder() && seen(&environment, address).is_some() {
            continue;
        }
        if address.service.is_none() && !entry.is_placeholder() {
            for app in apps_requiring(&environment, &address.key) {
                environment.service_mut(&app).and_then(|app| app.variables.remove(&address.key));
            }
        }
        let variable = match entry {
            Entry::Locked(sealed) => Variable::new(Stored::from_text(opaque(sealed)), true),
            Entry::Open(_, variable) | Entry::New(variable) => variable.clone(),
        };
        has_results |= variable.value().is_some_and(|value| value.produced().next().is_some());
        store(&mut environment, address, variable);
    }
    if !has_results {
        return Ok(environment);
    }
    // Their host names are those of the day they were set, and follow the config from here.
    let follow = Change::host_pattern(environment.host.as_deref());
    Ok(project.lenient.apply(&environment, [follow])?.into_environment())
}

impl<'a> Loaded<'a> {
    pub(crate) fn new(project: &'a Project, state: State) -> Result<Self> {
        let mut layered = project.config.layered(&state.environment, &project.files)?;
        let empty = Environment::new(&project.config.project, &state.environment);
        let changes = std::mem::take(&mut layered.changes);
        // The dialect's own checks say more, once it is clear that the config does not load.
        let drawn = project.lenient.apply(&empty, changes.clone()).map_err(|lenient| {
            let refused = project.engine.apply(&empty, changes).err().unwrap_or(lenient);
            Error(
                refused
                    .errors
                    .iter()
                    .map(|problem| Diagnostic::from(problem).at(layered.locate(problem)))
                    .collect(),
            )
        })?;

        let mut drawn = drawn.into_environment();
        // The engine's `require` yields to any value that the service sees, and the config's does not.
        for address in layered.required() {
            store(&mut drawn, address, Variable::required());
        }

        let dialect = project.engine.dialect();
        let evaluator =
            Evaluator::new(&dialect.syntax, &dialect.rules).limit(dialect.policy.limits.stored);
        let (mut configured, mut draws) = (drawn.clone(), BTreeMap::new());
        for service in drawn.services().map(|(name, _)| Some(name)).chain([None]) {
            for (key, variable) in variables(&drawn, service).into_iter().flatten() {
                let Some(value) =
                    variable.value().filter(|value| value.produced().next().is_some())
                else {
                    continue;
                };
                let (address, mut parts) = (Address::new(service, key), value.to_parts());
                restore_draws(&address, &mut parts, &state, &mut draws);
                let value = evaluator
                    .assemble(parts)
                    .map_err(|error| Error::new(error.code(), format!("{address}: {error}")))?;
                store(&mut configured, &address, Variable::new(value, variable.is_marked()));
            }
        }
        let environment = with_set_values(project, &configured, &state)?;
        Ok(Self { project, layered, state, configured, environment, draws })
    }

    /// The environment, for questions and masked values.
    pub fn environment(&self) -> &Environment {
        &self.environment
    }

    /// What a reader should know of its stand-ins.
    pub fn notes(&self) -> Vec<String> {
        let name = &self.state.environment;
        let missing = self.missing_draws().len();
        let missing = (missing > 0).then(|| {
            format!("{name} has secrets to draw ({missing}); `varlace -e {name} apply` draws them")
        });
        if let Err(lost) = self.check_not_lost() {
            return vec![lost.to_string()];
        }
        self.locked_note().into_iter().chain(missing).collect()
    }

    pub(crate) fn has_state(&self) -> bool {
        self.state.key_id.is_some()
    }

    /// One that only a pattern declares does not exist before its first write.
    pub(crate) fn exists(&self) -> bool {
        self.has_state() || self.project.config.names().any(|name| name == self.state.environment)
    }

    /// Fails if it has no state file, and git has one or cannot say.
    pub(crate) fn check_not_lost(&self) -> Result<()> {
        if self.has_state() {
            return Ok(());
        }
        self.project.files.check_not_lost(&self.state.environment)
    }

    pub(crate) fn locked_note(&self) -> Option<String> {
        let (name, locked) = (
            &self.state.environment,
            self.state.entries.values().filter(|entry| entry.value().is_none()).count(),
        );
        (locked > 0).then(|| format!("you have no key for {name}, so its sealed values ({locked}) count as present and opaque"))
    }

    pub(crate) fn awaits_a_draw(&self, address: &Address) -> bool {
        let from_here = self.draws.range(Slot::set(address.clone())..);
        let mut draws = from_here.take_while(|(slot, _)| slot.address == *address);
        draws.any(|(_, new)| new.is_some()) && !self.is_set(address)
    }

    /// Whether an entry gives its variable's value, and is neither unused nor beneath a `set`.
    pub(crate) fn is_in_use(&self, slot: &Slot) -> bool {
        !self.is_orphan(slot) && (slot.draw.is_none() || !self.is_set(&slot.address))
    }

    /// A problem of the engine, with its place in the files.
    pub fn diagnose(&self, problem: &Problem) -> Diagnostic {
        let address = problem
            .service()
            .zip(problem.key())
            .and_then(|(service, key)| self.address(service, key));
        let mut diagnostic = Diagnostic::from(problem);
        if let (Some(Address { service, key }), "unset") = (&address, problem.code()) {
            let (name, service) =
                (&self.state.environment, service.as_deref().unwrap_or("--shared"));
            diagnostic.message = format!("{key} is required, and has no value yet");
            diagnostic.help =
                Some(format!("give it one with `varlace -e {name} set {service} {key}`"));
        }
        diagnostic.at(self
            .layered
            .locate(problem)
            .filter(|_| !address.is_some_and(|it| self.is_set(&it))))
    }

    /// Where the config or the state has what `service` sees under `key`.
    pub(crate) fn address(&self, service: &str, key: &str) -> Option<Address> {
        match self.environment.variable(service, key)?.0 {
            Tier::Variables => Some(Address::new(Some(service), key)),
            Tier::Shared => Some(Address::new(None, key)),
            Tier::File | Tier::Injected => None,
        }
    }

    pub(crate) fn is_set(&self, address: &Address) -> bool {
        let entry = self.state.entries.get(&Slot::set(address.clone()));
        entry.is_some_and(|entry| !entry.is_placeholder())
    }

    pub(crate) fn missing_draws(&self) -> BTreeSet<&Address> {
        self.draws.iter().filter(|(_, new)| new.is_some()).map(|(slot, _)| &slot.address).collect()
    }

    pub(crate) fn not_drawn(&self, address: &Address) -> Diagnostic {
        Diagnostic::new("not_drawn", format!("{address} is not drawn yet"))
            .with_help(format!("run `varlace -e {} apply`", self.state.environment))
            .at(self.layered.values.get(address).map(|written| written.value.clone()))
    }

    /// The entries that nothing in the config uses any more.
    pub(crate) fn orphans(&self) -> impl Iterator<Item = &Slot> {
        self.state.entries.keys().filter(|slot| self.is_orphan(slot))
    }

    pub(crate) fn is_orphan(&self, slot: &Slot) -> bool {
        match slot.draw {
            Some(_) => !self.draws.contains_key(slot),
            None => variables(&self.environment, slot.address.service.as_deref()).is_none(),
        }
    }
}

/// Puts the state's draws in place of the new ones that evaluating the config has made.
fn restore_draws(
    address: &Address,
    parts: &mut [Part],
    state: &State,
    draws: &mut BTreeMap<Slot, Option<Variable>>,
) {
    let mut slot_of = Slot::of_draws(address);
    for part in parts {
        let Part::Produced(produced) = part else { continue };
        let Some(slot) = slot_of(produced) else { continue };
        let entry = state.entries.get(&slot);
        let known = entry.and_then(Entry::value).and_then(Variable::value).map(Stored::text);
        let result = match (known, entry) {
            (Some(result), _) => result.to_owned(),
            (None, Some(Entry::Locked(sealed))) => opaque(sealed),
            (None, _) if produced.secret => "0".repeat(produced.result.len()),
            // A random number's length is random too, and a plan would see a change.
            (None, _) => "0".to_owned(),
        };
        produced.secret |= known.is_none();
        let new = std::mem::replace(&mut produced.result, result);
        draws.insert(slot, entry.is_none().then(|| new.as_str().into()));
    }
}
