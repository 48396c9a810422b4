//! What a change set brings into services: the values that it writes, and those that it uncovers.
//!
//! Only names are judged, and no reference is followed. So a readable variable may be built from any.

use varlace_ast::Span;

use super::changes::admit_update;
use super::declarations::forbidden_declarations;
use super::uncovered::refuse_uncovered;
use super::{Access, Forbidden, Sight};
use crate::apply::Drafted;
use crate::index::{hosts, references};
use crate::scope::Scope;
use crate::{Address, Problem, Problems, Variable};

/// Fails with all that is forbidden and with nothing else, as another error could say what exists.
pub(crate) fn admit_drafted(
    access: &dyn Access,
    before: Scope<'_>,
    drafted: &Drafted,
) -> Result<(), Problems> {
    let sight = Sight::of_draft(access, before, drafted);
    let mut refusals = drafted.findings.errors.forbidden();
    for (change, address) in drafted.log.writes() {
        let Some(variable) = drafted.environment.stored(address) else { continue };
        for problem in forbidden_in_write(&sight, address, variable) {
            refusals.push(problem.of_change(Some(change)));
        }
    }
    let edits = drafted.edits(before.environment);
    // To remove a service and add it again is an update, which would drop its injected values.
    let former = edits.former_services(before.environment);
    for (name, new) in &edits.updated {
        if let Err(problem) = admit_update(&sight, name, former(name).map(|old| &old.settings), new)
        {
            refusals.push(problem);
        }
    }
    for problem in forbidden_declarations(&sight, before.environment, &edits) {
        refusals.push(problem);
    }
    let is_written = |address: &Address| drafted.log.write(address).is_some();
    refuse_uncovered(&sight, before, &edits, &is_written, &mut refusals);
    refusals.sort_from(0);
    refusals.refusal(sight.scope)
}

pub(super) fn forbidden_in_write(
    sight: &Sight<'_>,
    address: &Address,
    variable: &Variable,
) -> Vec<Problem> {
    if let Err(problem) = sight.check_write(address.into()) {
        return vec![problem];
    }
    let placed = |(fault, span): (Forbidden, _)| fault.problem().at(span).in_variable(address);
    forbidden_in_value(sight, address.service(), variable).into_iter().map(placed).collect()
}

/// What a variable of `owner` uses and the caller may not, each with its span in the written text.
pub(super) fn forbidden_in_value(
    sight: &Sight<'_>,
    owner: Option<&str>,
    variable: &Variable,
) -> Vec<(Forbidden, Option<Span>)> {
    let mut faults = Vec::new();
    if variable.outside().is_some_and(|address| !sight.access.may_use(address)) {
        faults.push((Forbidden::Address, None));
    }
    // Nothing says all that it references.
    if variable.is_sealed_whole() {
        faults.push((Forbidden::Read("a value that is sealed".to_owned()), None));
    }
    let Some(stored) = variable.outline() else { return faults };
    for (nth, (span, reference)) in
        (1..).zip(references(&sight.scope.dialect.syntax, stored.text()))
    {
        let service = reference.service.map(|service| service.text).or(owner);
        if !may_reference(sight, service, reference.key.text) {
            faults.push((Forbidden::Reference { nth }, Some(stored.written_span(span))));
        }
    }
    for (span, service) in hosts(stored) {
        if !sight.knows(&service) {
            faults.push((Forbidden::Host, Some(span)));
        }
    }
    faults
}

/// Without a service, a reference is in a shared value, and names the key of each app that inherits.
fn may_reference(sight: &Sight<'_>, service: Option<&str>, key: &str) -> bool {
    if let Some(service) = service {
        return sight.reads(service, key);
    }
    let mut apps = sight.scope.environment.services().filter(|(_, app)| app.inherits());
    apps.all(|(name, _)| sight.reads(name, key))
}
