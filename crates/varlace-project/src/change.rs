//! The changes that a change set is made of.

use std::fmt;

use serde::{Deserialize, Serialize};

use crate::Kind;

/// One change to an environment. In JSON, `do` names it.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(tag = "do", rename_all = "snake_case", deny_unknown_fields)]
#[non_exhaustive]
pub enum Change {
    /// Writes a variable.
    Set(Set),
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
    /// Declares a variable that must be given a value. A value that the service sees stays.
    Require {
        /// The service, or `None` for the shared tier.
        service: Option<String>,
        /// The key.
        key: String,
    },
    /// Adds a service. A database gets its kind's variables.
    AddService(AddService),
    /// Removes a service and its variables.
    RemoveService {
        /// The service.
        service: String,
    },
}

impl Change {
    /// Writes a variable of a service. [`Set`] has more options.
    pub fn set(
        service: impl Into<String>,
        key: impl Into<String>,
        value: impl Into<Written>,
    ) -> Self {
        Set::new(service, key, value).into()
    }

    /// Removes a variable of a service.
    pub fn unset(service: impl Into<String>, key: impl Into<String>) -> Self {
        Self::Unset { service: Some(service.into()), key: key.into(), place: Place::Variable }
    }

    /// Declares a required variable of a service.
    pub fn require(service: impl Into<String>, key: impl Into<String>) -> Self {
        Self::Require { service: Some(service.into()), key: key.into() }
    }

    /// Adds an app. [`AddService`] has more options.
    pub fn add_service(service: impl Into<String>) -> Self {
        AddService::new(service).into()
    }

    /// Adds a database of a kind such as `postgres`.
    pub fn add_database(service: impl Into<String>, kind: impl Into<String>) -> Self {
        AddService::new(service).kind(Kind::Database(kind.into())).into()
    }

    /// Removes a service.
    pub fn remove_service(service: impl Into<String>) -> Self {
        Self::RemoveService { service: service.into() }
    }
}

/// A value as somebody typed it. `Debug` prints none of its text.
#[derive(Clone, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(transparent)]
pub struct Written(String);

impl Written {
    /// The text.
    pub fn expose(&self) -> &str {
        &self.0
    }
}

impl From<String> for Written {
    fn from(text: String) -> Self {
        Self(text)
    }
}

impl From<&str> for Written {
    fn from(text: &str) -> Self {
        Self(text.to_owned())
    }
}

impl fmt::Debug for Written {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("Written")
    }
}

/// Where a value was written.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Place {
    /// In a console or through an API. Every call draws afresh.
    #[default]
    Variable,
    /// In a config that is applied again and again. A call that is still there keeps its draw.
    Config,
    /// In the service's own file, a lower tier where no call is evaluated.
    File,
}

/// A write of one variable.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Set {
    pub(crate) service: Option<String>,
    pub(crate) key: String,
    pub(crate) value: Written,
    pub(crate) secret: Option<bool>,
    #[serde(default)]
    pub(crate) literal: bool,
    #[serde(default)]
    pub(crate) place: Place,
}

impl Set {
    /// Writes a variable of a service.
    pub fn new(
        service: impl Into<String>,
        key: impl Into<String>,
        value: impl Into<Written>,
    ) -> Self {
        Self { service: Some(service.into()), ..Self::shared(key, value) }
    }

    /// Writes a variable of the shared tier.
    pub fn shared(key: impl Into<String>, value: impl Into<Written>) -> Self {
        let (key, value) = (key.into(), value.into());
        Self { service: None, key, value, secret: None, literal: false, place: Place::Variable }
    }

    /// Says whether the value is secret. By default it is if the one that it replaces was.
    #[must_use]
    pub fn secret(self, secret: bool) -> Self {
        Self { secret: Some(secret), ..self }
    }

    /// Stores the value as text, whatever it holds.
    #[must_use]
    pub fn literal(self) -> Self {
        Self { literal: true, ..self }
    }

    /// Says where the value was written.
    #[must_use]
    pub fn place(self, place: Place) -> Self {
        Self { place, ..self }
    }
}

impl From<Set> for Change {
    fn from(set: Set) -> Self {
        Self::Set(set)
    }
}

/// A new service.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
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
