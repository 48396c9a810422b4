//! `{ required = true }` hides each value that is less specific, and a more specific one satisfies it.
//! `{ optional = true }` does the same to those of earlier layers.

use std::collections::{BTreeMap, BTreeSet};

use super::Layered;
use super::written::WrittenValue;
use crate::Address;

impl Layered {
    /// Sets aside the service's values that are hidden, and its requirements that are satisfied.
    pub(super) fn honour_required(&mut self, service: &str, inherits_shared: bool) {
        let own: BTreeSet<Address> = of_service(&self.values, service)
            .chain(of_service(&self.file_values, service))
            .filter(|address| self.required_keys.contains(&address.key))
            .cloned()
            .collect();
        for address in own {
            let shared = Address::new(None, &address.key);
            let inherited = self.written(&shared).filter(|_| inherits_shared);
            let requirements =
                self.written(&address).chain(inherited).filter_map(WrittenValue::hides_up_to);
            let Some(required) = requirements.max() else { continue };

            let satisfies = |value: &WrittenValue| !value.awaits_a_value() && value.rank > required;
            let is_satisfied = self.values.get(&address).is_some_and(satisfies)
                || self.file_values.get(&address).is_some_and(satisfies)
                || inherits_shared && self.values.get(&shared).is_some_and(satisfies);
            let counts = |value: &WrittenValue| match value.awaits_a_value() {
                false => value.rank > required,
                true => !is_satisfied,
            };
            for tier in [&mut self.values, &mut self.file_values] {
                if tier.get(&address).is_some_and(|value| !counts(value)) {
                    self.overridden
                        .entry(address.clone())
                        .or_default()
                        .extend(tier.remove(&address));
                }
            }
        }
    }

    /// The variables that have no value until one is `set`.
    pub(crate) fn required(&self) -> impl Iterator<Item = &Address> {
        let all = self.values.iter().chain(&self.file_values);
        all.filter(|(_, value)| value.awaits_a_value()).map(|(address, _)| address)
    }
}

fn of_service<'a>(
    values: &'a BTreeMap<Address, WrittenValue>,
    service: &'a str,
) -> impl Iterator<Item = &'a Address> {
    let from_here = values.range(Address::new(Some(service), "")..).map(|(address, _)| address);
    from_here.take_while(move |address| address.service.as_deref() == Some(service))
}
