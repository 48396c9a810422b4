//! The ways in which a program is likely to print a secret.

use std::fmt::Write;

use base64::Engine;
use base64::prelude::{BASE64_STANDARD, BASE64_URL_SAFE};
use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, percent_decode_str, utf8_percent_encode};

/// A shorter form would match ordinary text too often.
const SHORTEST_FORM: usize = 8;

/// All that a redactor masks for `secret`: itself, and these forms where they have 8 bytes or more.
///
/// - Percent-encoded, as RFC 3986, `encodeURIComponent`, an HTML form, and Python's `quote` and
///   `quote_plus` write it.
/// - Escaped, as the default JSON encoders of JavaScript, Python, Go and PHP write it.
/// - Base64, standard and URL-safe, wherever it stands in the encoded text.
/// - Each of its lines, trimmed, but for PEM's `-----BEGIN` and `-----END` lines.
/// - If it is a URL, its password, as it stands and decoded.
pub fn forms(secret: &str) -> Vec<Vec<u8>> {
    let mut forms: Vec<Vec<u8>> = base64(secret.as_bytes());
    // Letters and digits, as most draws are, have no other form.
    if !secret.bytes().all(|byte| byte.is_ascii_alphanumeric()) {
        forms.extend(
            percent_encoded(secret)
                .chain(JSON_ENCODERS.iter().map(|it| it.escape(secret)))
                .map(Vec::from),
        );
        let is_armour =
            |line: &str| line.starts_with("-----BEGIN ") || line.starts_with("-----END ");
        let lines = secret.split(['\n', '\r']).map(str::trim);
        forms.extend(
            lines.filter(|line| !(is_armour(line) && line.ends_with("-----"))).map(Vec::from),
        );
        if let Some(password) = url_password(secret) {
            forms.extend([password.into(), percent_decode_str(password).collect()]);
        }
    }
    forms.retain(|form| form.len() >= SHORTEST_FORM);
    forms.extend((!secret.is_empty()).then(|| secret.into()));
    forms.sort_unstable();
    forms.dedup();
    forms
}

fn percent_encoded(secret: &str) -> impl Iterator<Item = String> {
    const COMMON: &AsciiSet = &NON_ALPHANUMERIC.remove(b'-').remove(b'.').remove(b'_');
    const RFC_3986: &AsciiSet = &COMMON.remove(b'~');
    const COMPONENT: &AsciiSet =
        &RFC_3986.remove(b'!').remove(b'*').remove(b'\'').remove(b'(').remove(b')');
    const PATH: &AsciiSet = &RFC_3986.remove(b'/');
    const FORM: &AsciiSet = &COMMON.remove(b'*');
    let encode = |set: &'static AsciiSet| utf8_percent_encode(secret, set).to_string();
    let with_plus = [FORM, RFC_3986].map(|set| encode(set).replace("%20", "+"));
    [RFC_3986, COMPONENT, PATH].map(encode).into_iter().chain(with_plus)
}

/// What an encoder escapes beyond what JSON demands.
struct JsonEncoder {
    as_unicode: fn(char) -> bool,
    slash: bool,
}

/// JavaScript, Python, Go and PHP.
const JSON_ENCODERS: [JsonEncoder; 4] = [
    JsonEncoder { as_unicode: |_| false, slash: false },
    JsonEncoder { as_unicode: |c| c > '~', slash: false },
    JsonEncoder {
        as_unicode: |c| matches!(c, '<' | '>' | '&' | '\u{2028}' | '\u{2029}'),
        slash: false,
    },
    JsonEncoder { as_unicode: |c| !c.is_ascii(), slash: true },
];

impl JsonEncoder {
    fn escape(&self, text: &str) -> String {
        let mut escaped = String::with_capacity(text.len());
        for c in text.chars() {
            match c {
                '"' | '\\' => escaped.extend(['\\', c]),
                '/' if self.slash => escaped.push_str("\\/"),
                '\n' => escaped.push_str("\\n"),
                '\r' => escaped.push_str("\\r"),
                '\t' => escaped.push_str("\\t"),
                '\u{8}' => escaped.push_str("\\b"),
                '\u{c}' => escaped.push_str("\\f"),
                _ if c < ' ' || (self.as_unicode)(c) => {
                    for unit in c.encode_utf16(&mut [0; 2]) {
                        // Writing to a string cannot fail.
                        let _ = write!(escaped, "\\u{unit:04x}");
                    }
                }
                _ => escaped.push(c),
            }
        }
        escaped
    }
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
            forms.push(if before == 0 && own.len() < SHORTEST_FORM {
                encoded
            } else {
                own.to_vec()
            });
        }
    }
    forms
}

fn url_password(secret: &str) -> Option<&str> {
    let (_, rest) = secret.split_once("://")?;
    let authority = rest.split(['/', '?', '#']).next()?;
    // A password that nobody encoded may hold those marks itself.
    let (login, _) = authority.rsplit_once('@').or_else(|| rest.rsplit_once('@'))?;
    Some(login.split_once(':')?.1)
}
