//! The checks of a change set's end state.

use varlace_ast::{Error, ErrorKind, Name};
use varlace_resolve::Policy;

use super::log::{Log, Write};
use crate::dialect::WriteChecks;
use crate::environment::Owner;
use crate::headroom::Headroom;
use crate::impact::Impact;
use crate::problem::List;
use crate::references::{Named, references, target};
use crate::referrers::Referrers;
use crate::scope::Scope;
use crate::survey::{Survey, over_total, rehearsal};
use crate::{ChangeError, Problem, Variable};

pub(super) struct Verifier<'a> {
    pub(super) before: Scope<'a>,
    pub(super) after: Scope<'a>,
    pub(super) log: &'a Log,
    pub(super) errors: &'a mut List,
    pub(super) warnings: &'a mut List,
}

impl<'a> Verifier<'a> {
    pub(super) fn verify(mut self, referrers: &Referrers<'a>, impact: &Impact<'a>) {
        let (dialect, environment) = (self.after.dialect, self.after.environment);
        let mut suspects = impact.affected.clone();
        let mut writes: Vec<(&Owner, &String, &Write)> = Vec::new();
        for (owner, keys) in &self.log.writes {
            for (key, write) in keys {
                writes.push((owner, key, write));
                // A write that changes nothing is judged all the same.
                let heirs = owner.service().is_none().then(|| environment.heirs(key));
                for service in owner.service().into_iter().chain(heirs.into_iter().flatten()) {
                    suspects.entry(service).or_default().insert(key);
                }
            }
        }
        writes.sort_by_key(|(_, _, write)| write.change);
        for (owner, key, write) in writes {
            let service = owner.service().or_else(|| environment.heirs(key).next());
            if let Some(variable) = environment.map(owner).and_then(|variables| variables.get(key))
            {
                self.targets(service, owner, key, variable, Some(write.change));
            }
        }

        // Where the rest only warns, there is no point in it once the change set is refused.
        if dialect.write_checks < WriteChecks::Releases && self.errors.len() > 0 {
            return;
        }
        self.files();
        let policy = rehearsal(dialect);
        let mut headroom = Headroom::new(self.after);
        for (service, keys) in &suspects {
            if !headroom.bears(service, keys, referrers) {
                self.release(&policy, service);
            }
        }
        // A dialect that releases a missing target as empty text must still hear of it.
        for &(service, key) in &impact.dangling {
            if let Some((tier, variable)) = environment.variable(service, key)
                && let Some(owner) = Owner::of(service, tier)
                && dialect.write_checks == WriteChecks::Values
            {
                self.targets(Some(service), &owner, key, variable, None);
            }
        }
    }

    /// The list for what the dialect refuses from the level `checks` on.
    fn list(&mut self, checks: WriteChecks) -> &mut List {
        if self.after.dialect.write_checks >= checks { self.errors } else { self.warnings }
    }

    /// Reports each reference of a value, as `service` sees it, that points at nothing.
    fn targets(
        &mut self,
        service: Option<&'a str>,
        owner: &Owner,
        key: &str,
        variable: &'a Variable,
        change: Option<usize>,
    ) {
        let Some(stored) = variable.value() else { return };
        if self.list(WriteChecks::Targets).is_full() {
            return;
        }
        let scope = service.map_or(self.after, |service| self.after.rehearsing(service));
        for fault in scope.resolver().faults(service, stored.text(), variable.is_secret()) {
            if fault.error.kind().is_missing_target() && !self.is_echo(&fault.error) {
                let span = fault.error.span().map(|span| stored.written_span(span));
                let problem = Problem::written(&fault.error)
                    .at(span)
                    .in_variable(owner, key)
                    .of_change(change);
                self.list(WriteChecks::Targets).merge(problem, None);
            }
        }
    }

    /// Reports files that name what was renamed. The name might now mean another variable, and resolve.
    fn files(&mut self) {
        let (services, variables) = self.log.renames.vacated();
        if services.is_empty() && variables.is_empty() {
            return;
        }
        for (name, service) in self.after.environment.services() {
            let (owner, log) = (Owner::File(name.to_owned()), self.log);
            let kept = service.file.iter().filter(|(key, _)| log.write(&owner, key).is_none());
            for (key, stored) in kept.filter_map(|(key, variable)| Some((key, variable.value()?))) {
                for (span, reference) in references(&self.after.dialect.syntax, stored.text()) {
                    let meant = target(reference, log.renames.former_service(name));
                    let is_service = reference.service.is_some() && services.contains(meant.0);
                    if is_service || variables.contains(&meant) {
                        let error = ChangeError::FileNamesOld {
                            target: Name::new(meant.0, meant.1),
                            is_service,
                        };
                        let problem = Problem::new(error).at(Some(span)).in_variable(&owner, key);
                        self.list(WriteChecks::Releases).merge(problem, None);
                    }
                }
            }
        }
    }

    /// Reports what would fail in the next release of `service`, and is not an old fault.
    fn release(&mut self, policy: &Policy, service: &str) {
        if self.list(WriteChecks::Releases).is_full() {
            return;
        }
        let mut survey = Survey::of(self.after, policy, service).without_unset();
        if survey.failures.is_empty() && !survey.is_over_total {
            return;
        }
        let renames = &self.log.renames;
        let old = Survey::of(self.before, policy, renames.former_service(service)).without_unset();
        let tier = |scope: Scope<'_>, (service, key): Named<'_>| {
            scope.environment.variable(service, key).map(|(tier, _)| tier)
        };
        survey.failures.retain(|&key, error| {
            let former = renames.former((service, key));
            let is_old = old.failures.contains_key(former.1)
                && tier(self.before, former) == tier(self.after, (service, key))
                && self.write(service, key).is_none();
            !is_old && !self.is_echo(error)
        });

        let change = |service: &str, key: &str| self.write(service, key).map(|write| write.change);
        let problems: Vec<(Problem, Vec<Name>)> = survey
            .causes(service)
            .map(|(error, breaks)| {
                let blamed = error
                    .variable()
                    .into_iter()
                    .chain(&breaks)
                    .find_map(|it| change(&it.service, &it.key));
                (
                    Problem::resolved(error, self.after.environment)
                        .blocking(service)
                        .of_change(blamed),
                    breaks,
                )
            })
            .collect();
        let list = self.list(WriteChecks::Releases);
        problems.into_iter().for_each(|(problem, breaks)| list.merge(problem, breaks));
        if survey.is_over_total && !old.is_over_total {
            list.push(over_total(policy, service));
        }
    }

    /// The write that gave `service` what it sees under `key`.
    fn write(&self, service: &str, key: &str) -> Option<Write> {
        let (tier, _) = self.after.environment.variable(service, key)?;
        self.log.write(&Owner::of(service, tier)?, key)
    }

    /// Whether `error` only repeats the fault of a change that was refused.
    fn is_echo(&self, error: &Error) -> bool {
        match error.kind() {
            ErrorKind::MissingKey { target, .. } => {
                self.log.unknowable.contains(target.service().as_str())
            }
            ErrorKind::MissingService { .. } | ErrorKind::Cycle { .. } => false,
            _ => error
                .variable()
                .and_then(|it| self.write(&it.service, &it.key))
                .is_some_and(|write| write.refused),
        }
    }
}
