//! Filters, and the reading of an expression's list of them.

use std::borrow::Cow;
use std::fmt;
use std::sync::Arc;

use base64::Engine;
use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, utf8_percent_encode};
use varlace_ast::{Argument, Call, Error, ErrorKind, Excerpt, Expression, Segment, Term};
use varlace_grammar::{Syntax, arguments, filters, unquote};

use crate::Policy;

const DEFAULT: &str = "default";

type Body = dyn Fn(&str, &[Cow<'_, str>], &mut String) + Send + Sync;

/// A function of text that runs at every release. Its output is secret if any of its input is.
#[derive(Clone)]
pub struct Filter {
    arity: usize,
    body: Arc<Body>,
    is_secret: bool,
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
        Self { arity, body: Arc::new(body), is_secret: false }
    }

    /// Makes its output secret whatever its input, as for a filter that fetches a token.
    #[must_use]
    pub fn secret(self) -> Self {
        Self { is_secret: true, ..self }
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

/// A filter with its arguments, ready to run.
pub(crate) struct Step<'a> {
    filter: &'a Filter,
    arguments: Vec<Cow<'a, str>>,
}

impl Step<'_> {
    pub(crate) fn run(&self, input: &str, output: &mut String) {
        output.clear();
        (self.filter.body)(input, &self.arguments, output);
    }

    pub(crate) fn gives_a_secret(&self) -> bool {
        self.filter.is_secret
    }
}

impl Policy {
    /// The faults in the filters of `text`, from left to right. It reads no variable.
    #[doc(hidden)]
    pub fn filter_faults(&self, syntax: &Syntax, text: &str, secret: bool) -> Vec<Error> {
        let (mut faults, mut steps) = (Vec::new(), Vec::new());
        for segment in syntax.parse(text) {
            if let Segment::Expression(expression) = segment {
                self.read_filters(&expression, secret, &mut steps, |fault| faults.push(fault));
                steps.clear();
            }
        }
        faults
    }

    /// The secret outputs of the expression's filters, in turn. Without an `input`, its `default` is that.
    #[doc(hidden)]
    pub fn secret_outputs(
        &self,
        expression: &Expression<'_>,
        input: Option<&str>,
        mut is_secret: bool,
    ) -> Vec<String> {
        let (mut steps, mut outputs) = (Vec::new(), Vec::new());
        let default = self.read_filters(expression, true, &mut steps, |_| {});
        if steps.is_empty() || !is_secret && !steps.iter().any(Step::gives_a_secret) {
            return outputs;
        }
        let mut text = input.or(default.as_deref()).unwrap_or_default().to_owned();
        // An empty secret has nothing to hide, and its `""` would be masked in every line of JSON.
        is_secret &= !text.is_empty();
        for step in steps {
            let input = std::mem::take(&mut text);
            step.run(&input, &mut text);
            is_secret |= step.gives_a_secret() && !text.is_empty();
            if is_secret {
                outputs.push(text.clone());
            }
        }
        outputs
    }

    /// Adds the expression's filters to `steps`, and returns the text of its `default`.
    pub(crate) fn read_filters<'a>(
        &'a self,
        expression: &Expression<'a>,
        secret: bool,
        steps: &mut Vec<Step<'a>>,
        mut report: impl FnMut(Error),
    ) -> Option<Cow<'a, str>> {
        let mut default = None;
        for (position, call) in filters(expression).enumerate() {
            let read = match (call.name.text, self.filters.get(call.name.text)) {
                (DEFAULT, _) if position > 0 || !matches!(expression.term, Term::Reference(_)) => {
                    Err(ErrorKind::MisplacedDefault)
                }
                (DEFAULT, _) => texts(call, 1, secret).map(|mut texts| default = texts.pop()),
                (_, Some(filter)) => texts(call, filter.arity, secret)
                    .map(|arguments| steps.push(Step { filter, arguments })),
                (name, None) => Err(ErrorKind::UnknownFilter {
                    name: Excerpt::new(name, secret),
                    choices: self.filters.keys().map(String::as_str).chain([DEFAULT]).collect(),
                }),
            };
            if let Err(kind) = read {
                report(Error::new(kind).at(expression.source.span()));
            }
        }
        default
    }
}

/// The texts of exactly `arity` arguments.
fn texts(call: Call<'_>, arity: usize, secret: bool) -> Result<Vec<Cow<'_, str>>, ErrorKind> {
    let name = call.name.text;
    let given = arguments(&call).filter(|given| given.len() == arity).ok_or_else(|| {
        let usage = match arity {
            0 => format!("{name}, with none"),
            _ => format!("{name}({})", vec!["\"text\""; arity].join(", ")),
        };
        let arguments = Excerpt::new(call.arguments.text, secret);
        ErrorKind::BadArguments { name: name.to_owned(), arguments, usage }
    })?;
    let texts = given.into_iter().map(|argument| match argument {
        Argument::Word(word) => Cow::Borrowed(word.text),
        Argument::String(string) => unquote(string.text),
    });
    Ok(texts.collect())
}
