//! Every problem of the config and the state, in every environment.

use std::collections::{BTreeSet, HashMap};

use serde::Serialize;
use varlace::{Environment, Options};

use crate::config::WrittenValue;
use crate::secrecy::{Looks, looks};
use crate::state::{Format, State};
use crate::store::state_file;
use crate::{Address, DEFAULT_ENVIRONMENT, Diagnostic, Hidden, Loaded, Project, Result};

/// What a check found. A fault that several environments share is listed once.
#[derive(Debug, Default, Serialize)]
#[non_exhaustive]
pub struct Report {
    /// What blocks a release.
    pub errors: Vec<Diagnostic>,
    /// What deserves a look.
    pub warnings: Vec<Diagnostic>,
    /// What could not be checked.
    pub notes: Vec<String>,
}

impl Project {
    /// Checks each environment that has a name or a state, and each way in which patterns can match.
    /// It needs no key.
    pub fn check(&self) -> Result<Report> {
        let names = self.every_environment()?;
        let mut report = Report::default();
        report.warnings.extend(self.files.cut_off());
        report.errors.extend(self.unknown_pins()?);
        for name in &names {
            let found = self.load_to_check(name).and_then(|loaded| {
                let mut found = loaded.check();
                found.notes.extend(loaded.check_note());
                loaded.check_keys(&mut found).map(|()| found)
            });
            report.add(name, found);
        }
        for (patterns, name) in self.config.overlaps()? {
            let found = self.loaded_or_all_faults(State::empty(&name)).map(|loaded| loaded.check());
            report.add(&patterns.join(" with "), found);
        }
        report.errors = merged(report.errors);
        report.warnings = merged(report.warnings);
        Ok(report)
    }

    fn load_to_check(&self, name: &str) -> Result<Loaded<'_>> {
        self.files.check_not_lost(name)?;
        if !self.config.declares(name) {
            let message = format!("{} belongs to no declared environment", state_file(name));
            let help = format!(
                "if you renamed it, `varlace env rename {name} NEW` keeps its secrets. If not, \
                 declare it, or delete them with `varlace env remove {name} --prune`"
            );
            return Err(Diagnostic::new("unused_state", message).with_help(help).into());
        }
        self.loaded_or_all_faults(self.state(name)?)
    }

    /// Loading stops at the values that cannot be evaluated. A check names the broken references too.
    fn loaded_or_all_faults(&self, state: State) -> Result<Loaded<'_>> {
        let empty = Environment::new(&self.config.project, &state.environment);
        Loaded::new(self, state).or_else(|error| {
            let layered = self.config.layered(&empty.name, &self.files)?;
            let is_drawn = |call: &str| self.has_drawn(call);
            Err(self
                .engine
                .apply_with(
                    &empty,
                    layered.changes(),
                    Options::default().drawn_elsewhere(&is_drawn),
                )
                .err()
                .map_or(error, |refused| layered.located(&refused)))
        })
    }
}

impl Report {
    fn add(&mut self, environment: &str, found: Result<Self>) {
        let found = found.unwrap_or_else(|error| Self { errors: error.0, ..Self::default() });
        self.notes.extend(found.notes);
        self.errors.extend(found.errors.into_iter().map(|error| error.found_in(environment)));
        self.warnings
            .extend(found.warnings.into_iter().map(|warning| warning.found_in(environment)));
    }
}

impl Loaded<'_> {
    fn check(&self) -> Report {
        // Its other problems would only follow from that, and advise to draw or to prune.
        if let Err(stranded) = self.check_none_stranded() {
            return Report { errors: stranded.0, ..Report::default() };
        }
        let found = self.project.engine.check(self.environment());
        let mut report = Report::default();
        // Before its first write, an environment is expected to lack its draws and its required values.
        for problem in &found.errors {
            if self.has_state() || problem.code() != "unset" {
                report.errors.push(self.diagnose(problem));
            }
        }
        if self.has_state() {
            report
                .errors
                .extend(self.missing_draws().iter().map(|address| self.not_drawn(address)));
        }
        report.warnings.extend(found.warnings.iter().map(|problem| self.diagnose(problem)));
        report.warnings.extend(self.unused());
        report.warnings.extend(self.unlisted());
        for hidden in self.hidden() {
            // An empty value is a blank to fill in.
            if hidden.value.variable.written.as_deref() != Some("") {
                report.warnings.push(self.warn_of(&hidden));
            }
        }
        report.warnings.extend(self.secrets_in_the_clear());
        report
    }

    fn check_note(&self) -> Option<String> {
        let name = &self.state.environment;
        if self.has_state() {
            return self.locked_note();
        }
        Some(format!("{name} has no state yet; `varlace -e {name} apply` draws its secrets"))
    }

    /// Names the entries that the config no longer uses, if there are any.
    pub(crate) fn unused(&self) -> Option<Diagnostic> {
        let names: BTreeSet<String> = self.orphans().map(|slot| slot.address.to_string()).collect();
        if names.is_empty() {
            return None;
        }
        let (environment, names) = (&self.state.environment, Vec::from_iter(names).join(", "));
        let message = format!("{environment} holds values that the config no longer uses: {names}");
        let is_disabled = |service: &str| self.layered.disabled.contains(service);
        let keeping =
            match self.orphans().any(|slot| slot.address.service().is_some_and(is_disabled)) {
                true => "a service with `enabled = false` gets its values back if you enable it",
                false => "if you renamed something, `varlace rename OLD NEW` keeps them",
            };
        Some(Diagnostic::new("unused_secret", message).with_help(format!(
            "{keeping}. If not, `varlace -e {environment} apply --prune` deletes them"
        )))
    }

    /// Names the lines that would mislead a reader without the key, as one from a branch in format 1 does.
    fn unlisted(&self) -> Option<Diagnostic> {
        let mut names = Vec::new();
        for (slot, entry) in &self.state.entries {
            if !entry.is_listed_as(&entry.facts_now(slot, &self.project.engine, self.environment()))
            {
                names.push(slot.address.to_string());
            }
        }
        let message =
            format!("without the key, `check` and `plan` know too little of {}", names.join(", "));
        let help =
            format!("`varlace -e {} apply` brings those lines up to date", self.state.environment);
        let warning = Diagnostic::new("outdated_line", message).with_help(help);
        (!names.is_empty() && self.state.format == Format::Two).then_some(warning)
    }

    fn warn_of(&self, hidden: &Hidden) -> Diagnostic {
        let environment = &self.state.environment;
        let message = format!(
            "this value is hidden by {}, which is set in {}",
            hidden.by.address,
            state_file(environment)
        );
        let help = format!(
            "`varlace -e {environment} unset {}` uncovers it. If it is meant to be hidden, make \
             that variable {{ required = true }} in {environment}",
            crate::words::variable(&hidden.by.address)
        );
        Diagnostic::new("hidden_value", message)
            .with_help(help)
            .at(hidden.value.location.clone())
            .unquoted()
    }

    /// A token anywhere, and a password that runs outside development.
    fn secrets_in_the_clear(&self) -> Vec<Diagnostic> {
        let layered = &self.layered;
        let mut all: Vec<(&Address, &WrittenValue, bool)> = Vec::new();
        for (address, written) in layered.values.iter().chain(&layered.file_values) {
            let runs = self.state.environment != DEFAULT_ENVIRONMENT && !self.is_set(address);
            all.push((address, written, runs));
        }
        for (address, overridden) in &layered.overridden {
            all.extend(overridden.iter().map(|written| (address, written, false)));
        }
        let syntax = &self.project.engine.dialect().syntax;
        let mut warnings = Vec::new();
        for (address, written, runs) in all {
            let looks = looks(syntax, &address.key, written.text().unwrap_or_default());
            if looks == Looks::Token || looks == Looks::Password && runs {
                let message = format!("{address} looks like a secret, and is written in the clear");
                let help = "write { required = true } and give it with `varlace set`, or draw it with \
                            secret(). If it was committed, have it issued again";
                let warning = Diagnostic::new("secret_in_config", message).with_help(help);
                warnings.push(warning.at(written.key.clone()).unquoted());
            }
        }
        warnings
    }
}

fn merged(diagnostics: Vec<Diagnostic>) -> Vec<Diagnostic> {
    let (mut merged, mut positions): (Vec<Diagnostic>, HashMap<_, usize>) = Default::default();
    for diagnostic in diagnostics {
        let place =
            diagnostic.location.as_ref().map(|at| (at.source.name.clone(), at.span.clone()));
        let identity = (diagnostic.message.clone(), diagnostic.help.clone(), place);
        let position = *positions.entry(identity).or_insert(merged.len());
        match merged.get_mut(position) {
            Some(first) => first.environments.extend(diagnostic.environments),
            None => merged.push(diagnostic),
        }
    }
    merged
}
