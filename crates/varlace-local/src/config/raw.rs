//! A variable's entry as TOML gives it, with the places of the values inside a table.

use std::fmt;

use serde::de::{Error, IgnoredAny, MapAccess, SeqAccess, Visitor};
use serde::{Deserialize, Deserializer};
use toml::{Spanned, Table, Value};

#[derive(Debug)]
pub(super) enum Raw {
    String(String),
    /// A number, a boolean or a date, whose text is what was typed.
    AsTyped,
    Array,
    Table(Box<Fields>),
}

#[derive(Debug, Default)]
pub(super) struct Fields {
    pub(super) value: Option<Spanned<Raw>>,
    pub(super) default: Option<Spanned<Raw>>,
    pub(super) one_of: Option<Vec<Spanned<Raw>>>,
    pub(super) others: Table,
}

impl<'de> Deserialize<'de> for Raw {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_any(AnyValue)
    }
}

struct AnyValue;

impl<'de> Visitor<'de> for AnyValue {
    type Value = Raw;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("a value that TOML allows")
    }

    fn visit_str<E: Error>(self, text: &str) -> Result<Raw, E> {
        Ok(Raw::String(text.to_owned()))
    }

    fn visit_bool<E: Error>(self, _: bool) -> Result<Raw, E> {
        Ok(Raw::AsTyped)
    }

    fn visit_i64<E: Error>(self, _: i64) -> Result<Raw, E> {
        Ok(Raw::AsTyped)
    }

    fn visit_f64<E: Error>(self, _: f64) -> Result<Raw, E> {
        Ok(Raw::AsTyped)
    }

    fn visit_seq<A: SeqAccess<'de>>(self, items: A) -> Result<Raw, A::Error> {
        IgnoredAny.visit_seq(items).map(|_| Raw::Array)
    }

    fn visit_map<A: MapAccess<'de>>(self, mut map: A) -> Result<Raw, A::Error> {
        let mut fields = Fields::default();
        while let Some(name) = map.next_key::<String>()? {
            match name.as_str() {
                "value" => fields.value = Some(map.next_value()?),
                "default" => fields.default = Some(map.next_value()?),
                "one_of" => fields.one_of = Some(map.next_value()?),
                _ => _ = fields.others.insert(name, map.next_value()?),
            }
        }
        // A date comes as a table with a field of its own.
        let date = Value::Table(fields.others.clone()).try_into::<toml::value::Datetime>();
        Ok(if date.is_ok() { Raw::AsTyped } else { Raw::Table(fields.into()) })
    }
}

/// The text of a string, a number, a boolean or a date of the file `source`.
pub(super) fn text<'a>(source: &'a str, raw: &'a Spanned<Raw>) -> Option<&'a str> {
    match raw.get_ref() {
        Raw::String(text) => Some(text),
        Raw::AsTyped => source.get(raw.span()),
        Raw::Array | Raw::Table(_) => None,
    }
}
