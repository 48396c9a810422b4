//! A service's variables, resolved.

mod fingerprint;
mod preview;
mod secrets;
mod supplied;

use std::borrow::Cow;
use std::collections::BTreeSet;
use std::fmt;

pub use fingerprint::{FingerprintKey, ShortKey};
pub use preview::{Masked, Preview};
pub(crate) use supplied::NOTHING_SUPPLIED;
pub use supplied::Supplied;
use varlace_ast::{Error, ErrorKind};
use varlace_redact::{Redactor, TooLarge};
use varlace_resolve::{Resolved, Source};

use crate::problem::List;
use crate::scope::{ANY_COMMIT, Scope};
use crate::verify::urls;
use crate::{OutsideAddress, Problem};

/// All the variables of one service, resolved. `Debug` prints its keys and none of its values.
pub struct Release<'a> {
    scope: Scope<'a>,
    service: &'a str,
    variables: varlace_resolve::Release<'a>,
    warnings: Vec<Problem>,
}

impl<'a> Release<'a> {
    pub(crate) fn new(
        scope: Scope<'a>,
        service: &str,
        commit: Option<&'a str>,
        supplied: &'a Supplied,
    ) -> Result<Self, Problem> {
        let mut release = Self::in_scope(scope.with_true_values(supplied), service, commit)?;
        // No write or check has seen these values.
        if !supplied.is_empty() {
            release.check_no_nul(supplied)?;
            release.warn_of_urls(commit);
        }
        Ok(release)
    }

    fn warn_of_urls(&mut self, commit: Option<&'a str>) {
        let scope = self.scope.releasing(self.service, commit);
        let (mut resolver, mut warnings) = (scope.resolver(), List::default());
        for (service, key) in self.reached() {
            let variable = scope.environment.variable(service, key);
            let Some(stored) = variable.and_then(|(_, variable)| variable.value()) else {
                continue;
            };
            for warning in urls::raw_references(scope.dialect, &mut resolver, service, stored) {
                warnings.push(warning.seen_by(scope.environment, service, key));
            }
        }
        self.warnings.extend(warnings.finish(scope));
    }

    pub(crate) fn with_warnings(mut self, map: impl FnOnce(Vec<Problem>) -> Vec<Problem>) -> Self {
        self.warnings = map(self.warnings);
        self
    }

    fn check_no_nul(&self, supplied: &Supplied) -> Result<(), Problem> {
        for (service, key, address) in self.outside() {
            if supplied.get(address).is_some_and(|text| text.contains('\0')) {
                let problem =
                    Problem::new(ErrorKind::NulByte).seen_by(self.scope.environment, service, key);
                return Err(problem.blocking(self.service).worded(self.scope));
            }
        }
        Ok(())
    }

    /// The outside values that it reached, each with its service and key.
    fn outside(&self) -> impl Iterator<Item = (&'a str, &'a str, &'a OutsideAddress)> {
        let environment = self.scope.environment;
        self.reached().filter_map(move |(service, key)| {
            Some((service, key, environment.variable(service, key)?.1.outside()?))
        })
    }

    fn in_scope(scope: Scope<'a>, service: &str, commit: Option<&'a str>) -> Result<Self, Problem> {
        let name = scope.service(service).map_err(|problem| problem.finished(scope))?;
        let placed = |error: &Error| Problem::resolved(error, scope.environment);
        let variables = scope.releasing(name, commit).resolver().release(name);
        let variables = variables.map_err(|error| placed(&error).blocking(name).worded(scope))?;
        let warnings =
            variables.warnings().iter().map(|warning| placed(warning).worded(scope)).collect();
        Ok(Self { scope, service: name, variables, warnings })
    }

    /// The variables, sorted by the bytes of their keys.
    pub fn iter(&self) -> impl ExactSizeIterator<Item = (&'a str, Resolved<'_>)> {
        self.variables.iter()
    }

    /// One variable.
    pub fn get(&self, key: &str) -> Option<Resolved<'_>> {
        self.variables.get(key)
    }

    /// The service and key of every variable that it reached, in any service. A required one counts,
    /// though a `default` stood in for it.
    pub fn reached(&self) -> impl Iterator<Item = (&'a str, &'a str)> {
        self.variables.reached().map(|(name, _)| name).chain(self.variables.required())
    }

    /// The secrets that it reached, also in other services: each secret variable's value, each secret
    /// answer, each draw of 8 bytes or more, and each secret output of a filter. They are in the clear.
    pub fn expose_secrets(&self) -> impl Iterator<Item = Cow<'_, str>> {
        let secrets = self.expose_named_secrets().map(|(_, secret)| secret);
        secrets.collect::<BTreeSet<_>>().into_iter()
    }

    /// The same, each with the service and key of a variable that has it.
    pub fn expose_named_secrets(&self) -> impl Iterator<Item = ((&str, &str), Cow<'_, str>)> {
        secrets::reached(self.scope, self.service, &self.variables).into_iter()
    }

    /// What masks those secrets in the service's logs.
    pub fn redactor(&self) -> Result<Redactor, TooLarge> {
        Redactor::new(self.expose_secrets())
    }

    /// What a lenient dialect let through, and with supplied values `raw_in_url`: at most 100 of each.
    pub fn warnings(&self) -> &[Problem] {
        &self.warnings
    }

    /// The bytes of all the values that it reached, which the total limit bounds.
    pub fn size(&self) -> usize {
        self.variables.size()
    }
}

/// The addresses that a release of `service` reaches, whatever its commit.
pub(crate) fn needs<'a>(
    scope: Scope<'a>,
    service: &str,
) -> Result<BTreeSet<&'a OutsideAddress>, Problem> {
    let rehearsal = Release::in_scope(scope, service, Some(ANY_COMMIT))?;
    Ok(rehearsal.outside().map(|(.., address)| address).collect())
}

pub(crate) fn each<'a>(
    scope: Scope<'a>,
    service: &str,
    commit: Option<&'a str>,
    mut each: impl FnMut(&str, Result<Resolved<'_>, Problem>),
) -> Result<usize, Problem> {
    let name = scope.service(service).map_err(|problem| problem.finished(scope))?;
    let scope = scope.with_true_values(&NOTHING_SUPPLIED).releasing(name, commit);
    let mut resolver = scope.resolver();
    for key in scope.keys(name).unwrap_or_default() {
        let placed = |error: Error| {
            Problem::resolved(&error, scope.environment).blocking(name).worded(scope)
        };
        each(key, resolver.variable(name, key).map_err(placed));
    }
    Ok(resolver.size())
}

impl fmt::Debug for Release<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.variables.fmt(f)
    }
}
