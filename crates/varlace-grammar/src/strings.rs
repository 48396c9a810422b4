//! Strings: `"…"` with `\"` and `\\` as escapes, and `'…'` with none.

use std::borrow::Cow;

use crate::body::{NO_MATCH, Parsed};

/// A string that stands for exactly `text`.
pub fn quote(text: &str) -> String {
    format!("\"{}\"", text.replace('\\', "\\\\").replace('"', "\\\""))
}

/// The text that a string token stands for.
pub fn unquote(string: &str) -> Cow<'_, str> {
    let inside = string.get(1..string.len().saturating_sub(1)).unwrap_or_default();
    if !string.starts_with('"') || !inside.contains('\\') {
        return Cow::Borrowed(inside);
    }
    let mut text = String::with_capacity(inside.len());
    let mut characters = inside.chars().peekable();
    while let Some(c) = characters.next() {
        text.push(characters.next_if(|&next| c == '\\' && matches!(next, '"' | '\\')).unwrap_or(c));
    }
    Cow::Owned(text)
}

/// The length of the string that `text` starts with, quotes included.
pub(crate) fn length(text: &[u8]) -> Option<usize> {
    match text {
        [b'\'', rest @ ..] => Some(memchr::memchr(b'\'', rest)? + 2),
        [b'"', ..] => {
            let mut at = 1;
            loop {
                at += memchr::memchr2(b'"', b'\\', text.get(at..)?)?;
                if text.get(at) == Some(&b'"') {
                    return Some(at + 1);
                }
                at += 2;
            }
        }
        _ => None,
    }
}

pub(crate) fn string(input: &str) -> Parsed<'_, &str> {
    let split = length(input.as_bytes()).and_then(|length| input.split_at_checked(length));
    split.map(|(string, rest)| (rest, string)).ok_or(NO_MATCH)
}
