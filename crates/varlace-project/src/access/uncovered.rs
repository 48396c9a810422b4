//! The values of lower tiers that a change set lets a service see.

use super::end_state::forbidden_in_value;
use super::{Forbidden, Sight};
use crate::problem::List;
use crate::scope::Scope;
use crate::{Address, Edits, Tier};

/// Judges each value of a file or of the shared tier that a service sees now, and did not before.
pub(super) fn refuse_uncovered(
    sight: &Sight<'_>,
    before: Scope<'_>,
    edits: &Edits,
    is_written: &dyn Fn(&Address) -> bool,
    refusals: &mut List,
) {
    let (before, after) = (before.environment, sight.scope.environment);
    let former = edits.former_services(before);
    for (name, service) in edits.services().into_iter().filter_map(|name| after.entry(name)) {
        let old = former(name);
        for (key, _) in after.seen(service) {
            let Some((tier, variable)) = after.winner(service, key) else { continue };
            if old.and_then(|old| before.winner(old, key)).is_some_and(|(was, _)| was == tier) {
                continue;
            }
            let placed =
                |fault: Forbidden| fault.problem().in_variable(&Address::new(Some(name), key));
            match tier {
                // A new shared variable was judged as it was written or renamed.
                Tier::Shared if !before.shared.contains_key(key) || sight.reads_shared(key) => {}
                Tier::Shared if old.is_some_and(|old| old.inherits()) => {
                    refusals.push(placed(Forbidden::UncoversShared));
                }
                Tier::Shared => {
                    let refusal = Forbidden::Inherits { service: name.into() }.problem();
                    refusals.merge(refusal.in_service(name), None);
                }
                Tier::File if !is_written(&Address::in_file(name, key)) => {
                    let faults = forbidden_in_value(sight, Some(name), variable);
                    if !sight.reads(name, key) || !faults.is_empty() {
                        refusals.push(placed(Forbidden::UncoversFile));
                    }
                }
                _ => {}
            }
        }
    }
}
