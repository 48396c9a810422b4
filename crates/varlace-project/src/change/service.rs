use serde::{Deserialize, Deserializer, Serialize};

use super::Change;
use crate::Kind;

/// A new service.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(deny_unknown_fields)]
pub struct AddService {
    pub(crate) service: String,
    #[serde(default)]
    pub(crate) kind: Kind,
    pub(crate) port: Option<u16>,
    #[serde(default)]
    pub(crate) domains: Vec<String>,
    pub(crate) branch: Option<String>,
    pub(crate) host: Option<String>,
}

impl AddService {
    /// An app with no settings.
    pub fn new(service: impl Into<String>) -> Self {
        let service = service.into();
        Self { service, kind: Kind::App, port: None, domains: Vec::new(), branch: None, host: None }
    }

    /// Sets what it is.
    #[must_use]
    pub fn kind(self, kind: Kind) -> Self {
        Self { kind, ..self }
    }

    /// Sets the port that it listens on.
    #[must_use]
    pub fn port(self, port: u16) -> Self {
        Self { port: Some(port), ..self }
    }

    /// Adds a public domain. The first is the main one.
    #[must_use]
    pub fn domain(mut self, domain: impl Into<String>) -> Self {
        self.domains.push(domain.into());
        self
    }

    /// Sets the git branch that it is built from.
    #[must_use]
    pub fn branch(self, branch: impl Into<String>) -> Self {
        Self { branch: Some(branch.into()), ..self }
    }

    /// Sets its own pattern of host name.
    #[must_use]
    pub fn host(self, pattern: impl Into<String>) -> Self {
        Self { host: Some(pattern.into()), ..self }
    }
}

impl From<AddService> for Change {
    fn from(add: AddService) -> Self {
        Self::AddService(add)
    }
}

/// New settings of a service. What is not given stays; in JSON, `null` clears a setting.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(default, deny_unknown_fields)]
pub struct UpdateService {
    pub(crate) service: Option<String>,
    #[serde(deserialize_with = "given", skip_serializing_if = "Option::is_none")]
    pub(crate) port: Option<Option<u16>>,
    #[serde(deserialize_with = "given", skip_serializing_if = "Option::is_none")]
    pub(crate) domains: Option<Option<Vec<String>>>,
    #[serde(deserialize_with = "given", skip_serializing_if = "Option::is_none")]
    pub(crate) branch: Option<Option<String>>,
    #[serde(deserialize_with = "given", skip_serializing_if = "Option::is_none")]
    pub(crate) host: Option<Option<String>>,
}

/// Tells a `null` from a field that is absent.
fn given<'de, T: Deserialize<'de>, D: Deserializer<'de>>(
    deserializer: D,
) -> Result<Option<T>, D::Error> {
    T::deserialize(deserializer).map(Some)
}

impl UpdateService {
    /// Changes nothing of `service` yet.
    pub fn new(service: impl Into<String>) -> Self {
        Self { service: Some(service.into()), ..Self::default() }
    }

    /// Sets or clears the port.
    #[must_use]
    pub fn port(self, port: Option<u16>) -> Self {
        Self { port: Some(port), ..self }
    }

    /// Replaces the public domains.
    #[must_use]
    pub fn domains(self, domains: Vec<String>) -> Self {
        Self { domains: Some(Some(domains)), ..self }
    }

    /// Sets or clears the git branch.
    #[must_use]
    pub fn branch(self, branch: Option<&str>) -> Self {
        Self { branch: Some(branch.map(str::to_owned)), ..self }
    }

    /// Sets or clears the pattern of its host name.
    #[must_use]
    pub fn host(self, pattern: Option<&str>) -> Self {
        Self { host: Some(pattern.map(str::to_owned)), ..self }
    }
}

impl From<UpdateService> for Change {
    fn from(update: UpdateService) -> Self {
        Self::UpdateService(update)
    }
}
