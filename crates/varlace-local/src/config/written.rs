//! A variable as a TOML file has it.

use std::sync::Arc;

use toml::Value;
use varlace::Tier;

use super::tables::Values;
use crate::{Diagnostic, Error, Location, Result, Source};

/// How specific a value's place is: first by its layer, and within one layer by its tier.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Rank {
    /// 0 is the base.
    pub(crate) depth: usize,
    pub(crate) tier: Tier,
}

#[derive(Clone, Debug)]
pub(crate) struct WrittenValue {
    /// `None` is `{ required = true }`.
    pub(crate) text: Option<String>,
    pub(crate) rank: Rank,
    pub(crate) key: Location,
    pub(crate) value: Location,
}

/// Reads a table of variables. A number, a boolean or a date is its text as typed.
pub(super) fn values<'a>(
    source: &Arc<Source>,
    table: &'a Values,
    rank: Rank,
) -> Result<Vec<(&'a str, WrittenValue)>> {
    let (mut values, mut errors) = (Vec::with_capacity(table.0.len()), Vec::new());
    for (name, raw) in &table.0 {
        let (key, value) = (Location::new(source, name.span()), Location::new(source, raw.span()));
        let text = match raw.get_ref() {
            Value::String(text) => Some(text.clone()),
            Value::Table(table)
                if table.len() == 1 && table.get("required") == Some(&Value::Boolean(true)) =>
            {
                None
            }
            Value::Table(_) | Value::Array(_) => {
                let message = "a value is text, a number, a boolean or { required = true }";
                let fault = Diagnostic::new("bad_config", message).at(key);
                errors.push(fault.with_help("put a key with a dot in quotes"));
                continue;
            }
            _ => Some(value.text().to_owned()),
        };
        values.push((name.get_ref().as_str(), WrittenValue { text, rank, key, value }));
    }
    if errors.is_empty() { Ok(values) } else { Err(Error(errors)) }
}
