//! The changes that a change set is made of.

mod install;
mod service;
mod set;

pub use install::{Input, Install, Template};
use serde::{Deserialize, Serialize};
pub use service::{AddService, UpdateService};
pub use set::{Place, Set, Written};

use crate::{Declaration, Kind};

/// One change to an environment. In JSON, `do` names it.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(tag = "do", rename_all = "snake_case", deny_unknown_fields)]
#[non_exhaustive]
pub enum Change {
    /// Writes a variable.
    Set(Set),
    /// Writes a variable whose value is kept outside. It is secret.
    SetFrom {
        /// The service, or `None` for the shared tier.
        service: Option<String>,
        /// The key.
        key: String,
        /// The address: `provider:path` or `provider:path#field`.
        from: Written,
        /// [`Place::File`] writes it to the service's file.
        #[serde(default)]
        place: Place,
    },
    /// Removes a variable, and uncovers any of a lower tier.
    Unset {
        /// The service, or `None` for the shared tier.
        service: Option<String>,
        /// The key.
        key: String,
        /// [`Place::File`] removes it from the service's file.
        #[serde(default)]
        place: Place,
    },
    /// Adds a variable that must be given a value. A value that the service sees stays.
    Require {
        /// The service, or `None` for the shared tier.
        service: Option<String>,
        /// The key.
        key: String,
    },
    /// Says what a variable is for and what it must be, in place of what was declared there.
    Declare {
        /// The service, or `None` for every app that inherits.
        service: Option<String>,
        /// The key.
        key: String,
        /// The declaration. An empty one removes it.
        declaration: Declaration,
    },
    /// Adds a service. A database gets its kind's variables.
    AddService(AddService),
    /// Changes a service's settings or, without a service, the environment's host pattern.
    /// Stored host names follow.
    UpdateService(UpdateService),
    /// Renames a service, and rewrites the references and host names that name it. Draws stay.
    RenameService {
        /// Its name now.
        service: String,
        /// Its new name.
        to: String,
    },
    /// Renames a variable with its declaration, and rewrites the references that meant it.
    RenameKey {
        /// The service, or `None` for the shared tier.
        service: Option<String>,
        /// Its key now.
        key: String,
        /// Its new key.
        to: String,
    },
    /// Makes a variable's draws again, and keeps the text around them.
    Rotate {
        /// The service, or `None` for the shared tier.
        service: Option<String>,
        /// The key.
        key: String,
    },
    /// Adds the services of a template.
    Install(Install),
    /// Removes a service and its variables.
    RemoveService {
        /// The service.
        service: String,
    },
}

impl Change {
    /// The services that it names: none for the shared tier, and all of a template's by their new names.
    pub fn services(&self) -> Vec<&str> {
        let names: Vec<&String> = match self {
            Self::Set(Set { service, .. })
            | Self::UpdateService(UpdateService { service, .. })
            | Self::SetFrom { service, .. }
            | Self::Unset { service, .. }
            | Self::Require { service, .. }
            | Self::Declare { service, .. }
            | Self::RenameKey { service, .. }
            | Self::Rotate { service, .. } => service.iter().collect(),
            Self::AddService(AddService { service, .. }) | Self::RemoveService { service } => {
                vec![service]
            }
            Self::RenameService { service, to } => vec![service, to],
            Self::Install(install) => install
                .template
                .services
                .keys()
                .map(|name| install.names.get(name).unwrap_or(name))
                .collect(),
        };
        names.into_iter().map(String::as_str).collect()
    }

    /// The key, if it is a change to one variable.
    pub fn key(&self) -> Option<&str> {
        match self {
            Self::Set(Set { key, .. })
            | Self::SetFrom { key, .. }
            | Self::Unset { key, .. }
            | Self::Require { key, .. }
            | Self::Declare { key, .. }
            | Self::RenameKey { key, .. }
            | Self::Rotate { key, .. } => Some(key),
            Self::AddService(_)
            | Self::UpdateService(_)
            | Self::RenameService { .. }
            | Self::Install(_)
            | Self::RemoveService { .. } => None,
        }
    }

    /// Writes a variable of a service. [`Set`] has more options.
    pub fn set(
        service: impl Into<String>,
        key: impl Into<String>,
        value: impl Into<Written>,
    ) -> Self {
        Set::new(service, key, value).into()
    }

    /// Writes a variable of a service, whose value is kept at an [outside address](crate::OutsideAddress).
    pub fn set_from(
        service: impl Into<String>,
        key: impl Into<String>,
        from: impl Into<Written>,
    ) -> Self {
        let (service, key) = (Some(service.into()), key.into());
        Self::SetFrom { service, key, from: from.into(), place: Place::Variable }
    }

    /// Removes a variable of a service.
    pub fn unset(service: impl Into<String>, key: impl Into<String>) -> Self {
        Self::Unset { service: Some(service.into()), key: key.into(), place: Place::Variable }
    }

    /// Adds a required variable of a service.
    pub fn require(service: impl Into<String>, key: impl Into<String>) -> Self {
        Self::Require { service: Some(service.into()), key: key.into() }
    }

    /// Declares a variable of a service.
    pub fn declare(
        service: impl Into<String>,
        key: impl Into<String>,
        declaration: Declaration,
    ) -> Self {
        Self::Declare { service: Some(service.into()), key: key.into(), declaration }
    }

    /// Adds an app. [`AddService`] has more options.
    pub fn add_service(service: impl Into<String>) -> Self {
        AddService::new(service).into()
    }

    /// Adds a database of a kind such as `postgres`.
    pub fn add_database(service: impl Into<String>, kind: impl Into<String>) -> Self {
        AddService::new(service).kind(Kind::Database(kind.into())).into()
    }

    /// Sets or clears the environment's pattern of host names.
    pub fn host_pattern(pattern: Option<&str>) -> Self {
        UpdateService::default().host(pattern).into()
    }

    /// Renames a service.
    pub fn rename_service(service: impl Into<String>, to: impl Into<String>) -> Self {
        Self::RenameService { service: service.into(), to: to.into() }
    }

    /// Renames a variable of a service.
    pub fn rename_key(
        service: impl Into<String>,
        key: impl Into<String>,
        to: impl Into<String>,
    ) -> Self {
        Self::RenameKey { service: Some(service.into()), key: key.into(), to: to.into() }
    }

    /// Draws a variable of a service again.
    pub fn rotate(service: impl Into<String>, key: impl Into<String>) -> Self {
        Self::Rotate { service: Some(service.into()), key: key.into() }
    }

    /// Removes a service.
    pub fn remove_service(service: impl Into<String>) -> Self {
        Self::RemoveService { service: service.into() }
    }
}
