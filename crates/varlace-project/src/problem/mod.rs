//! Errors and warnings, placed in an environment and put in a dialect's words.

mod cause;
mod help;
mod list;

use std::fmt;

pub use cause::{Cause, ChangeError};
use itertools::Itertools;
pub(crate) use list::List;
use serde::Serialize;
use varlace_ast::{Chain, Choices, Error, ErrorKind, Excerpt, Name, Span, Target};

use crate::environment::Owner;
use crate::{Dialect, Environment, Tier};

/// One error or warning. It holds no text of a secret. `Display` is its message.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(transparent)]
pub struct Problem(Box<Fields>);

#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema), schemars(inline))]
struct Fields {
    code: &'static str,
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
    #[serde(skip_serializing_if = "Vec::is_empty")]
    breaks: Vec<Name>,
    #[serde(skip)]
    fault: String,
    #[serde(skip)]
    help: Option<String>,
    #[serde(skip)]
    cause: Cause,
    #[serde(skip)]
    chain: Chain,
    #[serde(skip)]
    blocks: Option<String>,
    #[serde(skip)]
    environment: String,
}

impl Problem {
    /// The stable code, such as `unknown_key`.
    pub fn code(&self) -> &'static str {
        self.0.code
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

    /// The name of the environment.
    pub fn environment(&self) -> &str {
        &self.0.environment
    }

    /// The service that it is in.
    pub fn service(&self) -> Option<&str> {
        self.0.service.as_deref()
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

    pub(crate) fn new(cause: impl Into<Cause>) -> Self {
        let cause = cause.into();
        Self(Box::new(Fields {
            code: cause.code(),
            message: String::new(),
            service: None,
            key: None,
            tier: None,
            span: None,
            change: None,
            breaks: Vec::new(),
            fault: String::new(),
            help: None,
            cause,
            chain: Chain::default(),
            blocks: None,
            environment: String::new(),
        }))
    }

    pub(crate) fn no_service(name: &str) -> Self {
        Self::new(ErrorKind::UnknownService { service: name.into(), choices: Choices::default() })
            .in_service(name)
    }

    pub(crate) fn no_variable(service: &str, key: &str) -> Self {
        let target = Target::new(service, without_value(key), false);
        Self::new(ErrorKind::UnknownKey { target, choices: Choices::default() }).in_service(service)
    }

    pub(crate) fn no_shared_variable(environment: &Environment, key: &str) -> Self {
        let choices = environment.shared.keys().collect();
        Self::new(ChangeError::UnknownSharedKey { key: without_value(key).into(), choices })
            .in_variable(&Owner::Shared, key)
    }

    pub(crate) fn invalid_key(dialect: &Dialect, service: Option<&str>, key: &str) -> Self {
        let rule = dialect.key.description.clone();
        let mut problem =
            Self::new(ChangeError::InvalidKey { key: without_value(key).into(), rule });
        problem.0.service = service.map(str::to_owned);
        problem.0.key = Some(without_value(key).to_owned());
        problem
    }

    /// An error whose span is already in the written value.
    pub(crate) fn written(error: &Error) -> Self {
        Self::new(error.kind().clone()).at(error.span())
    }

    /// An error of the resolver, whose span is in the stored text of the chain's last variable.
    pub(crate) fn resolved(error: &Error, environment: &Environment) -> Self {
        let mut problem = Self::new(error.kind().clone());
        problem.0.chain = error.chain().clone();
        let Some(Name { service, key }) = error.variable() else { return problem };
        problem.at(error.span()).seen_by(environment, service, key)
    }

    /// Places a problem whose span is in the stored text of what `service` sees under `key`.
    pub(crate) fn seen_by(mut self, environment: &Environment, service: &str, key: &str) -> Self {
        let found = environment.variable(service, key);
        let stored = found.and_then(|(_, variable)| variable.value());
        self.0.tier = Some(found.map_or(Tier::Injected, |(tier, _)| tier));
        self.0.key = Some(without_value(key).to_owned());
        self.0.span = self.0.span.zip(stored).map(|(span, stored)| stored.written_span(span));
        self.in_service(service)
    }

    pub(crate) fn in_service(mut self, service: &str) -> Self {
        self.0.service = Some(service.to_owned());
        self
    }

    pub(crate) fn in_variable(mut self, owner: &Owner, key: &str) -> Self {
        self.0.service = owner.service().map(str::to_owned);
        self.0.tier = Some(owner.tier());
        self.0.key = Some(without_value(key).to_owned());
        self
    }

    pub(crate) fn at(mut self, span: Option<Span>) -> Self {
        self.0.span = span;
        self
    }

    pub(crate) fn of_change(mut self, change: Option<usize>) -> Self {
        self.0.change = change;
        self
    }

    pub(crate) fn blocking(mut self, service: &str) -> Self {
        self.0.blocks = Some(service.to_owned());
        self
    }

    /// Gives it a message in varlace's own words.
    fn word(&mut self) {
        const MOST_NAMED: usize = 10;
        let place = match (self.service().map(Excerpt::from), self.key().map(Excerpt::from)) {
            (Some(service), Some(key)) => format!("{service}.{key}: "),
            (None, Some(key)) => format!("shared variable {key}: "),
            (Some(service), None) if self.blocks().is_some() => format!("{service}: "),
            _ => String::new(),
        };
        let is_another =
            |name: &&Name| (self.service(), self.key()) != (Some(&name.service), Some(&name.key));
        let others: Vec<&Name> = self.breaks().iter().filter(is_another).collect();
        let named = others.iter().take(MOST_NAMED).join(", ");
        let reach = match others.len() {
            0 if self.chain().len() > 1 => format!(" (reached by {})", self.chain()),
            0 => String::new(),
            1..=MOST_NAMED => format!(" (this breaks {named})"),
            count => format!(" (this breaks {named} and {} more)", count - MOST_NAMED),
        };
        let fault = format!("{place}{}", self.cause());
        self.0.help = self.cause().help();
        self.0.message = match self.help() {
            Some(help) => format!("{fault}; {help}{reach}"),
            None => format!("{fault}{reach}"),
        };
        self.0.fault = fault + &reach;
    }

    /// The service that it says does not exist.
    pub(crate) fn unknown_service(&self) -> Option<&str> {
        match self.cause() {
            Cause::Language(ErrorKind::MissingService { target, .. }) => target.service().shown(),
            Cause::Language(
                ErrorKind::UnknownHost { service, .. } | ErrorKind::UnknownService { service, .. },
            ) => service.shown(),
            _ => None,
        }
    }
}

/// A whole `KEY=value` line is easily pasted as a key.
fn without_value(key: &str) -> &str {
    key.split_inclusive('=').next().unwrap_or_default()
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
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, thiserror::Error)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[error("{}", .errors.iter().join("\n"))]
#[non_exhaustive]
pub struct Problems {
    /// What refuses the change set, or blocks a release.
    pub errors: Vec<Problem>,
    /// What the dialect lets through.
    pub warnings: Vec<Problem>,
}
