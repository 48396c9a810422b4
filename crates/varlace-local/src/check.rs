//! Every problem of the config and the state, in every environment.

use std::collections::{BTreeSet, HashMap};

use serde::Serialize;

use crate::config::sample_name;
use crate::files::state_file;
use crate::{Diagnostic, Loaded, Project, Result};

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
    /// Checks every declared environment, and one for each pattern. It needs no key.
    pub fn check(&self) -> Result<Report> {
        let mut report = Report::default();
        for (name, has_state) in self.environments()? {
            let sample = sample_name(&name);
            let found = if has_state && self.config.check_declared(&name).is_err() {
                let message = format!(
                    "{} belongs to no declared environment; declare it, or run `varlace env remove {name} --prune`",
                    state_file(&name)
                );
                Report {
                    warnings: vec![Diagnostic::new("unused_state", message)],
                    ..Report::default()
                }
            } else {
                self.load(&sample).map_or_else(
                    |error| Report { errors: error.0, ..Report::default() },
                    |loaded| loaded.check(),
                )
            };
            let tagged = |mut diagnostic: Diagnostic| {
                diagnostic.environments.push(name.clone());
                diagnostic
            };
            report.errors.extend(found.errors.into_iter().map(tagged));
            report.warnings.extend(found.warnings.into_iter().map(tagged));
            report.notes.extend(found.notes.into_iter().filter(|_| sample == name));
        }
        Ok(Report {
            errors: merged(report.errors),
            warnings: merged(report.warnings),
            notes: report.notes,
        })
    }
}

impl Loaded<'_> {
    pub(crate) fn check(&self) -> Report {
        let (name, has_state) = (&self.state.environment, self.state.key_id.is_some());
        let found = self.project.engine.check(self.environment());
        // Before its first write, an environment is expected to lack its draws and its required values.
        let errors = found.errors.iter().filter(|problem| has_state || problem.code() != "unset");
        let missing = self
            .missing_draws()
            .into_iter()
            .filter(|_| has_state)
            .map(|address| self.not_drawn(address));
        Report {
            errors: errors.map(|problem| self.diagnose(problem)).chain(missing).collect(),
            warnings: found
                .warnings
                .iter()
                .map(|problem| self.diagnose(problem))
                .chain(self.unused())
                .collect(),
            notes: if has_state {
                self.locked_note().into_iter().collect()
            } else {
                vec![format!(
                    "{name} has no state yet; `varlace -e {name} apply` draws its secrets"
                )]
            },
        }
    }

    /// Names the entries that the config no longer uses, if there are any.
    pub(crate) fn unused(&self) -> Option<Diagnostic> {
        let names: BTreeSet<String> = self.orphans().map(|slot| slot.address.to_string()).collect();
        (!names.is_empty()).then(|| {
            Diagnostic::new("unused_secret", format!(
                "{} holds values that the config no longer uses: {}; if you renamed something, `varlace rename OLD NEW` \
                 keeps them. If not, `varlace -e {0} apply --prune` deletes them",
                self.state.environment,
                Vec::from_iter(names).join(", "),
            ))
        })
    }
}

fn merged(diagnostics: Vec<Diagnostic>) -> Vec<Diagnostic> {
    let (mut merged, mut positions): (Vec<Diagnostic>, HashMap<_, usize>) = Default::default();
    for diagnostic in diagnostics {
        let identity =
            (diagnostic.message.clone(), diagnostic.location.as_ref().map(|it| it.span.clone()));
        let position = *positions.entry(identity).or_insert(merged.len());
        match merged.get_mut(position) {
            Some(first) => first.environments.extend(diagnostic.environments),
            None => merged.push(diagnostic),
        }
    }
    merged
}
