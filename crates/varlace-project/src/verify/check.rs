//! Every problem of every service.

use varlace_ast::{Chain, Error, ErrorKind, Name, OnFault};
use varlace_resolve::{Policy, Resolver};

use super::survey::{Survey, over_limit, rehearsal};
use super::{Budget, urls, validity, words};
use crate::problem::List;
use crate::scope::{Scope, secrecy_of_outline};
use crate::{Address, Dialect, Problem, Problems, Secrecy, Service, Variable};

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
            check.each_value(name, service, budget.resolver());
        } else {
            check.release(name, &policy);
            check.each_value(name, service, &mut scope.rehearsing(name).resolver());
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
            for mistake in misleading_calls(dialect, variable) {
                let address =
                    environment.address(name, key).unwrap_or_else(|| Address::new(Some(name), key));
                self.warnings.merge(Problem::written(&mistake).in_variable(&address), None);
            }
            let Some(stored) = variable.outline().filter(|stored| stored.has_opener()) else {
                continue;
            };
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
}

/// The calls that were drawn, and that a new write would be refused for.
fn misleading_calls(dialect: &Dialect, variable: &Variable) -> Vec<Error> {
    let Some(stored) = variable.outline().filter(|stored| stored.produced().next().is_some())
    else {
        return Vec::new();
    };
    let (written, is_hidden) = (stored.written(), dialect.secrecy(variable) == Secrecy::Typed);
    let segments = dialect.syntax.parse(&written);
    segments.filter_map(|segment| dialect.evaluator().mistake(&segment, is_hidden)).collect()
}
