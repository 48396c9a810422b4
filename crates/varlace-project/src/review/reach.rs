//! The variables that a change set brings into services. A reference is live, so their values may
//! change after a review; but which they are may not.

use std::collections::BTreeMap;

use varlace_resolve::Source;

use crate::index::{Named, references, target};
use crate::{Plan, Variable};

/// Each that exists, with what is stored for it unless it is injected.
pub(super) fn of(plan: &Plan) -> BTreeMap<Named<'_>, Option<&Variable>> {
    let scope = plan.snapshot().scope();
    let mut reached = BTreeMap::new();
    let mut stack = starts(plan);
    while let Some((service, key)) = stack.pop() {
        if reached.contains_key(&(service, key)) || scope.get(service, key).is_err() {
            continue;
        }
        let variable = scope.environment.variable(service, key).map(|(_, variable)| variable);
        reached.insert((service, key), variable);
        let text = variable.and_then(Variable::outline).map_or("", |stored| stored.text());
        let references = references(&scope.dialect.syntax, text);
        stack.extend(references.map(|(_, reference)| target(reference, service)));
    }
    reached
}

/// What the new references name, and what a service now gets from another tier.
fn starts(plan: &Plan) -> Vec<Named<'_>> {
    let (before, after) = (plan.before().environment(), plan.environment());
    let mut starts = Vec::new();
    for difference in plan.differences() {
        if let (Some(service), Some(_)) = (&difference.service, &difference.from) {
            starts.push((service.as_str(), difference.key.as_str()));
        }
        for target in &difference.references {
            match &target.service {
                Some(service) => starts.push((service.as_str(), target.key.as_str())),
                None => starts.extend(after.heirs(&difference.key).map(|app| (app, &*target.key))),
            }
        }
    }
    let former = plan.edits().former_services(before);
    for (service, effects) in plan.effects() {
        for key in effects.iter().map(|effect| effect.key.as_str()) {
            let old = former(service).and_then(|old| before.winner(old, key));
            if old.map(|(tier, _)| tier) != after.variable(service, key).map(|(tier, _)| tier) {
                starts.push((service, key));
            }
        }
    }
    starts
}
