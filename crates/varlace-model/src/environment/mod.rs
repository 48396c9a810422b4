//! The unit of work: one environment of one project.

mod addresses;
mod declarations;
mod overlay;
mod service_map;
mod tiers;

use serde::{Deserialize, Serialize};

use self::service_map::ServiceMap;
use crate::{Declarations, Service, Variables};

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
    /// What is declared for every app that inherits.
    #[serde(skip_serializing_if = "Declarations::is_empty")]
    pub declarations: Declarations,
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
    /// What is declared for every app that inherits.
    #[serde(default, skip_serializing_if = "Declarations::is_empty")]
    pub declarations: Declarations,
}

impl Heading {
    /// The names of the fields in which `other` differs.
    pub fn differences(&self, other: &Self) -> Vec<&'static str> {
        let Self { project, name, host, declarations } = self;
        let all = [
            ("project", *project != other.project),
            ("name", *name != other.name),
            ("host", *host != other.host),
            ("declarations", *declarations != other.declarations),
        ];
        all.into_iter().filter(|&(_, differs)| differs).map(|(name, _)| name).collect()
    }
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
            declarations: Declarations::new(),
            services: ServiceMap::default(),
        }
    }

    /// A copy of its names, its host pattern and its shared declarations.
    pub fn heading(&self) -> Heading {
        let (project, name, host) = (self.project.clone(), self.name.clone(), self.host.clone());
        Heading { project, name, host, declarations: self.declarations.clone() }
    }

    /// Replaces those, with no check.
    pub fn set_heading(&mut self, heading: Heading) {
        let Heading { project, name, host, declarations } = heading;
        (self.project, self.name, self.host, self.declarations) =
            (project, name, host, declarations);
    }

    /// Whether `other` has the same.
    #[doc(hidden)]
    pub fn has_heading_of(&self, other: &Self) -> bool {
        (&self.project, &self.name, &self.host, &self.declarations)
            == (&other.project, &other.name, &other.host, &other.declarations)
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
