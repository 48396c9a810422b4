//! `.env` files.
//!
//! ```text
//! line  = [ ["export"] key [ ("=" | ": ") value ] ] [ "#" comment ]
//! value = 'text' | `text` | "text with escapes" | text up to a space and "#"
//! ```

mod dollars;
mod value;
mod write;

use std::collections::{BTreeMap, BTreeSet};

pub(crate) use dollars::{Dollars, Present, has_shell_variable};
use varlace::Dialect;
use varlace::grammar::Syntax;
pub(super) use write::{misreaders, position, quoted};

use self::value::Flaw;
pub(crate) use self::value::Text;
use super::{Contents, Pair, fault};
use crate::{Result, Source};

const LONGEST_WORD: usize = 20;

/// A line with a key, and any more lines of its value.
pub(crate) struct Line<'a> {
    pub(crate) number: usize,
    pub(crate) key: &'a str,
    /// `None` if the key stands alone.
    pub(crate) value: Option<Text>,
    /// Those straight above it, and the one after its value.
    pub(crate) comments: Vec<&'a str>,
}

/// The values of a file, before anything is made of their `$NAME`.
#[derive(Default)]
struct Parsed<'a> {
    /// By key, the last value and its line.
    values: BTreeMap<&'a str, (Text, usize)>,
    repeated: BTreeSet<&'a str>,
    /// Each key without a value, and its line.
    bare: Vec<(&'a str, usize)>,
}

pub(super) fn read(source: &Source, dialect: &Dialect, dollars: &Dollars<'_>) -> Result<Contents> {
    let parsed = parse(source, dialect, dollars)?;
    let mut contents = Contents::default();
    for (&key, &(ref value, line)) in &parsed.values {
        let text = dollars
            .settle(key, value, &parsed, &dialect.syntax)
            .map_err(|(what, help)| fault(source, line, what).with_help(help))?;
        match text {
            Some(text) => drop(contents.pairs.insert(key.to_owned(), Pair { text, line })),
            None => contents.bare.push(key.to_owned()),
        }
    }
    for &(key, line) in parsed.bare.iter().filter(|(key, _)| !parsed.values.contains_key(key)) {
        let name = if is_surely_a_key(key) { key.to_owned() } else { format!("line {line}") };
        contents.bare.push(name);
    }
    Ok(contents)
}

fn parse<'a>(source: &'a Source, dialect: &Dialect, dollars: &Dollars<'_>) -> Result<Parsed<'a>> {
    let syntax = (!matches!(dollars, Dollars::Literal)).then_some(&dialect.syntax);
    let mut parsed = Parsed::default();
    each_line(source, dialect, syntax, |Line { number, key, value, .. }| match value {
        None => parsed.bare.push((key, number)),
        Some(value) => {
            if parsed.values.insert(key, (value, number)).is_some() {
                parsed.repeated.insert(key);
            }
        }
    })?;
    Ok(parsed)
}

/// The lines of a file that another program reads, to which `${{ … }}` is text like any other.
pub(crate) fn lines<'a>(source: &'a Source, dialect: &Dialect) -> Result<Vec<Line<'a>>> {
    let mut lines = Vec::new();
    each_line(source, dialect, None, |line| lines.push(line)).map(|()| lines)
}

fn each_line<'a>(
    source: &'a Source,
    dialect: &Dialect,
    syntax: Option<&Syntax>,
    mut each: impl FnMut(Line<'a>),
) -> Result<()> {
    let mut lines = (1..).zip(source.text_to_parse()?.split(['\n', '\r']));
    let mut above = Vec::new();
    while let Some((number, line)) = lines.next() {
        if line.trim().is_empty() {
            above.clear();
            continue;
        } else if is_blank(line) {
            above.push(line);
            continue;
        }
        let mut comments = std::mem::take(&mut above);
        let (key, rest) = split_key(line);
        let is_yaml = |value: &&str| value.starts_with(char::is_whitespace) && !is_blank(value);
        let Some(value) = rest.strip_prefix('=').or(rest.strip_prefix(':').filter(is_yaml)) else {
            if is_blank(rest) && dialect.key.accepts(key) {
                each(Line { number, key, value: None, comments });
                continue;
            }
            return Err(fault(source, number, "this line is not KEY=value")
                .with_help("put a value of several lines in quotes"));
        };
        let value = value::read(value, &mut lines.by_ref().map(|(_, line)| line), syntax);
        let (value, comment) = value.map_err(|flaw| match flaw {
            Flaw::Unclosed => fault(source, number, "this quote is never closed"),
            Flaw::TextAfterQuote => {
                fault(source, number, "this value has text after its closing quote")
                    .with_help("put all of it in another kind of quotes")
            }
        })?;
        comments.extend((!comment.trim().is_empty()).then_some(comment));
        each(Line { number, key, value: Some(value), comments });
    }
    Ok(())
}

/// Whether the text is white space and perhaps a comment.
fn is_blank(text: &str) -> bool {
    let text = text.trim_start();
    text.is_empty() || text.starts_with('#')
}

/// A line's key, and what follows its spaces.
fn split_key(line: &str) -> (&str, &str) {
    let (first, rest) = split_word(line.trim_start());
    let is_export = first == "export" && !rest.starts_with(['=', ':']) && !is_blank(rest);
    if is_export { split_word(rest) } else { (first, rest) }
}

fn split_word(text: &str) -> (&str, &str) {
    let end = text.find(|c: char| c == '=' || c == ':' || c.is_whitespace());
    let (word, rest) = text.split_at(end.unwrap_or(text.len()));
    (word, rest.trim_start())
}

/// A line without `=` may also be the rest of a secret that was pasted without quotes.
pub(crate) fn is_surely_a_key(text: &str) -> bool {
    let is_word = |word: &str| {
        let letters = word.trim_end_matches(|c: char| c.is_ascii_digit());
        word.len() <= LONGEST_WORD && letters.bytes().all(|byte| byte.is_ascii_uppercase())
    };
    text.split('_').all(is_word)
}
