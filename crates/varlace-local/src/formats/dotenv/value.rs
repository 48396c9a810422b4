//! One value of a `.env` file. Inside a `${{ … }}`, a quote or a `#` does not end it.

use std::ops::Range;

use varlace::ast::Segment;
use varlace::grammar::Syntax;

use super::is_blank;

#[derive(Default)]
pub(crate) struct Text {
    pub(crate) text: String,
    /// The offset of each `$` that a shell would expand.
    pub(crate) dollars: Vec<usize>,
}

pub(super) enum Flaw {
    Unclosed,
    TextAfterQuote,
}

/// Reads the value that starts in `first`, which follows the `=`, and may go on in `more` lines.
/// Gives it, and any comment after it.
pub(super) fn read<'a>(
    first: &'a str,
    more: &mut dyn Iterator<Item = &'a str>,
    syntax: Option<&Syntax>,
) -> Result<(Text, &'a str), Flaw> {
    let mut characters = first.trim_start().chars();
    let Some(quote @ ('\'' | '"' | '`')) = characters.next() else {
        return Ok(unquoted(first, syntax));
    };
    let mut value = Text::default();
    for line in [characters.as_str()].into_iter().chain(more) {
        match quoted_line(&mut Cursor::new(line, syntax), quote, &mut value) {
            Some(rest) if is_blank(rest) => return Ok((value, rest)),
            Some(_) => return Err(Flaw::TextAfterQuote),
            None => value.text.push('\n'),
        }
    }
    Err(Flaw::Unclosed)
}

/// A backslash is text here, as in a path. So is the `#` of `=#fff`, or of a string in JSON.
fn unquoted<'a>(line: &'a str, syntax: Option<&Syntax>) -> (Text, &'a str) {
    let mut is_in_string = false;
    let mut follows_space = line.starts_with(char::is_whitespace);
    let mut cursor = Cursor::new(line.trim_start(), syntax);
    let mut value = Text::default();
    while let Some((character, is_in_expression)) = cursor.next() {
        let stands_alone =
            value.text.is_empty() && cursor.rest().chars().next().is_none_or(char::is_whitespace);
        match character {
            _ if is_in_expression => {}
            '#' if !is_in_string && (follows_space || stands_alone) => break,
            '"' => is_in_string = !is_in_string && cursor.rest().contains('"'),
            '$' => value.dollars.push(value.text.len()),
            _ => {}
        }
        value.text.push(character);
        follows_space = character.is_whitespace();
        if character == '\\' && cursor.rest().starts_with(['\\', '"', '$']) {
            value.text.extend(cursor.next().map(|(escaped, _)| escaped));
        }
    }
    value.text.truncate(value.text.trim_end().len());
    (value, cursor.rest())
}

/// Adds a line to `value`. If the quote closes in it, gives what follows.
fn quoted_line<'a>(cursor: &mut Cursor<'a>, quote: char, value: &mut Text) -> Option<&'a str> {
    while let Some((character, is_in_expression)) = cursor.next() {
        match character {
            '\\' => {
                let escape = cursor.rest().chars().next().and_then(|next| escape(next, quote));
                match escape {
                    Some(_) if closes_after_backslash(cursor.rest(), quote) => {
                        value.text.push('\\')
                    }
                    Some(text) => {
                        cursor.next();
                        value.text.push_str(text);
                    }
                    None => value.text.push('\\'),
                }
            }
            _ if is_in_expression => value.text.push(character),
            _ if character == quote => return Some(cursor.rest()),
            '$' if quote != '\'' => {
                value.dollars.push(value.text.len());
                value.text.push('$');
            }
            _ => value.text.push(character),
        }
    }
    None
}

/// What a backslash and `next` stand for, inside `quote`.
fn escape(next: char, quote: char) -> Option<&'static str> {
    Some(match (quote, next) {
        ('"', 'n') => "\n",
        ('"', 'r') => "\r",
        ('"', 't') => "\t",
        ('"', 'a') => "\u{7}",
        ('"', 'b') => "\u{8}",
        ('"', 'v') => "\u{b}",
        ('"', 'f') => "\u{c}",
        ('"', '"') => "\"",
        ('"', '$') => "$",
        ('"', '\\') => "\\",
        ('"' | '\'', '\'') => "'",
        ('`', '`') => "`",
        (_, '\\') => r"\\",
        (_, '$') => r"\$",
        _ => return None,
    })
}

/// As in `'C:\dir\'`. In double quotes, a line of JSON may well end in an escaped one.
fn closes_after_backslash(rest: &str, quote: char) -> bool {
    let Some(after) = rest.strip_prefix(quote).filter(|_| quote != '"') else { return false };
    is_blank(after) && !after.ends_with(quote)
}

/// The characters of a line, each with whether it is inside an expression.
struct Cursor<'a> {
    line: &'a str,
    at: usize,
    /// Those that are not passed yet, the nearest last.
    expressions: Vec<Range<usize>>,
}

impl<'a> Cursor<'a> {
    fn new(line: &'a str, syntax: Option<&Syntax>) -> Self {
        let mut expressions = Vec::new();
        for segment in syntax.into_iter().flat_map(|syntax| syntax.parse(line)) {
            if let Segment::Expression(expression) = segment {
                let span = expression.source.span();
                expressions.push(span.start..span.end);
            }
        }
        expressions.reverse();
        Self { line, at: 0, expressions }
    }

    fn rest(&self) -> &'a str {
        self.line.get(self.at..).unwrap_or_default()
    }

    fn next(&mut self) -> Option<(char, bool)> {
        let character = self.rest().chars().next()?;
        self.expressions.pop_if(|expression| expression.end <= self.at);
        let is_in_expression = self.expressions.last().is_some_and(|span| span.contains(&self.at));
        self.at += character.len_utf8();
        Some((character, is_in_expression))
    }
}
