use std::fmt;

use serde::{Deserialize, Serialize};

use super::Change;

/// A value as somebody typed it. `Debug` prints none of its text.
#[derive(Clone, Default, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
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
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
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
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(deny_unknown_fields)]
#[non_exhaustive]
pub struct Set {
    /// The service, or `None` for the shared tier.
    pub service: Option<String>,
    /// The key.
    pub key: String,
    /// The value.
    pub value: Written,
    /// Whether the value is secret. By default it is if the one that it replaces was.
    pub secret: Option<bool>,
    /// Whether the value is text, whatever it holds.
    #[serde(default)]
    pub literal: bool,
    /// Where the value was written.
    #[serde(default)]
    pub place: Place,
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
