//! Which services run with an outside value.

use std::collections::BTreeSet;

use crate::index::{Named, Readers};
use crate::{OutsideAddress, Snapshot};

/// The deployed services that reach the value at `changed`, or any of its fields, in waves.
pub(crate) fn redeploy_for(snapshot: &Snapshot, changed: &OutsideAddress) -> Vec<Vec<String>> {
    let environment = snapshot.environment();
    let is_changed = |address: &OutsideAddress| {
        let is_same_secret =
            (address.provider(), address.path()) == (changed.provider(), changed.path());
        let both_fields = address.field().zip(changed.field());
        is_same_secret && both_fields.is_none_or(|(first, second)| first == second)
    };
    let mut queue: Vec<Named<'_>> = Vec::new();
    for (name, service) in environment.services() {
        for (key, variable) in environment.seen(service) {
            if variable.outside().is_some_and(is_changed) {
                queue.push((name, key));
            }
        }
    }
    let mut readers = Readers::new(environment, snapshot.index());
    let mut reached: BTreeSet<Named<'_>> = BTreeSet::new();
    while let Some(variable) = queue.pop() {
        if reached.insert(variable) {
            queue.extend(readers.of_variable(variable));
        }
    }
    let mut services: BTreeSet<&str> = reached.into_iter().map(|(service, _)| service).collect();
    services.retain(|name| environment.service(name).is_some_and(|service| service.is_deployed()));
    snapshot.order().waves(services.into_iter())
}
