//! One environment of a project, with where each of its values came from.

use std::collections::BTreeSet;

use varlace::ast::Excerpt;
use varlace::{Environment, Kept, Problem, Tier};

use crate::config::Layered;
use crate::load::{configure, draws, has_place, with_set_values};
use crate::local::Overrides;
use crate::state::{Format, Slot, State};
use crate::{Address, Diagnostic, Project, Result, words};

/// One environment of a project. A value is pending if a draw of it is not made yet, or if it is
/// sealed with a key that is not at hand.
#[derive(Debug)]
pub struct Loaded<'a> {
    pub(crate) project: &'a Project,
    pub(crate) layered: Layered,
    pub(crate) state: State,
    /// The config with its draws, and without the values of `set`.
    pub(crate) configured: Environment,
    /// That with the values of `set`.
    pub(crate) committed: Environment,
    pub(crate) overrides: Option<Overrides>,
    /// The draws that the config asks for.
    pub(crate) draws: BTreeSet<Slot>,
}

impl<'a> Loaded<'a> {
    pub(crate) fn new(project: &'a Project, state: State) -> Result<Self> {
        let (layered, configured) = configure(project, &state, &Kept::NotDrawn)?;
        let draws = draws(&configured).into_iter().map(|(slot, _)| slot).collect();
        let committed = with_set_values(project, &configured, &state)?;
        Ok(Self { project, layered, state, configured, committed, overrides: None, draws })
    }

    /// The environment.
    pub fn environment(&self) -> &Environment {
        self.overrides.as_ref().map_or(&self.committed, |overrides| &overrides.environment)
    }

    /// What a reader should know of its pending values.
    pub fn notes(&self) -> Vec<String> {
        let name = &self.state.environment;
        let missing = self.missing_draws().len();
        let missing = (missing > 0).then(|| {
            format!("{name} has secrets to draw ({missing}); `varlace -e {name} apply` draws them")
        });
        if let Err(lost) = self.check_not_lost() {
            return vec![lost.to_string()];
        }
        self.locked_note().into_iter().chain(missing).chain(self.idle_local_note()).collect()
    }

    pub(crate) fn has_state(&self) -> bool {
        self.state.exists()
    }

    /// One that only a pattern declares does not exist before its first write.
    pub(crate) fn exists(&self) -> bool {
        self.has_state() || !self.project.is_preview(&self.state.environment)
    }

    /// Fails if it has no state file, and git has one or cannot say.
    pub(crate) fn check_not_lost(&self) -> Result<()> {
        if self.has_state() {
            return Ok(());
        }
        self.project.files.check_not_lost(&self.state.environment)
    }

    pub(crate) fn locked_note(&self) -> Option<String> {
        let name = &self.state.environment;
        let locked = self.state.entries.values().filter(|entry| entry.value().is_none()).count();
        let why = match self.state.access.check_trusted() {
            Ok(()) => format!("you have no key for {name}"),
            Err(_) => format!("the key of {name} is not trusted here"),
        };
        let more = match self.state.format {
            Format::One => "; their references show only after a holder's next write",
            Format::Two => "",
        };
        (locked > 0).then(|| {
            format!("{why}, so its sealed values ({locked}) count as present and opaque{more}")
        })
    }

    pub(crate) fn awaits_a_draw(&self, address: &Address) -> bool {
        let from_here = self.draws.range(Slot::set(address.clone())..);
        let mut draws = from_here.take_while(|slot| slot.address == *address);
        let is_covered = self.is_set(address) || self.override_of(address).is_some();
        draws.any(|slot| !self.state.entries.contains_key(slot)) && !is_covered
    }

    /// Whether an entry gives its variable's value, and is neither unused nor beneath another.
    pub(crate) fn is_in_use(&self, slot: &Slot) -> bool {
        let is_beneath_a_set = slot.draw.is_some() && self.is_set(&slot.address);
        !self.is_orphan(slot) && !is_beneath_a_set && self.override_of(&slot.address).is_none()
    }

    /// A problem of the engine, with its place in the files.
    pub fn diagnose(&self, problem: &Problem) -> Diagnostic {
        let address = problem
            .service()
            .zip(problem.key())
            .and_then(|(service, key)| self.address(service, key));
        let mut diagnostic = self.layered.diagnostic(problem);
        if let (Some(key), "unset") = (problem.key(), problem.code()) {
            let declaration = self.environment().declaration(problem.service(), key);
            let description =
                declaration.as_ref().and_then(|declared| declared.description.as_deref());
            let about =
                description.map(|text| format!(" ({})", Excerpt::from(text))).unwrap_or_default();
            diagnostic.message = format!("{key}{about} is required, and has no value yet");
            let service = problem.owner();
            let (name, variable) =
                (&self.state.environment, words::variable(&Address::new(service, key)));
            diagnostic.help = Some(format!("give it one with `varlace -e {name} set {variable}`"));
        }
        if let Some((local, _)) = address.as_ref().and_then(|address| self.override_of(address)) {
            let (name, variable) = (&self.state.environment, words::variable(local));
            return diagnostic.with_help(format!(
                "this is your local value, which `varlace -e {name} unset --local {variable}` drops"
            ));
        }
        let is_set = address.is_some_and(|address| self.is_set(&address));
        diagnostic.at(self.layered.locate(problem).filter(|_| !is_set))
    }

    /// Where the config or the state has what `service` sees under `key`.
    pub(crate) fn address(&self, service: &str, key: &str) -> Option<Address> {
        self.environment().address(service, key).filter(|address| address.tier() != Tier::File)
    }

    pub(crate) fn is_set(&self, address: &Address) -> bool {
        let entry = self.state.entries.get(&Slot::set(address.clone()));
        entry.is_some_and(|entry| !entry.is_placeholder())
    }

    pub(crate) fn missing_draws(&self) -> BTreeSet<&Address> {
        let missing = self.draws.iter().filter(|slot| !self.state.entries.contains_key(slot));
        missing.map(|slot| &slot.address).collect()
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
            Some(_) => !self.draws.contains(slot),
            None => !has_place(&self.committed, &slot.address),
        }
    }
}
