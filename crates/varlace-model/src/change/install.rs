use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use super::{Change, Written};
use crate::{Declaration, Service, ValueType};

/// Services to install together, and the questions to ask first. It may name only its own services.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(default, deny_unknown_fields)]
#[non_exhaustive]
pub struct Template {
    /// The questions, by the key that `${{ inputs.KEY }}` names.
    pub inputs: BTreeMap<String, Input>,
    /// The services. Their values are as written: calls run when the template is installed.
    pub services: BTreeMap<String, Service>,
}

/// One question of a template.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(default, deny_unknown_fields)]
#[non_exhaustive]
pub struct Input {
    /// What to tell whoever answers.
    pub description: Option<String>,
    /// The answer if none is given. Without one, an answer is needed unless it is `optional`.
    pub default: Option<Written>,
    /// Whether the answer makes the variables that use it secret.
    pub secret: bool,
    /// Whether it may go unanswered. The variables that use it are then optional, and have no value.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub optional: bool,
    /// The type of the answer.
    #[serde(rename = "type", skip_serializing_if = "Option::is_none")]
    pub value_type: Option<ValueType>,
    /// The answers that it may have.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub one_of: Option<Vec<String>>,
    /// A regular expression that all of the answer must match.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub pattern: Option<String>,
}

impl Input {
    /// All that it says of its answer.
    pub fn declaration(&self) -> Declaration {
        Declaration {
            description: self.description.clone(),
            optional: self.optional.then_some(true),
            value_type: self.value_type,
            one_of: self.one_of.clone(),
            pattern: self.pattern.clone(),
        }
    }
}

/// A question with no default, whose answer is no secret.
impl From<Declaration> for Input {
    fn from(declaration: Declaration) -> Self {
        let optional = declaration.is_optional();
        let Declaration { description, value_type, one_of, pattern, .. } = declaration;
        Self { description, optional, value_type, one_of, pattern, ..Self::default() }
    }
}

/// A template, with the answers and names to install it with.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(deny_unknown_fields)]
#[non_exhaustive]
pub struct Install {
    /// The template.
    pub template: Template,
    /// The answers, by input.
    #[serde(default)]
    pub inputs: BTreeMap<String, Written>,
    /// The new names, by the template's.
    #[serde(default)]
    pub names: BTreeMap<String, String>,
    /// Whether its apps get the shared tier, with the secrets in it.
    #[serde(default)]
    pub inherit: bool,
}

impl Install {
    /// Installs `template` under its own names, with no answers yet.
    pub fn new(template: Template) -> Self {
        Self { template, inputs: BTreeMap::new(), names: BTreeMap::new(), inherit: false }
    }

    /// Answers an input. An answer is text, never an expression.
    #[must_use]
    pub fn input(mut self, key: impl Into<String>, answer: impl Into<Written>) -> Self {
        self.inputs.insert(key.into(), answer.into());
        self
    }

    /// Gives the template's `service` another name. References and `host()` follow.
    #[must_use]
    pub fn name(mut self, service: impl Into<String>, name: impl Into<String>) -> Self {
        self.names.insert(service.into(), name.into());
        self
    }

    /// Gives its apps the shared tier, with the secrets in it.
    #[must_use]
    pub fn inherit(self) -> Self {
        Self { inherit: true, ..self }
    }
}

impl From<Install> for Change {
    fn from(install: Install) -> Self {
        Self::Install(install)
    }
}
