//! The checks of a change set's end state.

use std::collections::{BTreeSet, HashSet};

use varlace_ast::{Error, ErrorKind, Name, Stored};
use varlace_resolve::Policy;

use super::survey::{Survey, over_limit, rehearsal};
use super::{Impact, Sizes};
use crate::apply::{Log, LoggedWrite};
use crate::dialect::WriteChecks;
use crate::index::{Holder, Index, Named, references, target};
use crate::problem::{Findings, List};
use crate::scope::{Scope, secrecy_of_outline};
use crate::{Address, ChangeError, Problem, Tier};

pub(crate) struct Verdict<'a> {
    pub(crate) before: Scope<'a>,
    pub(crate) after: Scope<'a>,
    /// The index and the sizes of `after`.
    pub(crate) index: &'a Index,
    pub(crate) sizes: &'a Sizes,
    pub(crate) log: &'a Log,
    pub(crate) checks: WriteChecks,
    pub(crate) findings: &'a mut Findings,
}

impl<'a> Verdict<'a> {
    /// Adds what the change set breaks to the findings. Gives the services that it reaches and that
    /// cannot be released.
    pub(crate) fn reach(mut self, impact: &Impact<'a>) -> Vec<String> {
        let environment = self.after.environment;
        let mut suspects: BTreeSet<&'a str> = impact.affected.keys().copied().collect();
        for (change, address) in self.log.writes() {
            // A write that changes nothing is judged all the same.
            let readers: Vec<&'a str> = match address.service() {
                Some(service) => {
                    environment.entry(service).map(|(name, _)| name).into_iter().collect()
                }
                None => environment.heirs(&address.key).collect(),
            };
            self.report_missing_targets(readers.first().copied(), address, Some(change));
            suspects.extend(readers);
        }
        // Where the rest only warns, there is no point in it once the change set is refused.
        if self.checks < WriteChecks::Releases && !self.findings.errors.is_empty() {
            return Vec::new();
        }
        self.report_files_with_old_names();

        let policy = rehearsal(self.after.dialect);
        let mut blocked = Vec::new();
        for service in suspects {
            if self.findings.errors.is_full() || self.sizes.is_sure_to_release(service) {
                continue;
            }
            let survey = Survey::of(self.after, &policy, service);
            let is_deployed =
                environment.service(service).is_some_and(|service| service.is_deployed());
            if survey.is_blocked && is_deployed && impact.affected.contains_key(service) {
                blocked.push(service.to_owned());
            }
            self.report_release_failures(survey, &policy, service);
        }
        // A dialect that releases a missing target as empty text must still hear of it.
        if self.checks == WriteChecks::Values {
            for &(service, key) in &impact.dangling {
                if let Some(address) = environment.address(service, key) {
                    self.report_missing_targets(Some(service), &address, None);
                }
            }
        }
        blocked
    }

    /// The list for what is refused from the level `checks` on.
    fn list(&mut self, checks: WriteChecks) -> &mut List {
        if self.checks >= checks { &mut self.findings.errors } else { &mut self.findings.warnings }
    }

    /// Reports each reference of a value, as `service` sees it, that points at nothing.
    fn report_missing_targets(
        &mut self,
        service: Option<&'a str>,
        address: &Address,
        change: Option<usize>,
    ) {
        let Some(variable) = self.after.environment.stored(address) else { return };
        let Some(stored) = variable.outline().filter(|stored| stored.has_opener()) else { return };
        if self.list(WriteChecks::Targets).is_full() {
            return;
        }
        let scope = service.map_or(self.after, |service| self.after.rehearsing(service));
        for fault in scope.resolver().faults(service, stored.text(), secrecy_of_outline(variable)) {
            if fault.error.kind().is_missing_target()
                && !self.lacks_for_a_refusal(&fault.error, stored)
            {
                let span = fault.error.span().map(|span| stored.written_span(span));
                let problem = Problem::written(&fault.error).at(span).in_variable(address);
                self.list(WriteChecks::Targets).merge(problem.of_change(change), None);
            }
        }
    }

    /// Reports files that name what was renamed. The name might now mean another variable, and resolve.
    fn report_files_with_old_names(&mut self) {
        let (renames, environment) = (&self.log.renames, self.after.environment);
        let old_services: HashSet<&str> = renames.old_services().collect();
        let mut old_variables: HashSet<Named<'_>> = HashSet::new();
        let mut users =
            Vec::from_iter(old_services.iter().flat_map(|service| self.index.users_of(service)));
        for (service, key) in renames.old_keys() {
            let former = renames.former_service(service);
            old_variables.insert((former, key));
            users.extend(
                self.index
                    .users_of_key(Some(service), key)
                    .chain(self.index.users_of_key(Some(former), key)),
            );
        }
        let holders: BTreeSet<Address> = users.into_iter().map(Holder::address).collect();

        for address in holders
            .iter()
            .filter(|address| address.tier() == Tier::File && self.log.write(address).is_none())
        {
            let text = environment
                .stored(address)
                .and_then(|variable| variable.outline())
                .map_or("", |stored| stored.text());
            let owner = renames.former_service(address.service().unwrap_or_default());
            for (span, reference) in references(&self.after.dialect.syntax, text) {
                let (service, key) = target(reference, owner);
                let is_service = reference.service.is_some() && old_services.contains(service);
                if is_service || old_variables.contains(&(service, key)) {
                    let error =
                        ChangeError::FileNamesOld { target: Name::new(service, key), is_service };
                    self.list(WriteChecks::Releases)
                        .merge(Problem::new(error).at(Some(span)).in_variable(address), None);
                }
            }
        }
    }

    /// Reports what would fail in the next release of `service`, and is not an old fault.
    fn report_release_failures(&mut self, survey: Survey<'_>, policy: &Policy, service: &str) {
        let mut survey = survey.without_unset();
        if self.list(WriteChecks::Releases).is_full()
            || survey.failures.is_empty() && survey.exceeded.is_empty()
        {
            return;
        }
        let old = Survey::of(self.before, policy, self.log.renames.former_service(service))
            .without_unset();
        survey.failures.retain(|&key, error| {
            !self.failed_before(&old, (service, key)) && !self.repeats_a_refusal(error)
        });

        for (error, breaks) in survey.causes(service) {
            let mut suspects = error.variable().into_iter().chain(&breaks);
            let blamed = suspects.find_map(|name| self.write_seen_by(&name.service, &name.key));
            let problem = Problem::resolved(error, self.after.environment).blocking(service);
            self.list(WriteChecks::Releases)
                .merge(problem.of_change(blamed.map(|write| write.change)), breaks);
        }
        for limit in survey.exceeded.iter().filter(|limit| !old.exceeded.contains(limit)) {
            self.list(WriteChecks::Releases).push(over_limit(limit, service));
        }
    }

    /// Whether the same stored variable, which no change wrote, is among the `old` failures.
    fn failed_before(&self, old: &Survey<'_>, (service, key): Named<'_>) -> bool {
        let tier = |scope: Scope<'_>, (service, key): Named<'_>| {
            scope.environment.variable(service, key).map(|(tier, _)| tier)
        };
        let former = self.log.renames.former((service, key));
        old.failures.contains_key(former.1)
            && tier(self.before, former) == tier(self.after, (service, key))
            && self.write_seen_by(service, key).is_none()
    }

    /// The write that gave `service` what it sees under `key`.
    fn write_seen_by(&self, service: &str, key: &str) -> Option<LoggedWrite> {
        self.log.write(&self.after.environment.address(service, key)?)
    }

    /// Whether `error` only follows from a change that was refused.
    fn repeats_a_refusal(&self, error: &Error) -> bool {
        let Some(Name { service, key }) = error.variable() else { return false };
        match error.kind() {
            ErrorKind::MissingKey { .. } => {
                let holder = self
                    .after
                    .environment
                    .variable(service, key)
                    .and_then(|(_, variable)| variable.outline());
                holder.is_some_and(|holder| self.lacks_for_a_refusal(error, holder))
            }
            ErrorKind::MissingService { .. } | ErrorKind::Cycle { .. } => false,
            _ => self.write_seen_by(service, key).is_some_and(|write| write.is_refused),
        }
    }

    /// Whether `error`, in `holder`, is of a key that a refused change may have meant a service to have.
    fn lacks_for_a_refusal(&self, error: &Error, holder: &Stored) -> bool {
        let ErrorKind::MissingKey { target, .. } = error.kind() else { return false };
        // The error of a secret value names nothing.
        let written = || {
            let mut references =
                references(&self.after.dialect.syntax, error.span()?.of(holder.text()));
            references.find_map(|(_, reference)| Some(reference.service?.text))
        };
        target
            .service()
            .shown()
            .or_else(written)
            .is_some_and(|service| self.log.incomplete.contains(service))
    }
}
