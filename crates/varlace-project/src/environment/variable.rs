use std::borrow::Cow;
use std::fmt;

use serde::de::value::MapAccessDeserializer;
use serde::de::{Error, MapAccess, Visitor};
use serde::{Deserialize, Deserializer, Serialize, Serializer};
use varlace_ast::{Part, Stored};

use crate::Dialect;

/// A stored variable, or a required one that has no value yet. `Debug` prints none of its text.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Variable {
    value: Option<Stored>,
    marked: bool,
}

impl Variable {
    /// A variable with a value. `marked` says that the text that was typed is a secret.
    pub fn new(value: Stored, marked: bool) -> Self {
        Self { value: Some(value), marked }
    }

    /// A variable that must be given a value before a release reaches it. It counts as secret.
    pub fn required() -> Self {
        Self { value: None, marked: true }
    }

    /// Its value, unless it is still required.
    #[inline]
    pub fn value(&self) -> Option<&Stored> {
        self.value.as_ref()
    }

    /// Whether it is marked, or holds a secret draw or answer. Referencing a secret is not enough.
    #[inline]
    pub fn is_secret(&self) -> bool {
        self.marked || self.holds_secret()
    }

    /// Whether the text that was typed is a secret.
    pub fn is_marked(&self) -> bool {
        self.marked
    }

    /// The variable after `edit` has seen each of its parts, from left to right.
    pub(crate) fn edited(
        &self,
        dialect: &Dialect,
        edit: impl FnMut(&mut Part) -> Result<(), varlace_ast::Error>,
    ) -> Result<Self, varlace_ast::Error> {
        let Some(stored) = &self.value else { return Ok(self.clone()) };
        let mut parts = stored.to_parts();
        parts.iter_mut().try_for_each(edit)?;
        // A value that was too large already is an old fault, and not one of the edit.
        if parts == stored.to_parts() {
            return Ok(self.clone());
        }
        Ok(Self::new(dialect.evaluator().assemble(parts)?, self.marked))
    }

    #[inline]
    fn holds_secret(&self) -> bool {
        self.value().is_some_and(Stored::holds_secret)
    }
}

/// A plain variable with this stored text.
impl From<&str> for Variable {
    fn from(text: &str) -> Self {
        Self::new(Stored::from_text(text), false)
    }
}

/// A variable as an object of JSON.
#[derive(Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(deny_unknown_fields)]
struct Object<'a> {
    #[serde(skip_serializing_if = "Option::is_none")]
    value: Option<Cow<'a, str>>,
    secret: Option<bool>,
    /// `secret` is true of any value with a secret part, so the mark on one needs its own field.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    marked: bool,
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    required: bool,
    #[serde(skip_serializing_if = "Option::is_none")]
    parts: Option<Vec<Part>>,
}

#[cfg(feature = "schema")]
impl schemars::JsonSchema for Variable {
    fn schema_name() -> Cow<'static, str> {
        "Variable".into()
    }

    fn json_schema(generator: &mut schemars::SchemaGenerator) -> schemars::Schema {
        let object = Object::json_schema(generator);
        if generator.contract().is_serialize() {
            object
        } else {
            schemars::json_schema!({ "anyOf": [{ "type": "string" }, object] })
        }
    }
}

impl Serialize for Variable {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let object = Object {
            value: self.value().map(|value| value.text().into()),
            secret: Some(self.is_secret()),
            marked: self.marked && self.holds_secret(),
            required: self.value.is_none(),
            parts: self
                .value()
                .filter(|value| value.produced().next().is_some())
                .map(Stored::to_parts),
        };
        object.serialize(serializer)
    }
}

impl<'de> Deserialize<'de> for Variable {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_any(StringOrObject)
    }
}

struct StringOrObject;

impl<'de> Visitor<'de> for StringOrObject {
    type Value = Variable;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("a string, or an object with `value` or `required`")
    }

    fn visit_str<E: Error>(self, text: &str) -> Result<Variable, E> {
        Ok(text.into())
    }

    fn visit_map<A: MapAccess<'de>>(self, map: A) -> Result<Variable, A::Error> {
        let Object { value, secret, marked, required, parts } =
            Object::deserialize(MapAccessDeserializer::new(map))?;
        let stored = match (value, parts.map(Stored::from_parts)) {
            (None, None) if required => return Ok(Variable::required()),
            (None, _) => return Err(Error::missing_field("value")),
            (Some(text), None) => Stored::from_text(text),
            (Some(text), Some(stored)) if stored.text() == text => stored,
            (Some(_), Some(_)) => {
                return Err(Error::custom(
                    "`parts` do not spell `value`; to edit a value, drop its `parts`",
                ));
            }
        };
        let marked = marked || secret.unwrap_or(required) && !stored.holds_secret();
        Ok(Variable::new(stored, marked))
    }
}
