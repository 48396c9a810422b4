//! One flat JSON object, whose numbers and booleans are their text.

use std::collections::BTreeMap;

use serde_json::value::RawValue;

use super::{Contents, Pair, fault};
use crate::{Result, Source};

pub(super) fn read(source: &Source) -> Result<Contents> {
    let object: BTreeMap<String, &RawValue> =
        serde_json::from_str(&source.text).map_err(|error| {
            // An error of type quotes what it found, and one of syntax does not.
            let why =
                if error.is_data() { "it is not one object".to_owned() } else { error.to_string() };
            fault(source, error.line(), &format!("this JSON cannot be read: {why}"))
        })?;
    let offset = |raw: &RawValue| raw.get().as_ptr().addr() - source.text.as_ptr().addr();
    let mut entries = Vec::from_iter(object);
    entries.sort_by_key(|(_, raw)| offset(raw));

    let mut contents = Contents::default();
    let (mut line, mut counted) = (1, 0);
    for (key, raw) in entries {
        line += source.text.get(counted..offset(raw)).unwrap_or_default().matches('\n').count();
        counted = offset(raw);
        let text = match raw.get().bytes().next() {
            Some(b'"') => serde_json::from_str(raw.get())
                .map_err(|_| fault(source, line, "this string is not Unicode"))?,
            // Beside its ciphertext, sops keeps a record of its keys.
            Some(b'{') if key == "sops" => continue,
            Some(b'{' | b'[' | b'n') => {
                return Err(fault(source, line, "this value is nested or null")
                    .with_help("a value is a string, a number or a boolean"));
            }
            _ => raw.get().to_owned(),
        };
        contents.pairs.insert(key, Pair { text, line });
    }
    Ok(contents)
}
