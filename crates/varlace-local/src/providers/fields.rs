//! One field of a secret that is a JSON object.

use std::collections::BTreeMap;

use serde_json::value::RawValue;

use super::Why;

pub(super) type Fields<'a> = BTreeMap<String, &'a RawValue>;

/// A string is its text. Anything else is its JSON, with numbers as they were stored: `1.10` stays `1.10`.
pub(super) fn field(fields: &Fields<'_>, name: &str) -> Result<String, Why> {
    match fields.get(name).map(|value| value.get()) {
        None => Err(format!("the secret has no field `{name}`")),
        Some("null") => Err(format!("the field `{name}` is null")),
        Some(json) if json.starts_with('"') => serde_json::from_str(json)
            .map_err(|_| format!("the field `{name}` is not Unicode text")),
        Some(json) => Ok(without_layout(json)),
    }
}

/// `vault` indents a field as a part of its whole answer.
fn without_layout(json: &str) -> String {
    let (mut is_in_string, mut is_escaped) = (false, false);
    let is_kept = |c: &char| {
        is_in_string ^= *c == '"' && !is_escaped;
        is_escaped = *c == '\\' && !is_escaped;
        is_in_string || !c.is_ascii_whitespace()
    };
    json.chars().filter(is_kept).collect()
}
