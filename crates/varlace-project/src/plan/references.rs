//! The references that one change adds, for a reviewer who cannot see a secret value's text.

use std::collections::BTreeSet;
use std::fmt;

use serde::{Deserialize, Serialize};
use varlace_ast::MASK;
use varlace_resolve::Source;

use super::Step;
use crate::index::{Holder, references};
use crate::{Address, Dialect, Secrecy, Variable};

/// What a reference names.
///
/// In a secret value, a name that does not exist may be part of the secret, and is `***`.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[non_exhaustive]
pub struct Referenced {
    /// The service. A shared value's `${{ KEY }}` has none: it means each app that sees the value.
    pub service: Option<String>,
    /// The key.
    pub key: String,
}

/// `service.KEY`, or `KEY`.
impl fmt::Display for Referenced {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match &self.service {
            Some(service) => write!(f, "{service}.{}", self.key),
            None => f.write_str(&self.key),
        }
    }
}

type Target<'a> = (Option<&'a str>, &'a str);

/// What `new` references at `address` and `old` did not, sorted. To follow a rename adds nothing.
pub(super) fn added(
    step: Step<'_>,
    address: &Address,
    old: Option<&Variable>,
    new: &Variable,
) -> Vec<Referenced> {
    let scope = step.after.scope();
    let mut added = Vec::new();
    let former_owner = address.service().map(|service| step.renames.former_service(service));
    let known = old.map(|old| BTreeSet::from_iter(targets(scope.dialect, former_owner, old)));
    for (service, key) in targets(scope.dialect, address.service(), new) {
        if known.as_ref().is_some_and(|known| is_among(step, known, (service, key))) {
            continue;
        }
        let is_typed_secret = scope.dialect.secrecy(new) == Secrecy::Typed;
        let (service, key) = if is_typed_secret && !scope.is_real(address, service, key) {
            let real = |name: &str| scope.environment.entry(name).map_or(MASK, |(name, _)| name);
            (service.map(real), MASK)
        } else {
            (service, key)
        };
        added.push(Referenced { service: service.map(str::to_owned), key: key.to_owned() });
    }
    added.sort_unstable();
    added.dedup();
    added
}

/// Whether a target is one that was `known` before the renames, and no other of the same name.
fn is_among(step: Step<'_>, known: &BTreeSet<Target<'_>>, (service, key): Target<'_>) -> bool {
    let Some(service) = service else { return known.contains(&(None, key)) };
    let (former_service, former_key) = step.renames.former((service, key));
    let is_namesake =
        || step.renames.is_given_up((service, key)) && step.after.scope().get(service, key).is_ok();
    known.contains(&(Some(former_service), former_key)) && !is_namesake()
}

/// The variables that name what a rename has given or taken. With the same text, one may mean another variable.
pub(super) fn may_be_redirected(step: Step<'_>) -> BTreeSet<Address> {
    let index = step.after.index();
    let mut holders = Vec::from_iter(step.renames.services().flat_map(|name| index.users_of(name)));
    for (service, key) in step.renames.keys() {
        holders.extend(index.users_of_key(Some(service), key));
    }
    holders.into_iter().map(Holder::address).collect()
}

/// The references of the shared values that the app `name` has come to inherit.
pub(super) fn inherited(step: Step<'_>, name: &str) -> Vec<Referenced> {
    let environment = step.after.environment();
    let before = step.before.environment().service(step.renames.former_service(name));
    let app = environment.service(name).filter(|_| !before.is_some_and(|old| old.inherits()));
    let mut all = BTreeSet::new();
    for (key, variable) in &environment.shared {
        if app.is_some_and(|app| app.inherits_key(key)) {
            all.extend(added(step, &Address::new(Some(name), key), None, variable));
        }
    }
    all.into_iter().collect()
}

fn targets<'a>(
    dialect: &Dialect,
    owner: Option<&'a str>,
    variable: &'a Variable,
) -> impl Iterator<Item = Target<'a>> {
    let stored = variable.outline().filter(|stored| stored.has_opener());
    references(&dialect.syntax, stored.map_or("", |stored| stored.text())).map(
        move |(_, reference)| {
            (reference.service.map(|name| name.text).or(owner), reference.key.text)
        },
    )
}
