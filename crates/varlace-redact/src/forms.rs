//! The texts to look for, given a secret.

use std::collections::BTreeSet;

use base64::Engine;
use base64::prelude::{BASE64_STANDARD, BASE64_URL_SAFE};

use crate::SHORTEST_ANYWHERE;
use crate::parts::parts;
use crate::unescape::unescaped;

/// The marks that start an escape, each with an escape of its own.
const STARTERS: [(&str, &str); 3] = [("%", "%25"), ("&", "%26"), ("\\", "%5C")];

/// What printers do that looks like ordinary text in a log: CSV's quotes, and those of Python's `shlex`.
const QUOTINGS: [(&str, &str); 2] = [("\"", "\"\""), ("'", "'\"'\"'")];

/// All that a redactor looks for, in a log as it stands and with its escapes undone.
///
/// That is the secret and each secret inside it: as they are, as they read once printed with
/// escapes, and in base64. A text under 8 bytes counts only as a whole word.
pub fn forms(secret: &str) -> Vec<Vec<u8>> {
    let mut forms = Vec::new();
    add_forms(secret, &mut forms);
    if secret.trim() != secret {
        add_forms(secret.trim(), &mut forms);
    }
    // Letters and digits, as most draws are, have nothing inside them.
    if !is_alphanumeric(secret) {
        for part in parts(secret) {
            add_forms(&part, &mut forms);
        }
    }
    forms.retain(|form| !form.is_empty());
    forms.sort_unstable();
    forms.dedup();
    forms
}

fn is_alphanumeric(text: &str) -> bool {
    text.bytes().all(|byte| byte.is_ascii_alphanumeric())
}

fn add_forms(text: &str, forms: &mut Vec<Vec<u8>>) {
    forms.push(text.into());
    forms
        .extend(base64(text.as_bytes()).into_iter().filter(|form| form.len() >= SHORTEST_ANYWHERE));
    if is_alphanumeric(text) {
        return;
    }
    for spelling in spellings(text.trim()) {
        let form = unescaped(&spelling);
        // What is left of a secret that is mostly backslashes would match any text.
        if form.len() >= SHORTEST_ANYWHERE || form.len() * 2 > text.trim().len() {
            forms.push(form);
        }
    }
}

/// Ways to print `text` that differ even once their escapes are undone.
fn spellings(text: &str) -> BTreeSet<Vec<u8>> {
    // A secret may hold what looks like an escape. Its `%41` stays that only if the printer escapes `%`.
    let mut texts = vec![text.to_owned()];
    for (mark, escaped) in STARTERS.into_iter().filter(|(mark, _)| text.contains(mark)) {
        let with_it_escaped: Vec<String> =
            texts.iter().map(|text| text.replace(mark, escaped)).collect();
        texts.extend(with_it_escaped);
    }
    // An HTML form escapes them all, and has its own way with a space.
    let all_escaped = texts.last().cloned().unwrap_or_default();
    texts.push(all_escaped.replace(' ', "+"));
    texts.extend(QUOTINGS.map(|(mark, quoted)| text.replace(mark, quoted)));
    let mut spellings = BTreeSet::new();
    for text in texts {
        if !text.is_ascii() {
            spellings.insert(in_latin_1(&text));
        }
        spellings.insert(text.into_bytes());
    }
    spellings
}

/// To some printers `\xE9` is a character, and to others a byte.
fn in_latin_1(text: &str) -> Vec<u8> {
    let mut bytes = Vec::new();
    for c in text.chars() {
        match u8::try_from(c) {
            Ok(byte) => bytes.push(byte),
            Err(_) => bytes.extend(c.encode_utf8(&mut [0; 4]).as_bytes()),
        }
    }
    bytes
}

/// For 0, 1 and 2 bytes before the secret, the characters that depend on the secret alone.
fn base64(secret: &[u8]) -> Vec<Vec<u8>> {
    let mut forms = Vec::new();
    for engine in [BASE64_STANDARD, BASE64_URL_SAFE] {
        for (before, padding) in [&[][..], &[0], &[0, 0]].into_iter().enumerate() {
            let encoded = engine.encode([padding, secret].concat()).into_bytes();
            let own = encoded
                .get((before * 8).div_ceil(6)..(before + secret.len()) * 8 / 6)
                .unwrap_or_default();
            // A short secret has too few such characters, but its whole encoding may be long enough.
            let is_too_short = before == 0 && own.len() < SHORTEST_ANYWHERE;
            forms.push(if is_too_short { encoded } else { own.to_vec() });
        }
    }
    forms
}
