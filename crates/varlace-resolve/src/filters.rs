//! What a filter is.

use std::borrow::Cow;
use std::fmt;
use std::ops::RangeInclusive;
use std::sync::Arc;

use base64::Engine;
use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, utf8_percent_encode};
use varlace_ast::FilterArgument;

/// A reason is fixed text, so that it cannot hold a secret.
type Outcome = Result<(), &'static str>;
type Body = dyn Fn(FilterInput<'_>, &mut String) -> Outcome + Send + Sync;

/// A function of text that runs at every release. Its output is secret if its input or an argument is.
#[derive(Clone)]
pub struct Filter {
    pub(crate) arity: RangeInclusive<usize>,
    pub(crate) usage: Option<Usage>,
    pub(crate) check: Option<fn(&str) -> Outcome>,
    pub(crate) body: Arc<Body>,
    pub(crate) secrecy: OutputSecrecy,
    pub(crate) is_salted: bool,
    output: Option<(&'static str, &'static str)>,
    /// If it is slow, the bytes of its longest output.
    pub(crate) slow_output: Option<usize>,
}

/// How a filter's arguments must be written.
#[derive(Clone)]
pub(crate) struct Usage {
    pub(crate) text: String,
    pub(crate) allows: fn(&[FilterArgument<'_>]) -> bool,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum OutputSecrecy {
    AsInput,
    Secret,
    Public,
}

/// What one run of a filter is given. `Debug` prints none of it.
#[derive(Clone, Copy, Hash)]
#[non_exhaustive]
pub struct FilterInput<'a> {
    /// What comes before the `|`.
    pub text: &'a str,
    /// The arguments that were written, with each reference's value in its place.
    pub arguments: &'a [Cow<'a, str>],
    /// Random text that stays the same from release to release. It is empty unless the filter is
    /// [salted](Filter::salted).
    pub salt: &'a str,
}

impl Filter {
    /// A filter without arguments. `body` appends what its input becomes to an empty string.
    pub fn new(body: impl Fn(&str, &mut String) + Send + Sync + 'static) -> Self {
        Self::with_arguments(0, move |input, _, output| body(input, output))
    }

    /// A filter that takes exactly `arity` arguments.
    pub fn with_arguments(
        arity: usize,
        body: impl Fn(&str, &[Cow<'_, str>], &mut String) + Send + Sync + 'static,
    ) -> Self {
        Self::fallible(arity..=arity, move |input, output| {
            body(input.text, input.arguments, output);
            Ok(())
        })
    }

    /// A filter whose number of arguments is in `arity`, and which may fail with a reason, such as
    /// "its key is empty". A write that would make it fail is refused.
    pub fn fallible(
        arity: RangeInclusive<usize>,
        body: impl Fn(FilterInput<'_>, &mut String) -> Result<(), &'static str> + Send + Sync + 'static,
    ) -> Self {
        Self {
            arity,
            usage: None,
            check: None,
            body: Arc::new(body),
            secrecy: OutputSecrecy::AsInput,
            is_salted: false,
            output: None,
            slow_output: None,
        }
    }

    /// Takes only the arguments that `allows` passes, as they are written. `usage` ends the message
    /// about the rest: "write `usage`".
    #[must_use]
    pub fn written_as(
        self,
        usage: impl Into<String>,
        allows: fn(&[FilterArgument<'_>]) -> bool,
    ) -> Self {
        Self { usage: Some(Usage { text: usage.into(), allows }), ..self }
    }

    /// Gives it a cheap check of its input, which comes before its body. A write makes this check
    /// even if the filter is slow, or an argument is not known yet.
    #[must_use]
    pub fn checking(self, check: fn(&str) -> Result<(), &'static str>) -> Self {
        Self { check: Some(check), ..self }
    }

    /// Makes its output secret whatever its input, as for a filter that fetches a token.
    #[must_use]
    pub fn secret(self) -> Self {
        Self { secrecy: OutputSecrecy::Secret, ..self }
    }

    /// Makes its output no secret whatever its input, as for the public half of a key.
    #[must_use]
    pub fn public(self) -> Self {
        Self { secrecy: OutputSecrecy::Public, ..self }
    }

    /// Has a write draw a salt for each use of it.
    #[must_use]
    pub fn salted(self) -> Self {
        Self { is_salted: true, ..self }
    }

    /// Says what its output looks like. A template's variable that puts an input through it is declared
    /// so, and then takes no bare password in place of a hash.
    #[must_use]
    pub fn giving(self, description: &'static str, pattern: &'static str) -> Self {
        Self { output: Some((description, pattern)), ..self }
    }

    /// The description and the pattern of [`giving`](Self::giving).
    pub fn output(&self) -> Option<(&'static str, &'static str)> {
        self.output
    }

    /// Whether it cannot do without an argument.
    pub fn needs_arguments(&self) -> bool {
        *self.arity.start() > 0
    }

    /// Keeps its body out of checks and plans, which take its output to be `longest_output` bytes.
    /// Each run counts against [`Limits::slow_runs`](crate::Limits::slow_runs).
    #[must_use]
    pub fn slow(self, longest_output: usize) -> Self {
        Self { slow_output: Some(longest_output), ..self }
    }

    /// Percent-encodes every byte but `A-Za-z0-9-._~`.
    pub fn urlencode() -> Self {
        const ENCODED: &AsciiSet =
            &NON_ALPHANUMERIC.remove(b'-').remove(b'.').remove(b'_').remove(b'~');
        Self::new(|input, output| output.extend(utf8_percent_encode(input, ENCODED)))
    }

    /// Standard base64, with padding.
    pub fn base64() -> Self {
        Self::new(|input, output| base64::prelude::BASE64_STANDARD.encode_string(input, output))
    }

    /// A JSON string, quotes included.
    pub fn json() -> Self {
        Self::new(|input, output| output.extend(serde_json::to_string(input)))
    }
}

impl fmt::Debug for Filter {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Filter").field("arity", &self.arity).finish_non_exhaustive()
    }
}

impl fmt::Debug for FilterInput<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("FilterInput").finish_non_exhaustive()
    }
}
