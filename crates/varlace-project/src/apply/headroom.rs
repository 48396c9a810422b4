//! Spares a change set from trying the whole release of each service that it reaches.
//!
//! Only the total limit depends on variables that a change cannot affect, and most services are
//! far below it. An upper bound shows that for many services at once.

use foldhash::{HashMap, HashSet};
use varlace_resolve::Source;

use crate::references::{Keys, Referrers};
use crate::scope::Scope;

/// The services whose `keys` all resolve, and that are surely within the total limit.
pub(super) fn surely_fine<'a>(
    scope: Scope<'a>,
    referrers: &Referrers<'a>,
    keys: &Keys<'a>,
) -> HashSet<&'a str> {
    let own_bytes = |name: &'a str| {
        let injected = scope.rehearsing(name).all_injected(name).map(|(_, text)| text.len()).sum();
        Some((name, referrers.own_bytes.get(name)?.saturating_add(injected)))
    };
    let mut bounds: HashMap<&str, usize> = keys.keys().copied().filter_map(own_bytes).collect();

    // One resolver for all: its size then covers whatever any of them reaches through references.
    let mut resolver = scope.resolver();
    for ((service, key), users) in referrers.targets() {
        let mut size = None;
        for (user, _) in users {
            if let Some(bound) = bounds.get_mut(user) {
                let measure =
                    || resolver.variable(service, key).map_or(usize::MAX, |it| it.expose().len());
                *bound = bound.saturating_add(*size.get_or_insert_with(measure));
            }
        }
    }
    let room = scope.dialect.policy.limits.total.saturating_sub(resolver.size());
    let mut resolves = |name: &'a str| {
        keys.get(name)
            .into_iter()
            .flatten()
            .all(|key| scope.get(name, key).is_err() || resolver.variable(name, key).is_ok())
    };
    let fine = bounds
        .into_iter()
        .filter(|&(name, bound)| bound < room && resolves(name))
        .map(|(name, _)| name)
        .collect();
    // What stood in for a commit or a required variable may be smaller than the real thing.
    if resolver.has_substituted() { HashSet::default() } else { fine }
}
