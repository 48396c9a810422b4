use std::collections::BTreeMap;

use serde::{Deserialize, Deserializer, Serialize};

use super::Change;
use crate::{Kind, Settings};

/// A new service.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(deny_unknown_fields)]
#[non_exhaustive]
pub struct AddService {
    /// Its name.
    pub service: String,
    /// Its settings.
    #[serde(flatten)]
    pub settings: Settings,
}

impl AddService {
    /// An app with no settings.
    pub fn new(service: impl Into<String>) -> Self {
        Self::with_settings(service, Settings::default())
    }

    /// A service with these settings.
    pub fn with_settings(service: impl Into<String>, settings: Settings) -> Self {
        Self { service: service.into(), settings }
    }

    /// Sets what it is.
    #[must_use]
    pub fn kind(mut self, kind: Kind) -> Self {
        self.settings.kind = kind;
        self
    }

    /// Sets the port that it listens on.
    #[must_use]
    pub fn port(mut self, port: u16) -> Self {
        self.settings.port = Some(port);
        self
    }

    /// Adds a public domain. The first is the main one.
    #[must_use]
    pub fn domain(mut self, domain: impl Into<String>) -> Self {
        self.settings.domains.push(domain.into());
        self
    }

    /// Sets the git branch that it is built from.
    #[must_use]
    pub fn branch(mut self, branch: impl Into<String>) -> Self {
        self.settings.branch = Some(branch.into());
        self
    }

    /// Sets its own pattern of host name.
    #[must_use]
    pub fn host(mut self, pattern: impl Into<String>) -> Self {
        self.settings.host = Some(pattern.into());
        self
    }

    /// Says whether it gets the shared tier, if it is an app.
    #[must_use]
    pub fn inherit(mut self, inherit: bool) -> Self {
        self.settings.inherit = inherit;
        self
    }

    /// Gives it a value of the platform's, which is injected.
    #[must_use]
    pub fn inject(mut self, key: impl Into<String>, text: impl Into<String>) -> Self {
        self.settings.injected.insert(key.into(), text.into());
        self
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
#[non_exhaustive]
pub struct UpdateService {
    /// The service, or `None` for the environment, which has only a `host`.
    pub service: Option<String>,
    /// Its new port, or none.
    #[serde(deserialize_with = "given", skip_serializing_if = "Option::is_none")]
    pub port: Option<Option<u16>>,
    /// Its new domains, or none.
    #[serde(deserialize_with = "given", skip_serializing_if = "Option::is_none")]
    pub domains: Option<Option<Vec<String>>>,
    /// Its new git branch, or none.
    #[serde(deserialize_with = "given", skip_serializing_if = "Option::is_none")]
    pub branch: Option<Option<String>>,
    /// Its new pattern of host name, or none.
    #[serde(deserialize_with = "given", skip_serializing_if = "Option::is_none")]
    pub host: Option<Option<String>>,
    /// Whether it gets the shared tier from now on.
    #[serde(deserialize_with = "given", skip_serializing_if = "Option::is_none")]
    #[cfg_attr(feature = "schema", schemars(with = "bool"))]
    pub inherit: Option<bool>,
    /// By key, a new value of the platform's, or none. The other keys stay.
    #[serde(skip_serializing_if = "BTreeMap::is_empty")]
    pub injected: BTreeMap<String, Option<String>>,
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

    /// Says whether it gets the shared tier, if it is an app.
    #[must_use]
    pub fn inherit(self, inherit: bool) -> Self {
        Self { inherit: Some(inherit), ..self }
    }

    /// Sets or clears one value of the platform's.
    #[must_use]
    pub fn inject(mut self, key: impl Into<String>, text: Option<&str>) -> Self {
        self.injected.insert(key.into(), text.map(str::to_owned));
        self
    }

    /// The settings that it makes of `old`.
    pub fn applied_to(self, old: Settings) -> Settings {
        let mut injected = old.injected;
        for (key, text) in self.injected {
            match text {
                Some(text) => injected.insert(key, text),
                None => injected.remove(&key),
            };
        }
        Settings {
            kind: old.kind,
            port: self.port.unwrap_or(old.port),
            domains: self.domains.map_or(old.domains, Option::unwrap_or_default),
            branch: self.branch.unwrap_or(old.branch),
            host: self.host.unwrap_or(old.host),
            inherit: self.inherit.unwrap_or(old.inherit),
            injected,
            declarations: old.declarations,
        }
    }
}

impl From<UpdateService> for Change {
    fn from(update: UpdateService) -> Self {
        Self::UpdateService(update)
    }
}
