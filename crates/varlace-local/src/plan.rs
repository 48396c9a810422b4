//! What has changed since a git revision, in each environment.

use std::collections::{BTreeMap, BTreeSet};

use varlace::dialect::WriteChecks;
use varlace::{Environment, Options, Plan};

use crate::{Diagnostic, Hidden, Loaded, Project, Result};

/// The plans of a project.
#[derive(Debug, Default)]
#[non_exhaustive]
pub struct Plans {
    /// By environment.
    pub environments: BTreeMap<String, Planned>,
    /// What was left out or could not be compared, and why.
    pub notes: Vec<String>,
}

/// What has changed in one environment.
#[derive(Debug)]
#[non_exhaustive]
pub struct Planned {
    /// The differences, and who must redeploy.
    pub plan: Plan,
    /// The services that are gone.
    pub removed: Vec<String>,
    /// The services that have changed and cannot be released, each with why.
    pub blocked: BTreeMap<String, Vec<Diagnostic>>,
    /// What a `set` hides in the config and what hides a shared `set`, where that or the hidden value is new.
    pub hidden: Vec<Hidden>,
}

impl Planned {
    /// Whether there is nothing to show.
    pub fn is_empty(&self) -> bool {
        self.plan.differences().is_empty()
            && self.plan.services().is_empty()
            && self.plan.redeploy().is_empty()
            && self.removed.is_empty()
            && self.blocked.is_empty()
            && self.hidden.is_empty()
    }
}

impl Project {
    /// What has changed since the git `revision`: in the environment `only`, or else in each that has a
    /// name or a state, now or then.
    pub fn plan(&self, only: Option<&str>, revision: &str) -> Result<Plans> {
        let mut plans = Plans::default();
        plans.notes.extend(self.files.cut_off().map(|warning| warning.to_string()));
        let files = self.files.at(revision)?;
        let past = tolerate(self.in_files(&files), revision, &mut plans.notes)?.flatten();
        let present = self.running()?;
        let mut names = present.clone();
        if let Some(past) = &past {
            names.extend(past.running()?);
        }
        plans.notes.extend(self.left_out(only, &names)?);
        if let Some(only) = only {
            self.config.check_declared(only)?;
            names = BTreeSet::from([only.to_owned()]);
        }

        for name in names {
            let is_there = present.contains(&name) || only.is_some();
            let after = is_there.then(|| self.load(&name)).transpose();
            let after = after.map_err(|error| error.found_in(&name))?;
            if after.as_ref().is_none_or(|after| !after.has_state()) {
                self.files.check_not_lost(&name)?;
            }
            let before = match &past {
                Some(past) if past.config.declares(&name) => {
                    let when = format!("{name} at {revision}");
                    tolerate(past.load_beside(&name, after.as_ref()), &when, &mut plans.notes)?
                }
                _ => None,
            };
            plans.notes.extend(after.as_ref().and_then(Loaded::locked_note));
            let planned = self.compare(&name, before.as_ref(), after.as_ref())?;
            plans.environments.insert(name, planned);
        }
        for file in files.outside_git() {
            plans
                .notes
                .push(format!("{file} is outside this repository, so its changes are left out"));
        }
        Ok(plans)
    }

    /// An environment of the past, with what its `later` state's keys open and its lines tell.
    fn load_beside(&self, name: &str, later: Option<&Loaded<'_>>) -> Result<Loaded<'_>> {
        let mut state = self.state(name)?;
        if let Some(later) = later {
            state.open(&later.state.access.keys)?;
            state.learn_from(&later.state);
            state.format = later.state.format;
        }
        let loaded = Loaded::new(self, state)?;
        loaded.check_none_stranded().map(|()| loaded)
    }

    /// The environments that may be deployed. One that only a pattern declares exists once it has a state.
    fn running(&self) -> Result<BTreeSet<String>> {
        let mut names = self.files.with_state()?;
        names.retain(|name| self.config.declares(name));
        names.extend(self.config.names().map(str::to_owned));
        Ok(names)
    }

    fn left_out(&self, only: Option<&str>, names: &BTreeSet<String>) -> Result<Option<String>> {
        let mut left_out: Vec<String> = Vec::new();
        match only {
            Some(only) => left_out.extend(names.iter().filter(|name| *name != only).cloned()),
            None => {
                let with_state = self.files.with_state()?;
                let undeclared = with_state.difference(names);
                left_out.extend(undeclared.map(|name| format!("{name}, which is not declared")));
                let patterns = self.config.patterns();
                left_out.extend(patterns.map(|pattern| format!("any {pattern} that has no state")));
            }
        }
        Ok((!left_out.is_empty()).then(|| format!("this plan leaves out {}", left_out.join("; "))))
    }

    fn compare(
        &self,
        name: &str,
        before: Option<&Loaded<'_>>,
        after: Option<&Loaded<'_>>,
    ) -> Result<Planned> {
        let empty = Environment::new(&self.config.project, name);
        let old = before.map_or(&empty, Loaded::environment);
        let new = after.map_or(&empty, Loaded::environment);
        // The step is made already, so what it breaks is to be shown, and not refused.
        let plan =
            self.engine.compare_with(old, new, Options::default().checks(WriteChecks::Values))?;
        let removed =
            deployed(old).difference(&deployed(new)).map(|&name| name.to_owned()).collect();
        let mut planned = Planned { plan, removed, blocked: BTreeMap::new(), hidden: Vec::new() };
        let Some(after) = after else { return Ok(planned) };

        // One that redeploys may still lack a draw, which the engine plans around.
        let suspects: BTreeSet<&String> =
            planned.plan.blocked().iter().chain(planned.plan.effects().keys()).collect();
        for service in suspects {
            let Err(fault) = after.try_release(service) else { continue };
            // One that failed before, and has nothing new to run with, is no news.
            let is_changed = planned.plan.effects().contains_key(service)
                || before.is_some_and(|before| before.try_release(service).is_ok());
            if is_changed {
                planned.blocked.insert(service.clone(), fault.0);
            }
        }
        for (address, _) in after.state.set_values() {
            let old = before.map(|before| before.hidden_around(address)).unwrap_or_default();
            let is_old = |new: &Hidden| {
                old.iter().any(|old| {
                    old.by.address == new.by.address && old.value.variable == new.value.variable
                })
            };
            planned
                .hidden
                .extend(after.hidden_around(address).into_iter().filter(|new| !is_old(new)));
        }
        Ok(planned)
    }
}

fn deployed(environment: &Environment) -> BTreeSet<&str> {
    let services = environment.services().filter(|(_, service)| service.is_deployed());
    services.map(|(name, _)| name).collect()
}

/// What was broken could not run, so the plan is that of its fix. A failure of git says nothing of the kind.
fn tolerate<T>(loaded: Result<T>, what: &str, notes: &mut Vec<String>) -> Result<Option<T>> {
    match loaded {
        Ok(loaded) => Ok(Some(loaded)),
        Err(error) if error.is_from_git() => Err(error),
        Err(error) => {
            let why = error.0.first().map_or("", |fault| &fault.message);
            notes.push(format!("{what} does not load ({why}), so all of it counts as new"));
            Ok(None)
        }
    }
}
