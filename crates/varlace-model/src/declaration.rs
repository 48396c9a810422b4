//! What is said of a variable, whichever tier gives it its value.

use std::collections::BTreeMap;
use std::fmt;

use serde::{Deserialize, Serialize};

/// Declarations by key.
pub type Declarations = BTreeMap<String, Declaration>;

/// What a variable is for, and what its resolved value must be. It is no secret.
///
/// A declared variable needs a value, unless it is optional.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(default, deny_unknown_fields)]
#[non_exhaustive]
pub struct Declaration {
    /// What it is for.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub description: Option<String>,
    /// Whether it is absent from a release while it has no value. By default it is not.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub optional: Option<bool>,
    /// The type of its value.
    #[serde(rename = "type", skip_serializing_if = "Option::is_none")]
    pub value_type: Option<ValueType>,
    /// The values that it may have.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub one_of: Option<Vec<String>>,
    /// A regular expression that all of its value must match.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub pattern: Option<String>,
}

/// What a declared value must be.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum ValueType {
    /// `scheme://host`, and what may follow.
    Url,
    /// A number from 1 to 65535.
    Port,
    /// A whole number that fits in 64 bits.
    Integer,
    /// `true` or `false`.
    Boolean,
    /// `name@domain`.
    Email,
    /// Any JSON value.
    Json,
}

impl Declaration {
    /// Says what the variable is for.
    #[must_use]
    pub fn description(self, text: impl Into<String>) -> Self {
        Self { description: Some(text.into()), ..self }
    }

    /// Says whether it is absent from a release while it has no value.
    #[must_use]
    pub fn optional(self, optional: bool) -> Self {
        Self { optional: Some(optional), ..self }
    }

    /// Gives its value a type.
    #[must_use]
    pub fn value_type(self, value_type: ValueType) -> Self {
        Self { value_type: Some(value_type), ..self }
    }

    /// Lists the values that it may have.
    #[must_use]
    pub fn one_of(self, values: impl IntoIterator<Item = impl Into<String>>) -> Self {
        Self { one_of: Some(values.into_iter().map(Into::into).collect()), ..self }
    }

    /// Gives a regular expression that all of its value must match.
    #[must_use]
    pub fn pattern(self, pattern: impl Into<String>) -> Self {
        Self { pattern: Some(pattern.into()), ..self }
    }

    /// Whether it says nothing.
    pub fn is_empty(&self) -> bool {
        *self == Self::default()
    }

    /// Whether the variable may do without a value.
    pub fn is_optional(&self) -> bool {
        self.optional == Some(true)
    }

    /// Whether it says what the value must be.
    pub fn has_shape(&self) -> bool {
        self.value_type.is_some() || self.one_of.is_some() || self.pattern.is_some()
    }

    /// Its fields, and those of a `weaker` declaration that it lacks.
    #[must_use]
    pub fn over(self, weaker: &Self) -> Self {
        Self {
            description: self.description.or_else(|| weaker.description.clone()),
            optional: self.optional.or(weaker.optional),
            value_type: self.value_type.or(weaker.value_type),
            one_of: self.one_of.or_else(|| weaker.one_of.clone()),
            pattern: self.pattern.or_else(|| weaker.pattern.clone()),
        }
    }

    /// Every text that it holds.
    #[doc(hidden)]
    pub fn texts(&self) -> impl Iterator<Item = &String> {
        self.description.iter().chain(self.one_of.iter().flatten()).chain(&self.pattern)
    }
}

/// Its name in a declaration, such as `url`.
impl fmt::Display for ValueType {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.serialize(f)
    }
}
