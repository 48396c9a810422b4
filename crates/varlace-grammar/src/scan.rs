//! The first stage: where does each expression begin and end?

use varlace_ast::{Flaw, Malformed, OPENER, Segment, Token};

use crate::{Boundary, Syntax, body, strings};

const CLOSER: &str = "}}";

/// Where the first `${{` of `text` is. Text without one is text in every dialect.
#[inline]
pub fn find_opener(text: &str) -> Option<usize> {
    let bytes = text.as_bytes();
    let opens = |at: usize| matches!(bytes.get(at..), Some([b'$', b'{', b'{', ..]));
    // The next opener is often too near for a vector search to pay.
    let near = bytes.iter().take(16).position(|&byte| byte == b'$');
    if near.is_some_and(opens) || near.is_none() && bytes.len() <= 16 {
        return near;
    }
    memchr::memchr_iter(b'$', bytes).find(|&at| opens(at))
}

/// The segments of a value, made by [`Syntax::parse`].
#[derive(Clone, Debug)]
pub struct Segments<'s, 'a> {
    syntax: &'s Syntax,
    rest: Token<'a>,
    // Once a `"` finds no partner, no later one will. Searching again would be quadratic.
    double_quotes_close: bool,
}

impl<'s, 'a> Segments<'s, 'a> {
    #[inline]
    pub(crate) fn new(syntax: &'s Syntax, value: &'a str) -> Self {
        Self { syntax, rest: Token { text: value, start: 0 }, double_quotes_close: true }
    }

    #[inline]
    fn take(&mut self, length: usize) -> Token<'a> {
        let Token { text, start } = self.rest;
        let (taken, rest) = text.split_at_checked(length).unwrap_or((text, ""));
        self.rest = Token { text: rest, start: start + taken.len() };
        Token { text: taken, start }
    }

    /// How much text stands before the next expression.
    #[inline]
    fn text_length(&self) -> usize {
        let mut rest = self.rest.text;
        while let Some(at) = find_opener(rest) {
            rest = rest.get(at + OPENER.len()..).unwrap_or_default();
            if self.syntax.boundary != Boundary::OneRun || is_one_run(rest) {
                return self.rest.text.len() - rest.len() - OPENER.len();
            }
        }
        self.rest.text.len()
    }

    /// Where the closer is in the text that follows an opener.
    #[inline]
    fn find_closer(&mut self, inside: &[u8]) -> Option<usize> {
        let skips_strings = self.syntax.boundary == Boundary::PastStrings;
        let mut at = 0;
        loop {
            // An expression is too short for a vector search to pay.
            at += inside.get(at..)?.iter().position(|byte| matches!(byte, b'}' | b'"' | b'\''))?;
            let (before, rest) = inside.split_at_checked(at)?;
            at += match rest {
                [b'}', b'}', ..] => return Some(at),
                // A quote inside a word, as in `it's`, opens nothing.
                _ if !skips_strings || before.last().is_some_and(u8::is_ascii_alphanumeric) => 1,
                [b'"', ..] if self.double_quotes_close => {
                    let length = strings::length(rest);
                    self.double_quotes_close = length.is_some();
                    length.unwrap_or(1)
                }
                [b'\'', ..] => strings::length(rest).unwrap_or(1),
                _ => 1,
            };
        }
    }
}

fn is_one_run(inside: &str) -> bool {
    let run = inside.trim_ascii_start();
    let after = run.trim_start_matches(|c: char| !c.is_ascii_whitespace() && c != '{' && c != '}');
    after.len() < run.len() && after.trim_ascii_start().starts_with(CLOSER)
}

impl<'a> Iterator for Segments<'_, 'a> {
    type Item = Segment<'a>;

    #[inline(always)]
    fn next(&mut self) -> Option<Segment<'a>> {
        if self.rest.text.is_empty() {
            return None;
        }
        let is_at_opener =
            self.syntax.boundary != Boundary::OneRun && self.rest.text.starts_with(OPENER);
        let length = if is_at_opener { 0 } else { self.text_length() };
        if length > 0 {
            return Some(Segment::Text(self.take(length)));
        }
        let inside = self.rest.text.get(OPENER.len()..)?;
        Some(match self.find_closer(inside.as_bytes()) {
            Some(end) => {
                let source = self.take(OPENER.len() + end + CLOSER.len());
                body::parse(self.syntax, source, inside.get(..end)?.trim_ascii())
            }
            None => {
                let source = self.take(self.rest.text.len());
                let body = body::token(source, inside.trim_ascii());
                Segment::Malformed(Malformed { source, body, flaw: Flaw::Unterminated })
            }
        })
    }
}
