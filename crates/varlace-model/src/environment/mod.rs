//! The unit of work: one environment of one project.

mod addresses;
mod overlay;
mod service_map;
mod tiers;

use serde::{Deserialize, Serialize};

use self::service_map::ServiceMap;
use crate::{Service, Variables};

/// The services of one environment, and their variables.
///
/// Serialised, it holds its secrets in the clear. A clone shares the services that neither side
/// changes, so it is cheap.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(default, deny_unknown_fields)]
pub struct Environment {
    /// The project's name.
    pub project: String,
    /// The environment's name.
    pub name: String,
    /// The pattern of host names, with `{slug}` and `{environment}`. The dialect has a default.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub host: Option<String>,
    /// The variables that apps inherit.
    pub shared: Variables,
    #[cfg_attr(feature = "schema", schemars(with = "std::collections::BTreeMap<String, Service>"))]
    services: ServiceMap,
}

/// All that an environment has beside its services and variables.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(deny_unknown_fields)]
#[non_exhaustive]
pub struct Heading {
    /// The project's name.
    pub project: String,
    /// The environment's name.
    pub name: String,
    /// Its pattern of host names.
    pub host: Option<String>,
}

impl Default for Environment {
    fn default() -> Self {
        Self::new("project", "production")
    }
}

impl Environment {
    /// An environment with no services.
    pub fn new(project: impl Into<String>, name: impl Into<String>) -> Self {
        let (project, name) = (project.into(), name.into());
        Self {
            project,
            name,
            host: None,
            shared: Variables::new(),
            services: ServiceMap::default(),
        }
    }

    /// A copy of its names and its host pattern.
    pub fn heading(&self) -> Heading {
        Heading { project: self.project.clone(), name: self.name.clone(), host: self.host.clone() }
    }

    /// The services, sorted by name.
    pub fn services(&self) -> impl Iterator<Item = (&str, &Service)> {
        self.services.iter()
    }

    /// One service.
    #[inline]
    pub fn service(&self, name: &str) -> Option<&Service> {
        self.entry(name).map(|(_, service)| service)
    }

    /// One service, to edit with no check. A change set is the checked way.
    pub fn service_mut(&mut self, name: &str) -> Option<&mut Service> {
        self.services.get_mut(name)
    }

    /// Adds or replaces a service with no check, as when loading it from the host's own tables.
    pub fn insert_service(&mut self, name: impl Into<String>, service: Service) {
        self.services.insert(&name.into(), service);
    }

    /// Takes a service out with no check.
    pub fn remove_service(&mut self, name: &str) -> Option<Service> {
        self.services.remove(name)
    }

    /// A service, with a name that lives as long as the environment.
    #[doc(hidden)]
    #[inline(always)]
    pub fn entry(&self, name: &str) -> Option<(&str, &Service)> {
        self.services.get(name)
    }
}
