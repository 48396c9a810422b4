//! What may stand at the caret, and how far the name there reaches.
//!
//! The parser finds the expression. Its body is unfinished, so only the marks in it are read here.

use varlace::Dialect;
use varlace::ast::{Flaw, Malformed, OPENER, Segment, Span};
use varlace::grammar::{Boundary, Syntax};

const CLOSER: &str = "}}";

/// The place of one name in an expression.
pub(super) struct Gap<'a> {
    pub(super) role: Role<'a>,
    /// The whole name, on both sides of the caret.
    pub(super) span: Span,
    /// Whether a `(` follows the name.
    pub(super) has_parenthesis: bool,
    /// What must follow a finished name to close the expression. It is empty if something else follows.
    pub(super) closer: &'static str,
}

#[derive(Clone, Copy)]
pub(super) enum Role<'a> {
    Term,
    /// Only the first filter after a reference may be `default`.
    Filter {
        follows_reference: bool,
    },
    ArgumentOfFunction(&'a str),
    ArgumentOfFilter(&'a str),
    /// A call has ended, and only a mark can follow.
    Nothing,
}

impl<'a> Gap<'a> {
    /// There is none outside an expression, and in a string.
    pub(super) fn at(dialect: &Dialect, text: &'a str, caret: usize) -> Option<Self> {
        let (before, after) = text.split_at_checked(caret)?;
        let inside = open_expression(&dialect.syntax, before)?;
        let (role, typed) = role(dialect, inside)?;
        let (rest_of_name, after_name) = split_name(&dialect.syntax, after);
        let next = after_name.trim_ascii_start();
        let goes_on = next.starts_with(CLOSER) || next.starts_with(['|', '(', ')', ',']);
        let closer = match role {
            _ if goes_on => "",
            Role::ArgumentOfFunction(_) | Role::ArgumentOfFilter(_) => ") }}",
            _ if inside.starts_with(' ') => " }}",
            _ => CLOSER,
        };
        let span = Span::new(caret - typed.len(), caret + rest_of_name.len());
        Some(Self { role, span, has_parenthesis: next.starts_with('('), closer })
    }
}

/// What follows the opener of the expression that `text` leaves open.
fn open_expression<'a>(syntax: &Syntax, text: &'a str) -> Option<&'a str> {
    let mut syntax = syntax.clone();
    // Where an open expression is only text, it gets offers all the same.
    if syntax.boundary == Boundary::OneRun {
        syntax.boundary = Boundary::FirstCloser;
    }
    let Segment::Malformed(Malformed { flaw: Flaw::Unterminated, source, .. }) =
        syntax.parse(text).last()?
    else {
        return None;
    };
    let inside = source.text.strip_prefix(OPENER)?;
    // An earlier opener may be open too. One behind a quote is part of a string.
    match inside.rsplit_once(OPENER) {
        Some((earlier, last)) if !earlier.contains(['"', '\'']) => Some(last),
        _ => Some(inside),
    }
}

/// The role of the last name of `inside`, and what has been typed of that.
fn role<'a>(dialect: &Dialect, inside: &'a str) -> Option<(Role<'a>, &'a str)> {
    let syntax = &dialect.syntax;
    let (mut role, mut start) = (Role::Term, 0);
    let mut characters = inside.char_indices();
    while let Some((at, character)) = characters.next() {
        let name = Span::new(start, at).of(inside).trim_ascii();
        let is_argument = matches!(role, Role::ArgumentOfFunction(_) | Role::ArgumentOfFilter(_));
        role = match (character, role) {
            ('"' | '\'', _) if syntax.strings || is_argument => {
                skip_string(&mut characters, character)?;
                if is_argument { role } else { Role::Nothing }
            }
            ('|', _) if syntax.max_filters > 0 => {
                Role::Filter { follows_reference: matches!(role, Role::Term) }
            }
            ('(', Role::Term) if syntax.calls && dialect.rules.functions.contains_key(name) => {
                Role::ArgumentOfFunction(name)
            }
            ('(', Role::Filter { .. }) => Role::ArgumentOfFilter(name),
            (',', _) if is_argument => role,
            (')', _) if is_argument => Role::Nothing,
            _ => continue,
        };
        start = characters.offset();
    }
    let typed = inside.get(start..)?.trim_ascii_start();
    let follows_string = Span::new(0, start).of(inside).ends_with(['"', '\'']);
    (!follows_string).then_some((role, typed))
}

/// Fails if the string is not closed.
fn skip_string(characters: &mut std::str::CharIndices<'_>, quote: char) -> Option<()> {
    loop {
        match characters.next()?.1 {
            '\\' if quote == '"' => _ = characters.next(),
            character if character == quote => return Some(()),
            _ => {}
        }
    }
}

/// The part of a name that follows the caret, and the rest.
fn split_name<'a>(syntax: &Syntax, after: &'a str) -> (&'a str, &'a str) {
    let until_closer = after.split_once(CLOSER).map(|(inside, _)| inside);
    let length = match until_closer.filter(|inside| !inside.contains(OPENER)) {
        // A service's name may have spaces in it.
        Some(inside)
            if syntax.quoted_services && !inside.contains('(') && !inside.contains(')') =>
        {
            inside.trim_ascii_end().len()
        }
        _ => {
            let is_of_name = |c: char| c.is_alphanumeric() || "_-.".contains(c);
            after.len() - after.trim_start_matches(is_of_name).len()
        }
    };
    after.split_at_checked(length).unwrap_or(("", after))
}
