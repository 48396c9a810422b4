//! The secrets inside a secret: what a program may take out of it and print alone.

use std::collections::BTreeSet;

use percent_encoding::percent_decode_str;
use serde_json::Value;

use crate::SHORTEST_ANYWHERE;
use crate::guess::{is_harmless, is_host, is_words, names_a_secret};
use crate::pairs::secret_values;

/// A password in a URL in a line of a JSON field is this deep.
const DEEPEST: usize = 4;
/// Parts overlap. A text that reads as every format at once would have hundreds of its own size.
const ROOM_PER_BYTE: usize = 6;

/// The parts of `secret` that are secrets too, if they are long enough to be masked alone.
pub(crate) fn parts(secret: &str) -> BTreeSet<String> {
    let mut found = BTreeSet::from([secret.to_owned()]);
    let mut unopened = vec![secret.to_owned()];
    let mut room = ROOM_PER_BYTE * secret.len().max(1024);
    for _ in 0..DEEPEST {
        for text in std::mem::take(&mut unopened) {
            for part in directly_inside(text.trim()) {
                let is_masked_alone = part.len() >= SHORTEST_ANYWHERE && !is_armour(&part);
                if is_masked_alone && part.len() <= room && found.insert(part.clone()) {
                    room -= part.len();
                    unopened.push(part);
                }
            }
        }
    }
    found.remove(secret);
    found
}

/// The first or the last line of PEM.
fn is_armour(text: &str) -> bool {
    let label = text.strip_prefix("-----BEGIN ").or(text.strip_prefix("-----END "));
    label.and_then(|label| label.strip_suffix("-----")).is_some_and(|label| !label.contains("--"))
}

fn directly_inside(text: &str) -> Vec<String> {
    let mut parts = Vec::new();
    if let Ok(json @ (Value::Object(_) | Value::Array(_))) = serde_json::from_str(text) {
        add_fields("", &json, &mut parts);
    } else if text.contains(['\n', '\r']) {
        for line in text.split(['\n', '\r']) {
            add_line(line.trim(), &mut parts);
        }
    } else {
        for password in secret_values(text).into_iter().chain(logins(text)) {
            parts.push(password.to_owned());
            parts.push(percent_decode_str(password).decode_utf8_lossy().into_owned());
        }
        parts.extend(announced_tokens(text).chain(random_tokens(text)).map(str::to_owned));
    }
    parts
}

/// The parser has bounded the depth.
fn add_fields(key: &str, json: &Value, parts: &mut Vec<String>) {
    let mut add = |text: String| {
        if text.len() >= SHORTEST_ANYWHERE && !is_harmless(key, &text) {
            parts.push(text);
        }
    };
    match json {
        Value::String(text) => add(text.clone()),
        Value::Number(number) => add(number.to_string()),
        Value::Array(items) => {
            for item in items {
                add_fields(key, item, parts);
            }
        }
        Value::Object(fields) => {
            for (key, field) in fields {
                parts.extend(random_tokens(key).map(str::to_owned));
                add_fields(key, field, parts);
            }
        }
        Value::Bool(_) | Value::Null => {}
    }
}

fn add_line(line: &str, parts: &mut Vec<String>) {
    let is_heading = line.starts_with('[') && line.ends_with(']') || line.ends_with(':');
    if line.len() < SHORTEST_ANYWHERE || is_heading && is_words(line) {
        return;
    }
    let (key, value) = entry(line).unwrap_or(("", line));
    if !is_harmless(key, value) {
        parts.extend([line.to_owned(), value.to_owned()]);
    }
}

/// The key and the value of a line of INI, YAML or the like.
fn entry(line: &str) -> Option<(&str, &str)> {
    let (key, rest) = line.split_at(line.find([':', '='])?);
    let value = rest.strip_prefix(": ").or(rest.strip_prefix('='))?;
    let value = value.trim_matches([' ', '"', '\'', ',']);
    // The last line of base64 ends in `=` too.
    let is_padding = value.is_empty() || value == "=";
    (is_words(key) && !is_padding).then_some((key, value))
}

/// Each `user:password` and its password, in URLs or standing alone.
fn logins(text: &str) -> Vec<&str> {
    let mut logins = Vec::new();
    for rest in text.split("://").skip(1) {
        let authority = rest.split(['/', '?', '#']).next().unwrap_or_default();
        // A password that nobody encoded may hold those marks itself.
        let at_sign = authority.rsplit_once('@').or(rest.rsplit_once('@'));
        logins.extend(at_sign.map(|(login, _)| login));
    }
    if !text.contains("://") && !text.contains(' ') {
        logins.push(text);
        logins.extend(text.rsplit_once('@').map(|(login, _)| login));
    }
    let mut found = Vec::new();
    for login in logins {
        // Neo4j and Oracle write `user/password`.
        let is_user = |user: &str| {
            user.starts_with(char::is_lowercase) && user.chars().all(char::is_alphanumeric)
        };
        let with_slash = login.split_once('/').filter(|(user, _)| is_user(user) && is_words(user));
        match login.split_once(':').or(with_slash) {
            Some((_, "")) | None => {}
            Some((_, password)) => found.extend([login, password]),
        }
    }
    found
}

/// What follows the scheme of an `Authorization` header, or an option such as `--password`.
fn announced_tokens(text: &str) -> impl Iterator<Item = &str> {
    let announces = |word: &str| {
        let word = word.rsplit(['=', ':', '"', '\'']).next().unwrap_or_default();
        let schemes = ["Bearer", "Basic", "Token", "ApiKey"];
        let is_option =
            matches!(word, "-p" | "-a") || word.starts_with('-') && names_a_secret(word);
        is_option || schemes.iter().any(|scheme| scheme.eq_ignore_ascii_case(word))
    };
    let pairs = text.split_whitespace().zip(text.split_whitespace().skip(1));
    pairs.filter(move |(word, _)| announces(word)).flat_map(|(_, token)| {
        let token = token.trim_matches(['"', '\'']);
        // In a list of headers, the next one follows with no space.
        [token, token.split([',', ';', '"', '\'']).next().unwrap_or_default()]
    })
}

/// What looks drawn at random, wherever it stands: in a webhook's path, say, or in a list of keys.
fn random_tokens(text: &str) -> impl Iterator<Item = &str> {
    // Outside a URL, a slash is likelier to be one of base64's.
    let joiners = if text.contains("://") { "-_.~+" } else { "-_.~+/" };
    text.split(|c: char| !c.is_alphanumeric() && !joiners.contains(c))
        .filter(|token| token.len() >= SHORTEST_ANYWHERE && !is_words(token) && !is_host(token))
}
