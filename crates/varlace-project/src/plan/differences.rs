use std::collections::BTreeSet;

use itertools::Itertools;
use serde::Serialize;
use varlace_ast::MASK;

use super::Action;
use crate::environment::Owner;
use crate::scope::Scope;
use crate::{Tier, Variable};

/// One stored variable that a change set adds, changes or removes.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[non_exhaustive]
pub struct Difference {
    /// What happens to it.
    pub action: Action,
    /// Its service, or `None` in the shared tier.
    pub service: Option<String>,
    /// Its tier.
    pub tier: Tier,
    /// Its key.
    pub key: String,
    /// Its stored text before, if it had one. Unless empty, it is `***` if either side is secret.
    pub before: Option<String>,
    /// Its stored text after, if it has one. Unless empty, it is `***` if either side is secret.
    pub after: Option<String>,
}

pub(super) fn between(before: Scope<'_>, after: Scope<'_>) -> Vec<Difference> {
    let (old, new) = (before.environment, after.environment);
    let mut owners = BTreeSet::from([Owner::Shared]);
    for name in old.touched(new) {
        owners.extend([Owner::File(name.to_owned()), Owner::Service(name.to_owned())]);
    }
    let mut differences = Vec::new();
    for owner in owners {
        let [old, new] =
            [old, new].map(|environment| environment.map(&owner).into_iter().flatten());
        for pair in old.merge_join_by(new, |a, b| a.0.cmp(b.0)) {
            let key = pair.clone().reduce(|first, _| first).0;
            let (old, new) = pair.map_any(|it| it.1, |it| it.1).left_and_right();
            if old == new {
                continue;
            }
            // Marking a value secret must not show it one last time.
            let secret =
                old.into_iter().chain(new).any(|variable| after.dialect.is_secret(variable));
            let masked = |variable: Option<&Variable>| {
                let text = variable?.value()?.text();
                Some(if secret && !text.is_empty() { MASK } else { text }.to_owned())
            };
            differences.push(Difference {
                action: Action::between(old.is_some(), new.is_some()),
                service: owner.service().map(str::to_owned),
                tier: owner.tier(),
                key: key.clone(),
                before: masked(old),
                after: masked(new),
            });
        }
    }
    differences
}
