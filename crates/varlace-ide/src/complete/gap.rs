//! What may stand at the caret, and how far the name there reaches.
//!
//! The parser finds the expression. Its body is unfinished, so only the marks in it are read here.

use varlace::Dialect;
use varlace::ast::{Expression, Flaw, Malformed, OPENER, Segment, Span, Term};
use varlace::grammar::{Boundary, Syntax};

const CLOSER: &str = "}}";

/// The place of one name in an expression.
pub(super) struct Gap<'a> {
    pub(super) role: Role<'a>,
    /// The whole name, on both sides of the caret.
    pub(super) span: Span,
    /// Whether the expression has its closer. If not, what follows the caret may be no part of it.
    pub(super) is_closed: bool,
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

impl Role<'_> {
    fn is_argument(self) -> bool {
        matches!(self, Self::ArgumentOfFunction(_) | Self::ArgumentOfFilter(_))
    }
}

impl<'a> Gap<'a> {
    /// There is none outside an expression, and in a string. Of `text`, only what is before `end` counts.
    pub(super) fn at(dialect: &Dialect, text: &'a str, caret: usize, end: usize) -> Option<Self> {
        let (before, after) = text.get(..end)?.split_at_checked(caret)?;
        let inside = open_expression(&dialect.syntax, before)?;
        let (role, typed) = role(dialect, inside)?;
        let (rest_of_name, after_name) = split_name(&dialect.syntax, inside, after);
        let next = after_name.trim_ascii_start();
        let only_names = next.trim_start_matches(|c: char| is_of_name(c) || c == ' ');
        let ends_argument = role.is_argument() && next.starts_with([')', ',']);
        let is_closed =
            only_names.starts_with(CLOSER) || next.starts_with(['|', '(']) || ends_argument;
        let closer = match (is_closed, role.is_argument()) {
            (true, true) if !ends_argument => ")",
            (true, _) => "",
            (false, true) => ") }}",
            (false, false) if inside.starts_with(' ') => " }}",
            (false, false) => CLOSER,
        };
        let span = Span::new(caret - typed.len(), caret + rest_of_name.len());
        Some(Self { role, span, is_closed, has_parenthesis: next.starts_with('('), closer })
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
        let name = || Span::new(start, at).of(inside).trim_ascii();
        let is_argument = role.is_argument();
        role = match (character, role) {
            ('"' | '\'', _) if syntax.strings || is_argument => {
                skip_string(&mut characters, character)?;
                if is_argument { role } else { Role::Nothing }
            }
            ('|', _) if syntax.max_filters > 0 => {
                Role::Filter { follows_reference: matches!(role, Role::Term) }
            }
            ('(', Role::Term) if syntax.calls && dialect.rules.functions.contains_key(name()) => {
                Role::ArgumentOfFunction(name())
            }
            ('(', Role::Filter { .. }) => Role::ArgumentOfFilter(name()),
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

/// The part of a name that follows the caret, and the rest. `inside` is what comes before the caret.
fn split_name<'a>(syntax: &Syntax, inside: &str, after: &'a str) -> (&'a str, &'a str) {
    // A service's name may have spaces in it, so a whole reference is left to the parser.
    let whole = [OPENER, inside, after].concat();
    let length = match syntax.parse(&whole).next() {
        Some(Segment::Expression(Expression {
            term: Term::Reference(reference), filters, ..
        })) if filters.text.is_empty() => {
            reference.key.span().end.saturating_sub(OPENER.len() + inside.len())
        }
        _ => after.len() - after.trim_start_matches(is_of_name).len(),
    };
    after.split_at_checked(length).unwrap_or(("", after))
}

fn is_of_name(character: char) -> bool {
    character.is_alphanumeric() || "_-.".contains(character)
}
