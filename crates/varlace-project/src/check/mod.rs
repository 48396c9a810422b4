//! Every problem of every service.

mod urls;

use varlace_ast::{Chain, Error, ErrorKind, Name, OnFault};

use crate::headroom::Headroom;
use crate::problem::List;
use crate::scope::Scope;
use crate::survey::{Survey, over_total, rehearsal};
use crate::{Problem, Problems};

pub(crate) fn check(scope: Scope<'_>) -> Problems {
    let Scope { dialect, environment, .. } = scope;
    let policy = rehearsal(dialect);
    let (mut errors, mut warnings) = (List::unlimited(), List::unlimited());
    let first_byte = |text: &str| text.bytes().next().unwrap_or_default();
    let mut headroom = Headroom::new(scope);
    for (name, service) in environment.services() {
        service
            .prefetch(|key, it| first_byte(key) ^ it.value().map_or(0, |it| first_byte(it.text())));
        let mut own_resolver;
        let resolver = if let Some(shared) = headroom.releases(name) {
            shared
        } else {
            let survey = Survey::of(scope, &policy, name);
            let list = if survey.is_blocked { &mut errors } else { &mut warnings };
            for (error, breaks) in survey.causes(name) {
                list.merge(Problem::resolved(error, environment).blocking(name), breaks);
            }
            if survey.is_over_total {
                list.push(over_total(&policy, name));
            }
            own_resolver = scope.rehearsing(name).resolver();
            &mut own_resolver
        };

        // A survey stops at the first fault of each value, and passes over what only warns.
        for (key, variable) in environment.seen(service) {
            let placed = |error: Error| {
                Problem::resolved(
                    &error.through(Chain::whole(vec![Name::new(name, key)])),
                    environment,
                )
            };
            if !dialect.key.accepts(key) {
                errors.push(Problem::invalid_key(dialect, Some(name), key));
            }
            let Some(stored) = variable.value() else { continue };
            if stored.text().contains('\0') {
                errors.merge(placed(Error::new(ErrorKind::NulByte)), None);
            }
            if !stored.has_opener() {
                continue;
            }
            for error in urls::raw_references(dialect, resolver, name, stored) {
                warnings.merge(error.seen_by(environment, name, key), None);
            }
            for fault in resolver.faults(Some(name), stored.text(), variable.is_secret()) {
                match fault.outcome {
                    OnFault::Fail => errors.merge(placed(fault.error).blocking(name), None),
                    OnFault::Warn | OnFault::Ignore => warnings.merge(placed(fault.error), None),
                }
            }
        }
    }
    Problems { errors: errors.finish(scope), warnings: warnings.finish(scope) }
}
