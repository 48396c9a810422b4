//! Where a variable is kept, and which of several with one key a service sees.

use serde::{Deserialize, Serialize};

use super::overlay::overlay;
use super::{Environment, Kind, Service, Variable, Variables};

/// Where a service gets a variable from. A later tier wins.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(rename_all = "snake_case")]
pub enum Tier {
    /// The platform.
    Injected,
    /// The environment's shared variables.
    Shared,
    /// The service's file.
    File,
    /// The service's own variables.
    Variables,
}

/// One map of stored variables.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) enum Owner {
    Shared,
    File(String),
    Service(String),
}

impl Owner {
    /// The map in which `service` finds what it sees at `tier`.
    pub(crate) fn of(service: &str, tier: Tier) -> Option<Self> {
        match tier {
            Tier::Injected => None,
            Tier::Shared => Some(Self::Shared),
            Tier::File => Some(Self::File(service.to_owned())),
            Tier::Variables => Some(Self::Service(service.to_owned())),
        }
    }

    pub(crate) fn service(&self) -> Option<&str> {
        match self {
            Self::Shared => None,
            Self::File(service) | Self::Service(service) => Some(service),
        }
    }

    pub(crate) fn tier(&self) -> Tier {
        match self {
            Self::Shared => Tier::Shared,
            Self::File(_) => Tier::File,
            Self::Service(_) => Tier::Variables,
        }
    }
}

static NONE: Variables = Variables::new();

impl Environment {
    /// The stored variable that `service` sees under `key`, and its tier.
    pub fn variable(&self, service: &str, key: &str) -> Option<(Tier, &Variable)> {
        self.winner(self.service(service)?, key)
    }

    /// The stored tiers of a service, the winning one first.
    fn tiers<'a>(&'a self, service: &'a Service) -> [(Tier, &'a Variables); 3] {
        let shared = if service.kind == Kind::App { &self.shared } else { &NONE };
        [(Tier::Variables, &service.variables), (Tier::File, &service.file), (Tier::Shared, shared)]
    }

    /// The stored variable that a service sees under `key`.
    #[inline(always)]
    pub(crate) fn winner<'a>(
        &'a self,
        service: &'a Service,
        key: &str,
    ) -> Option<(Tier, &'a Variable)> {
        match get(&service.variables, key) {
            Some(own) => Some((Tier::Variables, own)),
            None => self.stack(service, key).next(),
        }
    }

    /// The same, and then those that it shadows.
    pub(crate) fn stack<'a>(
        &'a self,
        service: &'a Service,
        key: &str,
    ) -> impl Iterator<Item = (Tier, &'a Variable)> {
        self.tiers(service)
            .into_iter()
            .filter_map(|(tier, variables)| Some((tier, get(variables, key)?)))
    }

    /// The stored variables that a service sees, sorted by key.
    #[inline]
    pub(crate) fn seen<'a>(
        &'a self,
        service: &'a Service,
    ) -> impl Iterator<Item = (&'a str, &'a Variable)> {
        let [own, file, shared] = self
            .tiers(service)
            .map(|(_, variables)| variables.iter().map(|(key, variable)| (key.as_str(), variable)));
        overlay(own, overlay(file, shared))
    }

    /// The apps that see a shared variable `key`, or would: nothing of their own hides it.
    pub(crate) fn heirs<'a>(&'a self, key: &str) -> impl Iterator<Item = &'a str> {
        let inherits = |service: &Service| {
            service.kind == Kind::App
                && !service.variables.contains_key(key)
                && !service.file.contains_key(key)
        };
        self.services().filter(move |(_, service)| inherits(service)).map(|(name, _)| name)
    }

    pub(crate) fn map(&self, owner: &Owner) -> Option<&Variables> {
        match owner {
            Owner::Shared => Some(&self.shared),
            Owner::File(service) => Some(&self.service(service)?.file),
            Owner::Service(service) => Some(&self.service(service)?.variables),
        }
    }

    pub(crate) fn map_mut(&mut self, owner: &Owner) -> Option<&mut Variables> {
        match owner {
            Owner::Shared => Some(&mut self.shared),
            Owner::File(service) => Some(&mut self.service_mut(service)?.file),
            Owner::Service(service) => Some(&mut self.service_mut(service)?.variables),
        }
    }

    /// Every map of stored variables.
    pub(crate) fn maps(&self) -> impl Iterator<Item = (Owner, &Variables)> {
        let services = self.services().flat_map(|(name, service)| {
            [
                (Owner::File(name.to_owned()), &service.file),
                (Owner::Service(name.to_owned()), &service.variables),
            ]
        });
        [(Owner::Shared, &self.shared)].into_iter().chain(services)
    }
}

/// Among a few keys, those of another length are passed over unread.
#[inline]
fn get<'a>(variables: &'a Variables, key: &str) -> Option<&'a Variable> {
    match variables.len() {
        0..=8 => variables.iter().find(|(known, _)| *known == key).map(|(_, variable)| variable),
        _ => variables.get(key),
    }
}
