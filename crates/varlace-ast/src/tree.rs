//! The syntax tree. It borrows the value's text and allocates nothing.

use std::fmt;

use crate::{Error, ErrorKind, Excerpt, Span};

/// A piece of a value's text, with its position. `Debug` prints the position alone.
#[derive(Clone, Copy, PartialEq, Eq, Default)]
pub struct Token<'a> {
    /// The text.
    pub text: &'a str,
    /// The byte of the value at which it starts.
    pub start: usize,
}

impl Token<'_> {
    /// Where the token stands in the value.
    #[inline]
    pub fn span(&self) -> Span {
        Span::new(self.start, self.start.saturating_add(self.text.len()))
    }
}

impl fmt::Debug for Token<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.span().fmt(f)
    }
}

/// One stretch of a value. A value's segments follow each other with no gap.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Segment<'a> {
    /// Text outside any expression.
    Text(Token<'a>),
    /// A well-formed `${{ … }}`.
    Expression(Expression<'a>),
    /// An opener with no valid expression behind it.
    Malformed(Malformed<'a>),
}

impl<'a> Segment<'a> {
    /// The whole segment as it was written, braces included.
    #[inline]
    pub fn source(&self) -> Token<'a> {
        match self {
            Self::Text(text) => *text,
            Self::Expression(expression) => expression.source,
            Self::Malformed(malformed) => malformed.source,
        }
    }
}

/// A term and the filters that it goes through.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Expression<'a> {
    /// From `${{` to `}}`.
    pub source: Token<'a>,
    /// What gives the text.
    pub term: Term<'a>,
    /// The filters from the first `|` on, or nothing. The grammar iterates over them.
    pub filters: Token<'a>,
}

/// The part of an expression that gives text.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Term<'a> {
    /// `KEY` or `service.KEY`.
    Reference(Reference<'a>),
    /// The key of `inputs.KEY`.
    Input(Token<'a>),
    /// A string, quotes included.
    String(Token<'a>),
    /// `name(…)`.
    Call(Call<'a>),
}

/// A variable named in an expression.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Reference<'a> {
    /// The service, without any quotes. `None` is the service that owns the value.
    pub service: Option<Token<'a>>,
    /// The key.
    pub key: Token<'a>,
}

/// A function or a filter, with its arguments.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Call<'a> {
    /// The function's or filter's name.
    pub name: Token<'a>,
    /// The trimmed text between the parentheses, left for the callee to judge.
    pub arguments: Token<'a>,
}

/// One argument of a call.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Argument<'a> {
    /// Letters, digits, `_` and `-`.
    Word(Token<'a>),
    /// A string, quotes included.
    String(Token<'a>),
}

/// One argument of a filter.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum FilterArgument<'a> {
    /// Letters, digits, `_` and `-`. It is text.
    Word(Token<'a>),
    /// A string, quotes included.
    String(Token<'a>),
    /// `service.KEY`. It always names its service.
    Reference(Reference<'a>),
}

/// Text that opens an expression and is none.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Malformed<'a> {
    /// From `${{` to `}}`, or to the end of the value.
    pub source: Token<'a>,
    /// The trimmed text between the braces.
    pub body: Token<'a>,
    /// What is wrong.
    pub flaw: Flaw,
}

/// Why an expression is malformed.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Flaw {
    /// No `}}` closes it.
    Unterminated,
    /// Nothing stands between the braces.
    Empty,
    /// It has a dot, but not between a service and a key.
    InvalidReference,
    /// It has more filters than the limit.
    TooManyFilters {
        /// The most filters allowed.
        limit: usize,
    },
    /// It is none of the dialect's forms.
    InvalidExpression,
}

impl Malformed<'_> {
    /// The error to report. For a `secret` value it quotes nothing.
    pub fn error(&self, secret: bool) -> Error {
        let text = Excerpt::new(self.body.text, secret);
        let kind = match self.flaw {
            Flaw::Unterminated => ErrorKind::Unterminated,
            Flaw::Empty => ErrorKind::EmptyExpression,
            Flaw::InvalidReference => ErrorKind::InvalidReference { text },
            Flaw::TooManyFilters { limit } => ErrorKind::TooManyFilters { limit },
            Flaw::InvalidExpression => ErrorKind::InvalidExpression { text },
        };
        Error::new(kind).at(self.source.span())
    }
}
