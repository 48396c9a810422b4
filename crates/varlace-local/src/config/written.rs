//! A variable as a TOML file has it.

use std::sync::Arc;

use toml::Value;
use varlace::{OutsideAddress, Tier, Variable};

use super::tables::Values;
use crate::{Diagnostic, Error, Location, Result, Source, providers};

/// How specific a value's place is: first by its layer, and within one layer by its tier.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Rank {
    /// 0 is the base.
    pub(crate) depth: usize,
    pub(crate) tier: Tier,
}

#[derive(Clone, Debug)]
pub(crate) struct WrittenValue {
    pub(crate) content: Content,
    pub(crate) rank: Rank,
    pub(crate) key: Location,
    pub(crate) value: Location,
}

#[derive(Clone, Debug)]
pub(crate) enum Content {
    Text(String),
    /// `{ required = true }`.
    Required,
    /// `{ from = "…" }`.
    Outside(OutsideAddress),
}

impl WrittenValue {
    pub(crate) fn text(&self) -> Option<&str> {
        match &self.content {
            Content::Text(text) => Some(text),
            Content::Required | Content::Outside(_) => None,
        }
    }

    pub(crate) fn is_required(&self) -> bool {
        matches!(self.content, Content::Required)
    }

    /// The variable as it is typed, with no call evaluated.
    pub(crate) fn variable(&self) -> Variable {
        match &self.content {
            Content::Text(text) => text.as_str().into(),
            Content::Required => Variable::required(),
            Content::Outside(address) => Variable::from_outside(address.clone()),
        }
    }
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
        let content = match raw.get_ref() {
            Value::String(text) => Ok(Content::Text(text.clone())),
            Value::Table(table) => match Vec::from_iter(table).as_slice() {
                [(field, Value::Boolean(true))] if *field == "required" => Ok(Content::Required),
                [(field, Value::String(address))] if *field == "from" => {
                    outside(name.get_ref(), address)
                }
                _ if table.contains_key("from") => {
                    Err(no_value().with_help("`from` is a string, and stands alone"))
                }
                _ => Err(no_value()),
            },
            Value::Array(_) => Err(no_value()),
            _ => Ok(Content::Text(value.text().to_owned())),
        };
        match content {
            Ok(content) => {
                values.push((name.get_ref().as_str(), WrittenValue { content, rank, key, value }))
            }
            Err(fault) => errors.push(fault.at(key)),
        }
    }
    if errors.is_empty() { Ok(values) } else { Err(Error(errors)) }
}

fn no_value() -> Diagnostic {
    let message = "a value is text, a number, a boolean, { required = true } or { from = \"…\" }";
    Diagnostic::new("bad_config", message).with_help("put a key with a dot in quotes")
}

/// What is no address may be the secret itself, so its line is not shown.
fn outside(key: &str, text: &str) -> std::result::Result<Content, Diagnostic> {
    let invalid = |message: String| {
        Diagnostic::new("invalid_address", format!("{key}: {message}")).unquoted()
    };
    let address = text.parse::<OutsideAddress>().map_err(|error| invalid(error.to_string()))?;
    providers::check(&address).map_err(|rule| invalid(rule.to_owned()))?;
    Ok(Content::Outside(address))
}
