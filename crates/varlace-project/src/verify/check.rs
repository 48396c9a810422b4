//! Every problem of every service.

use varlace_ast::{Chain, Error, ErrorKind, Name, OnFault, Stored};
use varlace_resolve::{Policy, Resolver};

use super::survey::{Survey, over_limit, rehearsal};
use super::{Budget, urls, validity, words};
use crate::index::lone_reference;
use crate::problem::List;
use crate::scope::{Scope, secrecy_of_outline};
use crate::{Problem, Problems, Secrecy, Service, Variable};

struct Check<'a> {
    scope: Scope<'a>,
    errors: List,
    warnings: List,
}

pub(crate) fn check(scope: Scope<'_>) -> Problems {
    let environment = scope.environment;
    let mut check = Check { scope, errors: List::unlimited(), warnings: List::unlimited() };
    for problem in validity::of_heading(scope.dialect, &environment.heading()) {
        check.errors.push(problem);
    }
    let (policy, mut budget) = (rehearsal(scope.dialect), Budget::new(scope));
    for (name, service) in environment.services() {
        for problem in validity::of_service(scope.dialect, name, service) {
            check.errors.push(problem);
        }
        if budget.bound(name).is_some() {
            check.each_value(name, service, budget.resolver(), true);
        } else {
            check.release(name, &policy);
            check.each_value(name, service, &mut scope.rehearsing(name).resolver(), false);
        }
    }
    Problems { errors: check.errors.finish(scope), warnings: check.warnings.finish(scope) }
}

impl<'a> Check<'a> {
    fn release(&mut self, service: &str, policy: &Policy) {
        let survey = Survey::of(self.scope, policy, service);
        let list = if survey.is_blocked { &mut self.errors } else { &mut self.warnings };
        for (error, breaks) in survey.causes(service) {
            list.merge(Problem::resolved(error, self.scope.environment).blocking(service), breaks);
        }
        for limit in &survey.exceeded {
            list.push(over_limit(limit, service));
        }
    }

    /// A release stops at the first fault of each value, and passes over what only warns.
    fn each_value(
        &mut self,
        name: &'a str,
        service: &'a Service,
        resolver: &mut Resolver<'a, Scope<'a>>,
        is_sure_to_release: bool,
    ) {
        let Scope { dialect, environment, .. } = self.scope;
        for (key, variable) in environment.seen(service) {
            let placed = |error: Error| {
                Problem::resolved(
                    &error.through(Chain::whole(vec![Name::new(name, key)])),
                    environment,
                )
            };
            if !dialect.key.accepts(key) {
                self.errors.push(Problem::invalid_key(dialect, Some(name), key));
            }
            if validity::holds_nul(variable) {
                self.errors.merge(placed(Error::new(ErrorKind::NulByte)), None);
            }
            let Some(stored) = variable.outline() else { continue };
            if stored.produced().next().is_some() {
                self.warn_of_calls(name, key, variable);
            }
            // A reference that resolves, with nothing around it, leaves nothing to find.
            if !stored.has_opener()
                || is_sure_to_release && lone_reference(&dialect.syntax, stored).is_some()
            {
                continue;
            }
            let mut warnings = urls::raw_references(dialect, resolver, name, stored);
            warnings.extend(words::keys_as_text(self.scope, Some(name), variable, None));
            for warning in warnings {
                self.warnings.merge(warning.seen_by(environment, name, key), None);
            }
            for fault in resolver.faults(Some(name), stored.text(), secrecy_of_outline(variable)) {
                match fault.outcome {
                    OnFault::Fail => self.errors.merge(placed(fault.error).blocking(name), None),
                    OnFault::Warn | OnFault::Ignore => {
                        self.warnings.merge(placed(fault.error), None)
                    }
                }
            }
        }
    }

    /// Finds the calls that were drawn, and that a new write would be refused for.
    fn warn_of_calls(&mut self, service: &str, key: &str, variable: &Variable) {
        let Scope { dialect, environment, .. } = self.scope;
        let Some(address) = environment.address(service, key) else { return };
        let written = variable.outline().map(Stored::written).unwrap_or_default();
        let is_hidden = dialect.secrecy(variable) == Secrecy::Typed;
        for segment in dialect.syntax.parse(&written) {
            if let Some(mistake) = dialect.evaluator().mistake(&segment, is_hidden) {
                self.warnings.merge(Problem::written(&mistake).in_variable(&address), None);
            }
        }
    }
}
