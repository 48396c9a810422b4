//! Errors and warnings, placed in an environment and put in a dialect's words.

mod build;
mod cause;
mod for_caller;
mod help;
mod list;
mod read;
mod words;

use std::borrow::Cow;
use std::fmt;

pub use cause::{Cause, ChangeError};
use itertools::Itertools;
pub(crate) use list::{Findings, List};
use serde::{Deserialize, Serialize};
use varlace_ast::{Chain, Name, Span};

use crate::{Pending, Tier};

/// One error or warning. It holds no text of a secret. `Display` is its message.
///
/// One that is read back from JSON has what JSON has: its code, its message and its place.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(transparent)]
pub struct Problem(Box<Fields>);

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema), schemars(inline))]
struct Fields {
    code: Cow<'static, str>,
    message: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    service: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    key: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    tier: Option<Tier>,
    #[serde(skip_serializing_if = "Option::is_none")]
    span: Option<Span>,
    #[serde(skip_serializing_if = "Option::is_none")]
    change: Option<usize>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    breaks: Vec<Name>,
    #[serde(skip)]
    fault: String,
    #[serde(skip)]
    help: Option<String>,
    #[serde(skip, default = "read::unknown_cause")]
    cause: Cause,
    #[serde(skip)]
    chain: Chain,
    #[serde(skip)]
    blocks: Option<String>,
    #[serde(skip)]
    environment: String,
}

impl Problem {
    /// The stable code, such as `unknown_key`. It is `unknown` for one that only a later release has.
    pub fn code(&self) -> &'static str {
        self.0.cause.code()
    }

    /// The problem and its fix, in the dialect's words.
    pub fn message(&self) -> &str {
        &self.0.message
    }

    /// The message less its [`help`](Self::help).
    pub fn fault(&self) -> &str {
        &self.0.fault
    }

    /// The fix alone. A message in a dialect's own words has none apart from it.
    pub fn help(&self) -> Option<&str> {
        self.0.help.as_deref()
    }

    /// What went wrong, with its details.
    pub fn cause(&self) -> &Cause {
        &self.0.cause
    }

    /// Whether it only says that a value is [pending](crate::Variable::pending).
    pub fn is_pending(&self) -> bool {
        let all = [Pending::Sealed, Pending::NotDrawn, Pending::NotSupplied];
        all.map(Pending::code).contains(&self.code())
    }

    /// The name of the environment.
    pub fn environment(&self) -> &str {
        &self.0.environment
    }

    /// The service that it is in.
    pub fn service(&self) -> Option<&str> {
        self.0.service.as_deref()
    }

    /// The service that holds the variable. A shared one has none, though [`service`](Self::service) may name an app that sees it.
    pub fn owner(&self) -> Option<&str> {
        self.service().filter(|_| self.tier() != Some(Tier::Shared))
    }

    /// The key of the variable that it is in.
    pub fn key(&self) -> Option<&str> {
        self.0.key.as_deref()
    }

    /// The tier of that variable.
    pub fn tier(&self) -> Option<Tier> {
        self.0.tier
    }

    /// The faulty bytes of the value, as it was written.
    pub fn span(&self) -> Option<Span> {
        self.0.span
    }

    /// The position in the change set, from 0, of the change that wrote the fault.
    pub fn change(&self) -> Option<usize> {
        self.0.change
    }

    /// The service in whose release it was met, if it blocks that release.
    pub fn blocks(&self) -> Option<&str> {
        self.0.blocks.as_deref()
    }

    /// The references from a variable of that service to the faulty one.
    pub fn chain(&self) -> &Chain {
        &self.0.chain
    }

    /// The variables that fail for this cause, as a check or a change set found them.
    pub fn breaks(&self) -> &[Name] {
        &self.0.breaks
    }
}

impl fmt::Display for Problem {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.message())
    }
}

impl std::error::Error for Problem {}

impl From<Problem> for Problems {
    fn from(error: Problem) -> Self {
        Self { errors: vec![error], warnings: Vec::new() }
    }
}

/// Why a change set was refused, or what a check found. `Display` is the errors, one a line.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize, thiserror::Error)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[error("{}", .errors.iter().join("\n"))]
#[non_exhaustive]
pub struct Problems {
    /// What refuses the change set, or blocks a release.
    #[serde(default)]
    #[cfg_attr(feature = "schema", schemars(!default))]
    pub errors: Vec<Problem>,
    /// What the dialect lets through.
    pub warnings: Vec<Problem>,
}
