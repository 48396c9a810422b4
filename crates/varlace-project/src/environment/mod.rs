//! The unit of work: one environment of one project.

mod overlay;
mod service;
mod services;
mod tiers;
mod variable;

use std::collections::BTreeMap;
use std::sync::Arc;

use itertools::{EitherOrBoth, Itertools};
pub(crate) use overlay::by_bytes;
use serde::{Deserialize, Serialize};
pub use service::{Kind, Service};
use services::Services;
pub(crate) use tiers::Owner;
pub use tiers::Tier;
pub use variable::Variable;

/// Variables by key.
pub type Variables = BTreeMap<String, Variable>;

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
    /// The variables that every app inherits.
    pub shared: Variables,
    #[cfg_attr(feature = "schema", schemars(with = "BTreeMap<String, Service>"))]
    services: Services,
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
        Self { project, name, host: None, shared: Variables::new(), services: Services::default() }
    }

    /// The services, sorted by name.
    pub fn services(&self) -> impl Iterator<Item = (&str, &Service)> {
        self.services.iter().map(|(name, service)| (name, &**service))
    }

    /// One service.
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

    /// The services that `other` does not share with this environment: a change set copies only
    /// those that it touches.
    pub(crate) fn touched<'a>(&'a self, other: &'a Self) -> impl Iterator<Item = &'a str> {
        self.services.iter().merge_join_by(other.services.iter(), |a, b| a.0.cmp(b.0)).filter_map(
            |pair| match pair {
                EitherOrBoth::Both((_, a), (_, b)) if Arc::ptr_eq(a, b) => None,
                pair => Some(pair.reduce(|first, _| first).0),
            },
        )
    }

    /// A service, with a name that lives as long as the environment.
    #[inline]
    pub(crate) fn entry(&self, name: &str) -> Option<(&str, &Service)> {
        self.services.get(name)
    }
}
