//! The values of lower tiers that a change set lets a service see.

use super::end_state::forbidden_in_value;
use super::{Forbidden, Sight};
use crate::problem::List;
use crate::scope::Scope;
use crate::{Address, Edits, Service, Tier};

/// Judges each value of a file or of the shared tier that a service sees now, and did not before.
pub(super) fn refuse_uncovered(
    sight: &Sight<'_>,
    before: Scope<'_>,
    edits: &Edits,
    is_written: &dyn Fn(&Address) -> bool,
    refusals: &mut List,
) {
    let (after, formers) = (sight.scope.environment, edits.former_names());
    for (name, service) in edits.services().into_iter().filter_map(|name| after.entry(name)) {
        let former = formers.get(name).unwrap_or(&name);
        let old = before.environment.service(former).filter(|_| !edits.added.contains_key(name));
        let is_new_heir = !old.is_some_and(|old| old.inherits());
        for (key, variable) in after.seen(service) {
            let tier_in = |scope: Scope<'_>, service: &Service| {
                scope.environment.winner(service, key).map(|(tier, _)| tier)
            };
            let tier = tier_in(sight.scope, service);
            let is_forbidden = match tier {
                _ if tier == old.and_then(|old| tier_in(before, old)) => false,
                // A new shared variable was judged as it was written or renamed.
                Some(Tier::Shared) => {
                    before.environment.shared.contains_key(key) && !sight.reads_shared(key)
                }
                Some(Tier::File) if !is_written(&Address::in_file(name, key)) => {
                    !sight.reads(name, key)
                        || !forbidden_in_value(sight, Some(name), variable).is_empty()
                }
                _ => false,
            };
            if is_forbidden && is_new_heir && tier == Some(Tier::Shared) {
                let refusal = Forbidden::Inherits { service: name.into() }.problem();
                refusals.merge(refusal.in_service(name), None);
            } else if is_forbidden {
                let address = Address::new(Some(name), key);
                let refusal = match tier {
                    Some(Tier::Shared) => Forbidden::UncoversShared,
                    _ => Forbidden::UncoversFile,
                };
                refusals.push(refusal.problem().in_variable(&address));
            }
        }
    }
}
