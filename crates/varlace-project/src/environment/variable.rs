use std::borrow::Cow;
use std::fmt;

use serde::de::value::MapAccessDeserializer;
use serde::de::{Error, MapAccess, Visitor};
use serde::{Deserialize, Deserializer, Serialize, Serializer};
use varlace_ast::{Part, Stored};

/// A stored variable, or a required one that has no value yet. `Debug` prints none of its text.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Variable {
    value: Option<Stored>,
    secret: bool,
}

impl Variable {
    /// A variable with a value. It is secret if `secret`, and always if the value holds a drawn secret.
    pub fn new(value: Stored, secret: bool) -> Self {
        Self { secret: secret || value.holds_secret(), value: Some(value) }
    }

    /// A variable that must be given a value before a release reaches it. It counts as secret.
    pub fn required() -> Self {
        Self { value: None, secret: true }
    }

    /// Its value, unless it is still required.
    #[inline]
    pub fn value(&self) -> Option<&Stored> {
        self.value.as_ref()
    }

    /// Whether it is secret in itself. One that only references secrets is not.
    #[inline]
    pub fn is_secret(&self) -> bool {
        self.secret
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
#[serde(deny_unknown_fields)]
struct Object<'a> {
    #[serde(skip_serializing_if = "Option::is_none")]
    value: Option<Cow<'a, str>>,
    secret: Option<bool>,
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    required: bool,
    #[serde(skip_serializing_if = "Option::is_none")]
    parts: Option<Vec<Part>>,
}

impl Serialize for Variable {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let object = Object {
            value: self.value().map(|value| value.text().into()),
            secret: Some(self.secret),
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
        let Object { value, secret, required, parts } =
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
        Ok(Variable::new(stored, secret.unwrap_or(required)))
    }
}
