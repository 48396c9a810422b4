//! An environment's variables by where they are stored, whatever may hide them.

use crate::{Address, Environment, Service, Tier, Variable, Variables};

impl Environment {
    /// The variable at `address`.
    pub fn stored(&self, address: &Address) -> Option<&Variable> {
        let variables = match address.service() {
            None => &self.shared,
            Some(service) => self.service(service)?.tier(address.tier()),
        };
        variables.get(&address.key)
    }

    /// Every stored variable: the shared ones, then those of each service.
    pub fn all_stored(&self) -> impl Iterator<Item = (Address, &Variable)> {
        let shared = self.shared.iter().map(|(key, variable)| (Address::new(None, key), variable));
        shared.chain(self.services().flat_map(|(name, service)| service.all_stored(name)))
    }

    /// Stores a variable with no check, and says whether its service exists. A change set is the checked way.
    pub fn put(&mut self, address: &Address, variable: Variable) -> bool {
        self.tier_mut(address)
            .map(|variables| variables.insert(address.key.clone(), variable))
            .is_some()
    }

    /// Takes a variable out with no check.
    pub fn take(&mut self, address: &Address) -> Option<Variable> {
        self.tier_mut(address)?.remove(&address.key)
    }

    fn tier_mut(&mut self, address: &Address) -> Option<&mut Variables> {
        Some(match (address.service(), address.tier()) {
            (None, _) => &mut self.shared,
            (Some(service), Tier::File) => &mut self.service_mut(service)?.file,
            (Some(service), _) => &mut self.service_mut(service)?.variables,
        })
    }
}

impl Service {
    /// The variables of its file, or else its own.
    pub(crate) fn tier(&self, tier: Tier) -> &Variables {
        if tier == Tier::File { &self.file } else { &self.variables }
    }

    /// The variables of its file and then its own, for a service of this `name`.
    pub fn all_stored<'a>(
        &'a self,
        name: &'a str,
    ) -> impl Iterator<Item = (Address, &'a Variable)> {
        let file =
            self.file.iter().map(move |(key, variable)| (Address::in_file(name, key), variable));
        let own = self
            .variables
            .iter()
            .map(move |(key, variable)| (Address::new(Some(name), key), variable));
        file.chain(own)
    }
}
