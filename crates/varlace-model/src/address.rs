use std::cmp::Ordering;
use std::collections::BTreeMap;
use std::fmt;
use std::hash::{Hash, Hasher};

use serde::{Deserialize, Serialize};

/// Where a service gets a variable from. A later tier wins.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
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

/// Where a variable is stored. Addresses sort by tier, then service, then key.
///
/// A shared variable has one address, and a [`Name`](varlace_ast::Name) in each app that sees it.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(deny_unknown_fields)]
pub struct Address {
    /// The service, or `None` for the shared tier.
    pub service: Option<String>,
    /// The key.
    pub key: String,
    /// Whether it is in the service's file.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    file: bool,
}

impl Address {
    /// A service's own variable, or without a service a shared one.
    pub fn new(service: Option<&str>, key: &str) -> Self {
        Self::from((service.map(str::to_owned), key.to_owned()))
    }

    /// A variable of a service's file.
    pub fn in_file(service: &str, key: &str) -> Self {
        Self { file: true, ..Self::new(Some(service), key) }
    }

    /// Where the variable is that `service` gets from `tier`. An injected one is stored nowhere.
    pub fn in_tier(tier: Tier, service: &str, key: &str) -> Option<Self> {
        match tier {
            Tier::Injected => None,
            Tier::Shared => Some(Self::new(None, key)),
            Tier::File => Some(Self::in_file(service, key)),
            Tier::Variables => Some(Self::new(Some(service), key)),
        }
    }

    /// The service, or `None` for the shared tier.
    pub fn service(&self) -> Option<&str> {
        self.service.as_deref()
    }

    /// Its tier.
    pub fn tier(&self) -> Tier {
        match (&self.service, self.file) {
            (None, _) => Tier::Shared,
            (Some(_), true) => Tier::File,
            (Some(_), false) => Tier::Variables,
        }
    }

    /// The same place, if its service has the other name that `names` gives it.
    #[doc(hidden)]
    #[must_use]
    pub fn renamed(&self, names: &BTreeMap<&str, &str>) -> Self {
        let service = self.service().map(|name| names.get(name).copied().unwrap_or(name));
        Self { file: self.file, ..Self::new(service, &self.key) }
    }

    /// Without a service, `file` means nothing.
    fn identity(&self) -> (Tier, Option<&str>, &str) {
        (self.tier(), self.service(), &self.key)
    }
}

/// From a service and a key, as [`new`](Self::new).
impl From<(Option<String>, String)> for Address {
    fn from((service, key): (Option<String>, String)) -> Self {
        Self { service, key, file: false }
    }
}

impl Ord for Address {
    fn cmp(&self, other: &Self) -> Ordering {
        self.identity().cmp(&other.identity())
    }
}

impl PartialOrd for Address {
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

impl PartialEq for Address {
    fn eq(&self, other: &Self) -> bool {
        self.identity() == other.identity()
    }
}

impl Eq for Address {}

impl Hash for Address {
    fn hash<H: Hasher>(&self, hasher: &mut H) {
        self.identity().hash(hasher);
    }
}

/// `service.KEY`, or `shared KEY`.
impl fmt::Display for Address {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match &self.service {
            Some(service) => write!(f, "{service}.{}", self.key),
            None => write!(f, "shared {}", self.key),
        }
    }
}
