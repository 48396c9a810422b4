//! Reads a `.env` or JSON file. No error quotes any of its text.

use std::collections::BTreeMap;

use dotenv::{EnvLoader, EnvSequence, ParseErrorKind};
use serde_json::value::RawValue;
use varlace::grammar::NameRule;

use crate::{Error, Result, Source};

type Pairs = BTreeMap<String, String>;

/// The variables of a file, by key.
pub(crate) fn read(source: &Source, keys: &NameRule) -> Result<Pairs> {
    let pairs = if source.text.trim_start().starts_with(['{', '[']) {
        json(source)
    } else {
        dotenv(source)
    }?;
    match pairs.keys().find(|key| !keys.accepts(key)) {
        Some(key) => Err(fault(
            source,
            line_at(source, source.text.find(key.as_str())),
            &format!("a key is {}", keys.description),
        )),
        None => Ok(pairs),
    }
}

fn fault(source: &Source, line: usize, what: &str) -> Error {
    Error::new("bad_import", format!("{}:{line}: {what}; nothing was imported", source.name))
}

fn line_at(source: &Source, offset: Option<usize>) -> usize {
    source.text.bytes().take(offset.unwrap_or(0)).filter(|&byte| byte == b'\n').count() + 1
}

fn json(source: &Source) -> Result<Pairs> {
    let object: BTreeMap<String, &RawValue> =
        serde_json::from_str(&source.text).map_err(|error| {
            // An error of type quotes what it found, and one of syntax does not.
            let why =
                if error.is_data() { "it is not one object".to_owned() } else { error.to_string() };
            fault(source, error.line(), &format!("this JSON cannot be read: {why}"))
        })?;
    let pair = |(key, raw): (String, &RawValue)| {
        let raw = raw.get();
        let line = || line_at(source, raw.as_ptr().addr().checked_sub(source.text.as_ptr().addr()));
        match raw.bytes().next() {
            Some(b'"') => Ok((
                key,
                serde_json::from_str(raw)
                    .map_err(|_| fault(source, line(), "this string is not Unicode"))?,
            )),
            Some(b'{' | b'[' | b'n') => Err(fault(
                source,
                line(),
                "a value must be a string, a number or a boolean, and not nested or null",
            )),
            _ => Ok((key, raw.to_owned())),
        }
    };
    object.into_iter().map(pair).collect()
}

fn parse(text: &str) -> std::result::Result<Pairs, dotenv::Error> {
    Ok(EnvLoader::with_reader(text.as_bytes())
        .sequence(EnvSequence::InputOnly)
        .substitution(false)
        .load()?
        .into_iter()
        .collect())
}

fn dotenv(source: &Source) -> Result<Pairs> {
    let mut pairs = parse(&source.text).map_err(|error| match error {
        dotenv::Error::Parse(error, _) => fault(
            source,
            error.line(),
            match error.kind() {
                ParseErrorKind::UnterminatedQuote(_) => "this quote is never closed",
                ParseErrorKind::TrailingCharacters => "there is text after the closing quote",
                ParseErrorKind::InvalidValueCharacter(_) => "a value cannot hold a NUL byte",
                _ => "this line is not KEY=value; put a value of several lines in quotes",
            },
        ),
        _ => fault(source, 1, "this is not a .env file"),
    })?;
    let mut meant = Pairs::new();
    for line in source.text.lines().filter(|line| line.contains(['\\', '#'])) {
        // A line inside another's quotes may look like an entry, but is not what the file's key holds.
        let entry = parse(line)
            .ok()
            .and_then(|it| it.into_iter().next())
            .filter(|(key, text)| pairs.get(key) == Some(text));
        meant.extend(entry.and_then(|_| parse(&escaped(line)?).ok()).into_iter().flatten());
    }
    pairs.extend(meant);
    Ok(pairs)
}

/// Outside double quotes people mean a backslash as text, as in JSON or a path, and `=#fff` as a
/// value. The parser reads an escape and a comment, unless they are escaped.
fn escaped(line: &str) -> Option<String> {
    let (key, value) =
        line.split_once('=').filter(|(_, value)| !value.trim_start().starts_with('"'))?;
    let is_quoted = value.trim_start().starts_with('\'');
    let starts_with_hash =
        value.strip_prefix('#').is_some_and(|rest| rest.starts_with(|c: char| !c.is_whitespace()));
    let (mut escaped, mut characters) =
        (format!("{key}={}", if starts_with_hash { "\\" } else { "" }), value.chars());
    while let Some(c) = characters.next() {
        match (c, (c == '\\').then(|| characters.next()).flatten()) {
            ('\\', Some('\'')) if is_quoted => escaped.push_str("\\'"),
            ('\\', Some('"')) if !is_quoted => escaped.push_str(r#"\\\""#),
            ('\\', Some('\\')) => escaped.push_str(r"\\\\"),
            ('\\', next) => escaped.extend(['\\', '\\'].into_iter().chain(next)),
            _ => escaped.push(c),
        }
    }
    Some(escaped)
}

/// Whether `text` has `$NAME` or `${NAME}`, which a shell would expand.
pub(crate) fn has_shell_variable(text: &str) -> bool {
    let is_name = |rest: &str| {
        rest.strip_prefix('{')
            .unwrap_or(rest)
            .starts_with(|c: char| c.is_ascii_alphabetic() || c == '_')
    };
    text.split('$').skip(1).any(is_name)
}
