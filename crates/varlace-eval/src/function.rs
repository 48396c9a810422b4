//! What a write-time function is.

use std::fmt;
use std::sync::Arc;

use varlace_ast::Argument;

use crate::Draws;

type Body = dyn Fn(&[Argument<'_>], &mut Draws) -> Result<Output, Rejection> + Send + Sync;

/// A function that runs when a value is written.
#[derive(Clone)]
pub struct Function {
    pub(crate) usage: String,
    pub(crate) body: Arc<Body>,
    has_plain_numbers: bool,
    pub(crate) mistake: Option<Mistake>,
}

/// Arguments that a function can take, and that their writer cannot have meant.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Mistake {
    pub(crate) is_in: fn(&[Argument<'_>]) -> bool,
    pub(crate) fault: &'static str,
    pub(crate) fix: &'static str,
}

impl Function {
    /// A function that runs `body`. `usage` ends the message about a wrong call: "write `usage`".
    pub fn new(
        usage: impl Into<String>,
        body: impl Fn(&[Argument<'_>], &mut Draws) -> Result<Output, Rejection> + Send + Sync + 'static,
    ) -> Self {
        Self { usage: usage.into(), body: Arc::new(body), has_plain_numbers: false, mistake: None }
    }

    /// Says that its numbers are lengths or bounds. In a value that is marked secret, any other
    /// argument counts as part of the secret.
    #[must_use]
    pub fn with_plain_numbers(self) -> Self {
        Self { has_plain_numbers: true, ..self }
    }

    /// Refuses a new call with the arguments that `is_mistake` picks: "`name(…)` `fault`; `fix`".
    /// One that was drawn before keeps working, with a warning.
    #[must_use]
    pub fn refusing(
        self,
        is_mistake: fn(&[Argument<'_>]) -> bool,
        fault: &'static str,
        fix: &'static str,
    ) -> Self {
        Self { mistake: Some(Mistake { is_in: is_mistake, fault, fix }), ..self }
    }

    /// How to call it, in words.
    pub fn usage(&self) -> &str {
        &self.usage
    }

    /// Whether `argument` may be shown though its value is marked secret.
    pub fn is_plain(&self, argument: &Argument<'_>) -> bool {
        let is_number =
            matches!(argument, Argument::Word(word) if word.text.parse::<i64>().is_ok());
        self.has_plain_numbers && is_number
    }
}

impl fmt::Debug for Function {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("Function").field(&self.usage).finish()
    }
}

/// Why a function refuses its arguments.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Rejection {
    /// Their number or shape is wrong.
    BadArguments,
    /// A number is too small or too large.
    OutOfRange,
}

/// What a function gives.
pub struct Output(pub(crate) Given);

pub(crate) enum Given {
    Draw { text: String, secret: bool, arguments: Option<String> },
    Host { service: String },
}

impl Output {
    /// Text that anyone may see.
    pub fn plain(text: impl Into<String>) -> Self {
        Self(Given::Draw { text: text.into(), secret: false, arguments: None })
    }

    /// Text that makes the variable secret.
    pub fn secret(text: impl Into<String>) -> Self {
        Self(Given::Draw { text: text.into(), secret: true, arguments: None })
    }

    /// The host name of `service`, which the evaluator looks up.
    pub fn host(service: impl Into<String>) -> Self {
        Self(Given::Host { service: service.into() })
    }

    /// Spells the call's arguments with their defaults filled in. A config keeps a draw while this
    /// stays the same, so `secret()` can become `secret(32)` at no cost.
    #[must_use]
    pub fn called_with(mut self, spelling: impl Into<String>) -> Self {
        if let Given::Draw { arguments, .. } = &mut self.0 {
            *arguments = Some(spelling.into());
        }
        self
    }
}

impl fmt::Debug for Output {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Output").finish_non_exhaustive()
    }
}
