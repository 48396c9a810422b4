use std::collections::BTreeSet;

use serde::{Deserialize, Serialize};
use varlace_ast::{MASK, Stored};

use super::{Referenced, Step, references};
use crate::{Address, Mark, Tier, Variable};

/// What happens to a variable.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(rename_all = "snake_case")]
pub enum Action {
    /// It was not there before.
    Added,
    /// It is another than before, or after a rename its references mean other variables.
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
    /// The references that it did not have before, also in a secret. For a removal, those of what it uncovers.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub references: Vec<Referenced>,
    /// The outside address that it has now, or that a removal uncovers.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub from: Option<String>,
    /// The outside address that it had before.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub was_from: Option<String>,
}

/// They are sorted by address.
pub(super) fn of(step: Step<'_>) -> Vec<Difference> {
    let (before, after) = (step.before.environment(), step.after.environment());
    let pairs = step.edits.compared(before, after);
    let mut untouched = references::may_be_redirected(step);
    for (address, ..) in pairs.iter().filter(|(.., new)| new.is_some()) {
        untouched.remove(address);
    }
    let marked = marked_texts(step);
    let mut all = Vec::from_iter(
        pairs.into_iter().map(|(address, old, new)| difference(step, address, old, new)),
    );
    // Nor must a text show one last time when it is marked under another name.
    for old in all.iter_mut().filter_map(|difference| difference.before.as_mut()) {
        if marked.contains(old.as_str()) {
            MASK.clone_into(old);
        }
    }
    if untouched.is_empty() {
        return all;
    }
    for address in untouched {
        let variable = after.stored(&address);
        let same_text = difference(step, address, variable, variable);
        all.extend((!same_text.references.is_empty()).then_some(same_text));
    }
    all.sort_by_cached_key(Difference::address);
    all
}

fn marked_texts(step: Step<'_>) -> BTreeSet<&str> {
    let mut texts = BTreeSet::new();
    for put in step.edits.put.iter().filter(|put| put.variable.mark() == Mark::Given) {
        texts.extend(put.variable.value().map(Stored::text).filter(|text| !text.is_empty()));
    }
    texts
}

impl Difference {
    pub(crate) fn address(&self) -> Address {
        match (self.service.as_deref(), self.tier) {
            (Some(service), Tier::File) => Address::in_file(service, &self.key),
            (service, _) => Address::new(service, &self.key),
        }
    }
}

/// The variable of a lower tier that a service sees once that at `address` is removed.
fn uncovered<'a>(step: Step<'a>, address: &Address) -> Option<&'a Variable> {
    let service = address.service().filter(|&service| !step.edits.removed.contains(service))?;
    let (tier, variable) = step.after.environment().variable(service, &address.key)?;
    (tier < address.tier()).then_some(variable)
}

fn difference(
    step: Step<'_>,
    address: Address,
    old: Option<&Variable>,
    new: Option<&Variable>,
) -> Difference {
    let dialect = step.after.engine().dialect();
    let brought = new.or_else(|| uncovered(step, &address));
    // Marking a value secret must not show it one last time.
    let is_secret = old.into_iter().chain(new).any(|variable| dialect.is_secret(variable));
    let masked = |variable: Option<&Variable>| {
        let text = variable?.outline()?.text();
        Some(if is_secret && !text.is_empty() { MASK } else { text }.to_owned())
    };
    Difference {
        action: Action::between(old.is_some(), new.is_some()),
        references: brought
            .map(|new| references::added(step, &address, old, new))
            .unwrap_or_default(),
        from: brought.and_then(Variable::outside).map(ToString::to_string),
        was_from: old.and_then(Variable::outside).map(ToString::to_string),
        tier: address.tier(),
        service: address.service,
        key: address.key,
        before: masked(old),
        after: masked(new),
    }
}
