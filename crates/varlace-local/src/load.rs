//! An environment is its config plus its state.

use std::collections::{BTreeMap, BTreeSet};

use varlace::ast::{Part, Stored};
use varlace::eval::Evaluator;
use varlace::seal::Sealed;
use varlace::{Change, Environment, Problem, Release, Tier, Variable, Variables};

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

/// Lays the values of `set` over the config's. Those of services that are gone are left out.
pub(crate) fn with_set_values(
    project: &Project,
    configured: &Environment,
    state: &State,
) -> Result<Environment> {
    let (mut environment, mut has_results) = (configured.clone(), false);
    for (address, entry) in state.set_values() {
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

        let (drawn, dialect) = (drawn.environment(), project.engine.dialect());
        let evaluator =
            Evaluator::new(&dialect.syntax, &dialect.rules).limit(dialect.policy.limits.stored);
        let (mut configured, mut draws) = (drawn.clone(), BTreeMap::new());
        for service in drawn.services().map(|(name, _)| Some(name)).chain([None]) {
            for (key, variable) in variables(drawn, service).into_iter().flatten() {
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
        self.locked_note().into_iter().chain(missing).collect()
    }

    pub(crate) fn locked_note(&self) -> Option<String> {
        let (name, locked) = (
            &self.state.environment,
            self.state.entries.values().filter(|entry| entry.value().is_none()).count(),
        );
        (locked > 0).then(|| format!("you have no key for {name}, so its sealed values ({locked}) count as present and opaque"))
    }

    /// The release of `service`, for its masked values.
    pub fn release<'r>(&'r self, service: &str, commit: Option<&'r str>) -> Result<Release<'r>> {
        let engine = &self.project.engine;
        let release = match commit {
            Some(commit) => engine.resolve_at(&self.environment, service, commit),
            None => engine.resolve(&self.environment, service),
        };
        release.map_err(|problem| self.diagnose(&problem).into())
    }

    /// The release of `service`, if every value that it reaches is the true one.
    pub fn release_to_run<'r>(
        &'r self,
        service: &str,
        commit: Option<&'r str>,
    ) -> Result<Release<'r>> {
        let release = self.release(service, commit)?;
        let reached: BTreeSet<Address> =
            release.reached().filter_map(|(service, key)| self.address(service, key)).collect();
        let is_used = |slot: &Slot| {
            reached.contains(&slot.address)
                && (slot.draw.is_none()
                    || self.draws.contains_key(slot) && !self.is_set(&slot.address))
        };
        for (slot, entry) in &self.state.entries {
            if let (Entry::Locked(sealed), true) = (entry, is_used(slot)) {
                return Err(self.project.keyring.lacks(sealed.key_id(), &self.state.environment));
            }
        }
        let missing =
            self.missing_draws().into_iter().filter(|it| reached.contains(it) && !self.is_set(it));
        let errors: Vec<Diagnostic> = missing.map(|address| self.not_drawn(address)).collect();
        if errors.is_empty() { Ok(release) } else { Err(Error(errors)) }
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
            diagnostic.message = format!(
                "{key} is required, and has no value yet; give it one with `varlace -e {name} set {service} {key}`"
            );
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
        self.state.entries.contains_key(&Slot::set(address.clone()))
    }

    pub(crate) fn missing_draws(&self) -> BTreeSet<&Address> {
        self.draws.iter().filter(|(_, new)| new.is_some()).map(|(slot, _)| &slot.address).collect()
    }

    pub(crate) fn not_drawn(&self, address: &Address) -> Diagnostic {
        let message = format!(
            "{address} is not drawn yet; run `varlace -e {} apply`",
            self.state.environment
        );
        Diagnostic::new("not_drawn", message).at(self
            .layered
            .values
            .get(address)
            .map(|it| it.value.clone()))
    }

    /// The entries that nothing in the config uses any more.
    pub(crate) fn orphans(&self) -> impl Iterator<Item = &Slot> {
        self.state.entries.keys().filter(|slot| match slot.draw {
            Some(_) => !self.draws.contains_key(slot),
            None => stored(&self.environment, &slot.address).is_none(),
        })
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
            (None, _) => "0".repeat(produced.result.len()),
        };
        produced.secret |= known.is_none();
        let new = std::mem::replace(&mut produced.result, result);
        draws.insert(slot, entry.is_none().then(|| new.as_str().into()));
    }
}
