//! The first stage: where does each expression begin and end?

use varlace_ast::{Expression, Flaw, Malformed, OPENER, Reference, Segment, Term, Token};

use crate::opener::{find_opener, opens};
use crate::{Boundary, Syntax, body, shortcut, strings};

const CLOSER: &str = "}}";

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

    /// Whether every segment has been taken.
    #[inline]
    pub fn is_done(&self) -> bool {
        self.rest.text.is_empty()
    }

    /// Takes the next segment if it is text. That is faster than [`next`](Iterator::next).
    #[doc(hidden)]
    #[inline(always)]
    pub fn next_text(&mut self) -> Option<Token<'a>> {
        let length = match self.syntax.boundary {
            Boundary::OneRun => before_one_run(self.rest.text),
            _ => find_opener(self.rest.text),
        };
        let length = length.unwrap_or(self.rest.text.len());
        (length > 0).then(|| self.take(length))
    }

    /// Takes the next segment if it is a reference without filters, spelt in the usual way, and
    /// gives its source too. Where it gives `None`, [`next`](Iterator::next) may still find one.
    #[doc(hidden)]
    #[inline(always)]
    pub fn next_reference(&mut self) -> Option<(Token<'a>, Reference<'a>)> {
        if !opens(self.rest.text.as_bytes(), 0) {
            return None;
        }
        let (reference, length) = shortcut::reference(self.syntax, self.rest)?;
        Some((self.take(length), reference))
    }

    #[inline(always)]
    fn take(&mut self, length: usize) -> Token<'a> {
        let Token { text, start } = self.rest;
        let (taken, rest) = text.split_at_checked(length).unwrap_or((text, ""));
        self.rest = Token { text: rest, start: start + taken.len() };
        Token { text: taken, start }
    }

    /// Takes whatever the opener that comes next begins.
    fn next_expression(&mut self) -> Option<Segment<'a>> {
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

    /// Where the closer is in the text that follows an opener.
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

/// Where the first opener is that has one run behind it.
fn before_one_run(text: &str) -> Option<usize> {
    let mut rest = text;
    loop {
        rest = rest.get(find_opener(rest)? + OPENER.len()..)?;
        if is_one_run(rest) {
            return Some(text.len() - rest.len() - OPENER.len());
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

    #[inline]
    fn next(&mut self) -> Option<Segment<'a>> {
        if self.is_done() {
            return None;
        }
        if let Some(text) = self.next_text() {
            return Some(Segment::Text(text));
        }
        let Some((source, reference)) = self.next_reference() else {
            return self.next_expression();
        };
        let filters = Token { text: "", start: reference.key.span().end };
        Some(Segment::Expression(Expression { source, term: Term::Reference(reference), filters }))
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::{CharClass, NameRule};

    #[test]
    fn the_shortcut_reads_what_the_two_stages_would() {
        let anything = NameRule::new(CharClass::except(|_| false), "");
        let syntaxes = [
            Syntax::standard(),
            Syntax::nebula(),
            Syntax::shed(),
            Syntax::railway(),
            Syntax { service: anything.clone(), ..Syntax::standard() },
            Syntax { key: anything.clone(), ..Syntax::standard() },
            Syntax { key: anything, ..Syntax::shed() },
        ];
        let parts = ["", "a", "K", "inputs", "é", " ", ".", "'", "\"", "{", "}", "}}", "|"];
        let longer = |bodies: Vec<String>| {
            bodies.iter().flat_map(|body| parts.map(|part| body.clone() + part)).collect()
        };
        let bodies = (0..5).fold(vec![String::new()], |bodies, _| longer(bodies));
        for syntax in &syntaxes {
            let mut taken = 0;
            for value in bodies.iter().map(|body| format!("${{{{{body}}}}}'\"}}}}")) {
                if syntax.parse(&value).next_reference().is_some() {
                    assert_eq!(syntax.parse(&value).next_text(), None, "{value}");
                    let slowly = syntax.parse(&value).next_expression();
                    assert_eq!(syntax.parse(&value).next(), slowly, "{value}");
                    taken += 1;
                }
            }
            assert!(taken > 100);
        }
    }
}
