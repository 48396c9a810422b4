use smol_str::SmolStr;

use crate::{Address, Environment, Tier};

/// The address of a variable that holds a reference. Short names are inline, so most allocate nothing.
#[derive(Clone, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Holder {
    /// It is empty in the shared tier.
    service: SmolStr,
    tier: Tier,
    key: SmolStr,
}

impl Holder {
    #[inline]
    pub(super) fn new(service: SmolStr, tier: Tier, key: &str) -> Self {
        Self { service, tier, key: key.into() }
    }

    /// Its service, unless it is shared.
    pub(crate) fn service(&self) -> Option<&str> {
        (self.tier != Tier::Shared).then_some(&self.service)
    }

    pub(crate) fn key(&self) -> &str {
        &self.key
    }

    pub(crate) fn address(&self) -> Address {
        match self.tier {
            Tier::File => Address::in_file(&self.service, &self.key),
            _ => Address::new(self.service(), &self.key),
        }
    }

    /// Whether it is of a file, and the service's own variable hides it.
    #[inline]
    pub(super) fn is_hidden(&self, environment: &Environment) -> bool {
        let has_own = || {
            environment
                .service(&self.service)
                .is_some_and(|service| service.variables.contains_key(self.key()))
        };
        self.tier == Tier::File && has_own()
    }
}

impl From<&Address> for Holder {
    fn from(address: &Address) -> Self {
        Self::new(address.service().unwrap_or_default().into(), address.tier(), &address.key)
    }
}
