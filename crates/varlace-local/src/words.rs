//! Names as the words of a command that a message suggests.

use crate::Address;

/// In quotes if a shell would not take it as one word, as with a service named `My App`.
pub(crate) fn word(text: &str) -> String {
    if text.chars().all(|c| c.is_alphanumeric() || "-_./".contains(c)) {
        return text.to_owned();
    }
    quoted(text)
}

pub(crate) fn quoted(text: &str) -> String {
    format!("'{}'", text.replace('\'', r"'\''"))
}

/// `SERVICE KEY`, or `--shared KEY`.
pub(crate) fn variable(address: &Address) -> String {
    format!("{} {}", word(address.service().unwrap_or("--shared")), word(&address.key))
}
