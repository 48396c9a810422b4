//! Which of several variables with one key a service sees.

use super::overlay::overlay;
use crate::{Address, Environment, Service, Tier, Variable, Variables};

static NONE: Variables = Variables::new();

impl Environment {
    /// The stored variable that `service` sees under `key`, and its tier.
    pub fn variable(&self, service: &str, key: &str) -> Option<(Tier, &Variable)> {
        self.winner(self.service(service)?, key)
    }

    /// Where that variable is stored.
    pub fn address(&self, service: &str, key: &str) -> Option<Address> {
        Address::in_tier(self.variable(service, key)?.0, service, key)
    }

    /// The apps that see a shared variable `key`, or would: nothing of their own hides it.
    pub fn heirs<'a>(&'a self, key: &str) -> impl Iterator<Item = &'a str> {
        self.services().filter(move |(_, service)| service.inherits_key(key)).map(|(name, _)| name)
    }

    /// The stored variables that a service sees, sorted by key.
    #[inline]
    pub fn seen<'a>(
        &'a self,
        service: &'a Service,
    ) -> impl Iterator<Item = (&'a str, &'a Variable)> {
        let [own, file, shared] = self
            .tiers(service)
            .map(|(_, variables)| variables.iter().map(|(key, variable)| (key.as_str(), variable)));
        overlay(own, overlay(file, shared))
    }

    /// The stored variable that a service sees under `key`, and then those that it hides.
    pub fn stack<'a>(
        &'a self,
        service: &'a Service,
        key: &str,
    ) -> impl Iterator<Item = (Tier, &'a Variable)> {
        self.tiers(service)
            .into_iter()
            .filter_map(|(tier, variables)| Some((tier, variables.get(key)?)))
    }

    /// The first of those.
    #[doc(hidden)]
    #[inline(always)]
    pub fn winner<'a>(&'a self, service: &'a Service, key: &str) -> Option<(Tier, &'a Variable)> {
        match service.variables.get(key) {
            Some(own) => Some((Tier::Variables, own)),
            None => self.stack(service, key).next(),
        }
    }

    /// The stored tiers of a service, the winning one first.
    #[inline]
    fn tiers<'a>(&'a self, service: &'a Service) -> [(Tier, &'a Variables); 3] {
        let shared = if service.inherits() { &self.shared } else { &NONE };
        [(Tier::Variables, &service.variables), (Tier::File, &service.file), (Tier::Shared, shared)]
    }
}

impl Service {
    /// Whether it sees a shared variable `key`, or would.
    pub fn inherits_key(&self, key: &str) -> bool {
        self.inherits() && !self.variables.contains_key(key) && !self.file.contains_key(key)
    }
}
