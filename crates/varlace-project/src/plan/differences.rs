use serde::{Deserialize, Serialize};
use varlace_ast::MASK;

use super::Step;
use super::services::former_names;
use crate::{Address, Dialect, Tier, Variable};

/// What happens to a variable.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(rename_all = "snake_case")]
pub enum Action {
    /// It was not there before.
    Added,
    /// It is another than before.
    Changed,
    /// It is gone.
    Removed,
}

impl Action {
    pub(super) fn between(was_there: bool, is_there: bool) -> Self {
        match (was_there, is_there) {
            (false, _) => Self::Added,
            (true, true) => Self::Changed,
            (true, false) => Self::Removed,
        }
    }
}

/// One stored variable that a change set adds, changes or removes.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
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

/// They are sorted by address. A renamed service's variables are compared with those that it had.
pub(super) fn of(step: Step<'_>) -> Vec<Difference> {
    let (before, after, edits) = (step.before.environment(), step.after.environment(), step.edits);
    let mut pairs: Vec<(Address, Option<&Variable>, Option<&Variable>)> = Vec::new();
    for (name, service) in edits.removed.iter().filter_map(|name| before.entry(name)) {
        pairs.extend(service.all_stored(name).map(|(address, old)| (address, Some(old), None)));
    }
    let formers = former_names(edits);
    for address in edits.addresses() {
        let mut former = address.clone();
        if let Some(&name) = address.service().and_then(|service| formers.get(service)) {
            former.service = Some(name.to_owned());
        }
        let is_new = address.service().is_some_and(|service| edits.added.contains_key(service));
        pairs.push((
            address.clone(),
            before.stored(&former).filter(|_| !is_new),
            after.stored(address),
        ));
    }
    pairs.sort_by(|first, second| first.0.cmp(&second.0));
    let dialect = step.after.engine().dialect();
    pairs.into_iter().map(|(address, old, new)| difference(dialect, address, old, new)).collect()
}

fn difference(
    dialect: &Dialect,
    address: Address,
    old: Option<&Variable>,
    new: Option<&Variable>,
) -> Difference {
    // Marking a value secret must not show it one last time.
    let is_secret = old.into_iter().chain(new).any(|variable| dialect.is_secret(variable));
    let masked = |variable: Option<&Variable>| {
        let text = variable?.outline()?.text();
        Some(if is_secret && !text.is_empty() { MASK } else { text }.to_owned())
    };
    Difference {
        action: Action::between(old.is_some(), new.is_some()),
        tier: address.tier(),
        service: address.service,
        key: address.key,
        before: masked(old),
        after: masked(new),
    }
}
