use std::collections::{BTreeMap, BTreeSet};

use foldhash::HashMap;
use itertools::Itertools;
use serde::{Deserialize, Serialize};
use varlace_ast::Name;
use varlace_resolve::Source;

use super::outcomes::{Outcome, Outcomes};
use super::{Action, Step};
use crate::index::{Named, names_own_key, references, target};
use crate::scope::Scope;
use crate::verify::{Budget, Impact};
use crate::{Environment, Service, Snapshot, Variable};

/// One key whose resolved value a change set alters, for one service.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[non_exhaustive]
pub struct Effect {
    /// What happens to it.
    pub action: Action,
    /// The key.
    pub key: String,
    /// The variables that it references and whose values change. None if the change is its own.
    pub through: Vec<Name>,
}

/// The services to redeploy, each with its effects. Only the affected variables are resolved.
pub(super) fn of<'a>(
    step: Step<'a>,
    impact: &Impact<'a>,
    blocked: &[String],
) -> BTreeMap<String, Vec<Effect>> {
    let (before, after) = (step.before.scope(), step.after.scope());
    // Most services share one comparison, so that what many reference is resolved once.
    let mut common = Comparison::new(step, before, after);
    let mut old_budget = Budget::new(before);
    let mut all = BTreeMap::new();
    for (&name, keys) in &impact.affected {
        if !after.environment.service(name).is_some_and(|service| service.is_deployed()) {
            continue;
        }
        let former = step.renames.former_service(name);
        let effects =
            if uses_commit(step.before, former, keys) || uses_commit(step.after, name, keys) {
                Comparison::new(step, before.rehearsing(former), after.rehearsing(name))
                    .effects(name, keys)
            } else {
                common.effects(name, keys)
            };
        let is_new = former != name || step.edits.added.contains_key(name);
        // With the same values, it can have come back under the total limit.
        let mut is_mended = || {
            blocked.binary_search_by(|other| other.as_str().cmp(name)).is_err()
                && !step.before.sizes().is_sure_to_release(name)
                && old_budget.bound(name).is_none()
                && before.rehearsing(name).resolver().try_release(name).is_err()
        };
        if !effects.is_empty() || is_new || is_mended() {
            all.insert(name.to_owned(), effects);
        }
    }
    all
}

/// Whether a variable that comes with the service's commit is referenced, or is among `keys`.
fn uses_commit(snapshot: &Snapshot, service: &str, keys: &BTreeSet<&str>) -> bool {
    let (scope, index) = (snapshot.scope(), snapshot.index());
    let mut used = keys.iter().copied().chain(index.wanted_keys(service));
    used.any(|key| {
        scope.dialect.injected.contains_key(key)
            && scope.get(service, key) != scope.rehearsing(service).get(service, key)
    })
}

/// The shared variable that a service sees under a key, unless its own declaration sets it apart.
fn inherited<'a>(environment: &'a Environment, (service, key): Named<'_>) -> Option<&'a Variable> {
    let is_as_shared = |app: &Service| app.inherits_key(key) && !app.declarations.contains_key(key);
    environment.shared.get(key).filter(|_| environment.service(service).is_some_and(is_as_shared))
}

struct Comparison<'a> {
    step: Step<'a>,
    old: Outcomes<'a>,
    new: Outcomes<'a>,
    /// The effects of the shared variables that mean the same to every app.
    of_shared: HashMap<&'a str, Option<Effect>>,
}

impl<'a> Comparison<'a> {
    fn new(step: Step<'a>, before: Scope<'a>, after: Scope<'a>) -> Self {
        let (old, new) = (Outcomes::new(before, None), Outcomes::new(after, Some(step.renames)));
        Self { step, old, new, of_shared: HashMap::default() }
    }

    fn effects(&mut self, service: &'a str, keys: &BTreeSet<&'a str>) -> Vec<Effect> {
        let former = self.step.renames.former_service(service);
        // A renamed service may have lost keys on the way, which nothing has under its new name.
        let former_keys =
            if former == service { None } else { self.step.before.scope().keys(former) };
        let keys = keys.iter().copied().merge(former_keys.unwrap_or_default()).dedup();
        keys.filter_map(|key| self.remembered_effect(former, (service, key))).collect()
    }

    fn remembered_effect(&mut self, former: &'a str, (service, key): Named<'a>) -> Option<Effect> {
        let (before, after) = (self.step.before.environment(), self.step.after.environment());
        let Some((old, new)) =
            inherited(before, (former, key)).zip(inherited(after, (service, key)))
        else {
            return self.effect(former, (service, key));
        };
        if let Some(known) = self.of_shared.get(key) {
            return known.clone();
        }
        let effect = self.effect(former, (service, key));
        let syntax = &self.step.after.engine().dialect().syntax;
        if [old, new]
            .iter()
            .all(|variable| variable.outline().is_some_and(|value| !names_own_key(syntax, value)))
        {
            self.of_shared.insert(key, effect.clone());
        }
        effect
    }

    fn effect(&mut self, former: &'a str, (service, key): Named<'a>) -> Option<Effect> {
        let action = match (self.old.of((former, key)), self.new.of((service, key))) {
            // A key that is only declared gives the service nothing new to run with.
            (Outcome::Absent, Outcome::Fails | Outcome::Waits(_)) => return None,
            (old, new) if !old.differs_from(new) => return None,
            (old, new) => Action::between(old != Outcome::Absent, new != Outcome::Absent),
        };
        let Scope { dialect, environment, .. } = self.step.after.scope();
        let stored =
            environment.variable(service, key).and_then(|(_, variable)| variable.outline());
        let references = references(&dialect.syntax, stored.map_or("", |stored| stored.text()));
        let targets: BTreeSet<Named<'a>> =
            references.map(|(_, reference)| target(reference, service)).collect();
        let mut through = Vec::new();
        for target in targets {
            if self.old.of(self.step.renames.former(target)).differs_from(self.new.of(target)) {
                through.push(Name::new(target.0, target.1));
            }
        }
        Some(Effect { action, key: key.to_owned(), through })
    }
}
