//! Every failure of one service's next release, where a release stops at the first.

use std::collections::BTreeMap;

use varlace_ast::{Error, ErrorKind, Name};
use varlace_resolve::{Policy, Source};

use crate::scope::Scope;
use crate::{Dialect, Problem};

#[derive(Default)]
pub(super) struct Survey<'a> {
    /// The keys that fail, each with its first cause.
    pub(super) failures: BTreeMap<&'a str, Error>,
    /// The limits on a whole release that the variables which resolve are over.
    pub(super) exceeded: Vec<ErrorKind>,
    /// Whether it fails now. If not, any failure is still to come, with a required variable's value.
    pub(super) is_blocked: bool,
}

/// The policy of a release to come, by when required variables will have values.
pub(super) fn rehearsal(dialect: &Dialect) -> Policy {
    let mut policy = dialect.policy.clone();
    policy.assumes_required = true;
    policy
}

impl<'a> Survey<'a> {
    /// Tries the release as things are, and under the `rehearsal` policy.
    pub(super) fn of(scope: Scope<'a>, rehearsal: &'a Policy, service: &'a str) -> Self {
        let scope = scope.rehearsing(service);
        let awaits_required =
            scope.resolver().try_release(service).map(|release| release.awaits_required());
        let mut survey = Self { is_blocked: awaits_required.is_err(), ..Self::default() };
        if awaits_required == Ok(false) {
            return survey;
        }
        for policy in [rehearsal, &scope.dialect.policy] {
            let mut resolver = scope.resolver_with(policy);
            for key in scope.keys(service).unwrap_or_default() {
                match resolver.variable(service, key) {
                    Ok(_) => {}
                    Err(error) if error.kind().is_of_whole_release() => {
                        survey.note_exceeded(error.kind().clone());
                    }
                    Err(error) => {
                        survey.failures.entry(key).or_insert(error);
                    }
                }
            }
            resolver.exceeded().for_each(|limit| survey.note_exceeded(limit));
        }
        survey
    }

    fn note_exceeded(&mut self, limit: ErrorKind) {
        if !self.exceeded.contains(&limit) {
            self.exceeded.push(limit);
        }
    }

    /// The survey less the variables that only wait for a required one.
    pub(super) fn without_unset(mut self) -> Self {
        self.failures.retain(|_, error| *error.kind() != ErrorKind::Unset);
        self
    }

    /// Each cause once, with the variables of `service` that it breaks.
    pub(super) fn causes(&self, service: &str) -> impl Iterator<Item = (&Error, Vec<Name>)> {
        let mut causes: BTreeMap<_, (&Error, Vec<Name>)> = BTreeMap::new();
        for (&key, error) in &self.failures {
            let place = (error.variable(), error.span(), error.code());
            causes.entry(place).or_insert((error, Vec::new())).1.push(Name::new(service, key));
        }
        causes.into_values()
    }
}

pub(super) fn over_limit(limit: &ErrorKind, service: &str) -> Problem {
    Problem::new(limit.clone()).in_service(service).blocking(service)
}
