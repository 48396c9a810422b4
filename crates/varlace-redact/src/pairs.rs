//! Reads `key=value` pairs as connection strings, queries and command lines have them.

use crate::guess::names_a_secret;

const QUOTES: [char; 2] = ['"', '\''];
const SEPARATORS: [char; 4] = [';', '&', ',', ' '];

/// The values in one line whose keys name a secret.
pub(crate) fn secret_values(line: &str) -> Vec<&str> {
    let mut values = Vec::new();
    let mut rest = line;
    while let Some((before, after)) = rest.split_once(['=', ':']) {
        let is_colon = rest.as_bytes().get(before.len()) == Some(&b':');
        let is_pair = !is_colon || before.ends_with(QUOTES) || after.starts_with(' ');
        let key = before.trim_end_matches([' ', '"', '\'']).rsplit(is_outside_key).next();
        rest = after;
        if !is_pair || !key.is_some_and(names_a_secret) {
            continue;
        }
        let after = after.trim_start();
        if let Some((value, remainder)) = quoted(after) {
            values.push(value);
            rest = remainder;
            continue;
        }
        // The mark before a pair is the one that ends it. A line's first pair may end at any.
        let (value, remainder) = match separator_in(before) {
            Some(separator) => until(after, &[separator]),
            None => until(after, &SEPARATORS),
        };
        if values.is_empty() {
            values.extend(SEPARATORS.map(|separator| until(after, &[separator]).0));
        }
        values.push(value);
        rest = remainder;
    }
    values
}

fn is_outside_key(c: char) -> bool {
    !c.is_alphanumeric() && !"_-.".contains(c)
}

/// The mark that stands before the key at the end of `text`. A key may have spaces: `;User Id`.
fn separator_in(text: &str) -> Option<char> {
    match text.chars().rfind(|c| ";&?,".contains(*c)) {
        Some('?') => Some('&'),
        None if text.trim_end().contains(' ') => Some(' '),
        mark => mark,
    }
}

fn until<'a>(text: &'a str, separators: &[char]) -> (&'a str, &'a str) {
    text.split_at(text.find(separators).unwrap_or(text.len()))
}

/// The text within the quotes, or ODBC's braces, that `text` starts with; and what follows them.
fn quoted(text: &str) -> Option<(&str, &str)> {
    let (closer, inside) = match text.split_at_checked(1)? {
        ("\"", inside) => ('"', inside),
        ("'", inside) => ('\'', inside),
        ("{", inside) => ('}', inside),
        _ => return None,
    };
    let mut characters = inside.char_indices().peekable();
    while let Some((at, c)) = characters.next() {
        let is_doubled = characters.peek().is_some_and(|(_, next)| *next == closer);
        if c == '\\' || c == closer && is_doubled {
            characters.next();
        } else if c == closer {
            return inside.split_at_checked(at);
        }
    }
    Some((inside, ""))
}
