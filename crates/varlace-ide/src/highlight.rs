//! What each stretch of a value is.

use serde::Serialize;
use varlace::ast::{self, Argument, Expression, FilterArgument, Reference, Segment, Span, Term};
use varlace::grammar::{Syntax, arguments, filters};

use crate::field::HOST;
use crate::positions::Positions;
use crate::{Field, Range};

/// One stretch of a value. It holds none of the text.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[non_exhaustive]
pub struct Token {
    /// What it is.
    pub kind: TokenKind,
    /// Where it is.
    pub range: Range,
}

/// What a stretch of a value is.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum TokenKind {
    /// Text outside any expression.
    Text,
    /// The braces, marks and spaces of an expression.
    Punctuation,
    /// A service's name, in a reference or in `host()`.
    Service,
    /// The key of a variable, or of a template's input.
    Key,
    /// A function's name.
    Function,
    /// A filter's name.
    Filter,
    /// A string, quotes included.
    String,
    /// An argument without quotes, such as a number.
    Word,
    /// An opener with no valid expression behind it.
    Invalid,
}

type Part<'a> = (TokenKind, ast::Token<'a>);

impl Field<'_> {
    /// The tokens of `text`, from left to right and with no gap. They go by its syntax alone.
    pub fn highlight(&self, text: &str) -> Vec<Token> {
        if self.readable(text).is_none() {
            let range = Range { start: 0, end: self.units.length(text) };
            return vec![Token { kind: TokenKind::Text, range }];
        }
        let (syntax, positions) = (&self.dialect().syntax, Positions::new(text, self.units));
        let mut tokens = Vec::new();
        let mut add = |kind: TokenKind, span: Span| {
            if span.start < span.end {
                tokens.push(Token { kind, range: positions.range(span) });
            }
        };
        for segment in syntax.parse(text) {
            let whole = segment.source().span();
            match segment {
                Segment::Text(_) => add(TokenKind::Text, whole),
                Segment::Malformed(_) => add(TokenKind::Invalid, whole),
                Segment::Expression(expression) => {
                    let mut done = whole.start;
                    for (kind, part) in parts(syntax, &expression) {
                        add(TokenKind::Punctuation, Span::new(done, part.start));
                        add(kind, part.span());
                        done = part.span().end;
                    }
                    add(TokenKind::Punctuation, Span::new(done, whole.end));
                }
            }
        }
        tokens
    }
}

/// All of an expression but its punctuation, from left to right.
fn parts<'a>(syntax: &Syntax, expression: &Expression<'a>) -> Vec<Part<'a>> {
    let mut parts = Vec::new();
    match expression.term {
        Term::Reference(reference) => parts.extend(names(reference)),
        Term::Input(key) => parts.push((TokenKind::Key, key)),
        Term::String(string) => parts.push((TokenKind::String, string)),
        Term::Call(call) => {
            parts.push((TokenKind::Function, call.name));
            let word = if call.name.text == HOST { TokenKind::Service } else { TokenKind::Word };
            for argument in arguments(&call).unwrap_or_default() {
                parts.push(match argument {
                    Argument::Word(token) => (word, token),
                    Argument::String(token) => (TokenKind::String, token),
                });
            }
        }
    }
    for filter in filters(expression) {
        parts.push((TokenKind::Filter, filter.name));
        for argument in syntax.filter_arguments(&filter).unwrap_or_default() {
            match argument {
                FilterArgument::Word(token) => parts.push((TokenKind::Word, token)),
                FilterArgument::String(token) => parts.push((TokenKind::String, token)),
                FilterArgument::Reference(reference) => parts.extend(names(reference)),
            }
        }
    }
    parts
}

fn names(reference: Reference<'_>) -> impl Iterator<Item = Part<'_>> {
    let service = reference.service.map(|service| (TokenKind::Service, service));
    service.into_iter().chain([(TokenKind::Key, reference.key)])
}
