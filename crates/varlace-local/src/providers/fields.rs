//! One field of a secret that is a JSON object.

use std::collections::BTreeMap;

use serde_json::value::RawValue;

use super::Why;

pub(super) type Fields<'a> = BTreeMap<String, &'a RawValue>;

/// A string is its text. Anything else is its JSON as it was stored, so `1.10` stays `1.10`.
pub(super) fn field(fields: &Fields<'_>, name: &str) -> Result<String, Why> {
    let json = fields.get(name).map(|value| value.get()).filter(|&json| json != "null");
    let json = json.ok_or_else(|| format!("the secret has no field `{name}`"))?;
    if !json.starts_with('"') {
        return Ok(json.to_owned());
    }
    serde_json::from_str(json).map_err(|_| format!("the field `{name}` is not Unicode text"))
}
