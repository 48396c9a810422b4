//! A variable as JSON. It is read from a string or an object, and written as an object.

use std::borrow::Cow;
use std::fmt;
use std::ops::Not;

use serde::de::value::MapAccessDeserializer;
use serde::de::{Error, MapAccess, Visitor};
use serde::{Deserialize, Deserializer, Serialize, Serializer};
use varlace_ast::{Part, Pending, Stored};

use super::{Mark, OutsideAddress, Variable};

/// A variable as an object of JSON.
#[derive(Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(deny_unknown_fields)]
struct Object<'a> {
    #[serde(skip_serializing_if = "Option::is_none")]
    value: Option<Cow<'a, str>>,
    secret: Option<bool>,
    /// `secret` is true of any value with a secret part, so the mark on one needs its own field.
    #[serde(default, skip_serializing_if = "Not::not")]
    marked: bool,
    #[serde(default, skip_serializing_if = "Not::not")]
    required: bool,
    #[serde(skip_serializing_if = "Option::is_none")]
    parts: Option<Vec<Part>>,
    /// Only the dialect that it was written in says that it is secret.
    #[serde(default, skip_serializing_if = "Not::not")]
    assumed: bool,
    /// Why its value cannot be read yet.
    #[serde(skip_serializing_if = "Option::is_none")]
    pending: Option<Pending>,
    /// What stands for a pending value in checks and plans.
    #[serde(skip_serializing_if = "Option::is_none")]
    outline: Option<Cow<'a, str>>,
    /// Where its value is kept, if that is outside: `provider:path` or `provider:path#field`.
    #[serde(skip_serializing_if = "Option::is_none")]
    from: Option<OutsideAddress>,
}

impl<'a> From<&'a Variable> for Object<'a> {
    fn from(variable: &'a Variable) -> Self {
        if let Some(address) = variable.outside() {
            return Self { from: Some(address.clone()), secret: Some(true), ..Self::default() };
        }
        let text = |stored: &'a Stored| Cow::from(stored.text());
        let has_parts = |stored: &&Stored| stored.produced().next().is_some();
        Self {
            value: variable.value().map(text),
            secret: Some(variable.is_secret()),
            marked: variable.mark == Mark::Given && variable.holds_secret(),
            required: variable.is_required(),
            parts: variable.outline().filter(has_parts).map(Stored::to_parts),
            assumed: variable.mark == Mark::Assumed,
            pending: variable.pending(),
            outline: variable.pending().and(variable.outline()).map(text),
            from: None,
        }
    }
}

impl Object<'_> {
    fn into_variable<E: Error>(mut self) -> Result<Variable, E> {
        if let Some(address) = self.from.take() {
            self.secret.take_if(|secret| *secret);
            if self != Self::default() {
                return Err(E::custom("a variable with `from` is secret, and has nothing else"));
            }
            return Ok(Variable::from_outside(address));
        }
        if self.pending == Some(Pending::NotSupplied) {
            return Err(E::custom("an outside value has `from`, in place of `pending`"));
        }
        let has_parts = self.parts.is_some();
        let text = match (self.pending, self.value, self.outline) {
            (None, None, None) if self.required && !has_parts => return Ok(Variable::required()),
            (Some(_), None, None) if !has_parts => Variable::stand_in("").into(),
            (None, Some(text), None) | (Some(_), None, Some(text)) => text,
            (None, None, _) => return Err(E::missing_field("value")),
            _ => {
                return Err(E::custom(
                    "a variable has either a `value`, or `pending` and an `outline`",
                ));
            }
        };
        let stored = match self.parts.map(Stored::from_parts) {
            None => Stored::from_text(text),
            Some(stored) if stored.text() == text => stored,
            Some(_) => {
                return Err(E::custom(
                    "`parts` do not spell `value`; to edit a value, drop its `parts`",
                ));
            }
        };
        let mut variable = Variable::new(stored, false);
        if let Some(pending) = self.pending {
            variable = variable.into_pending(pending);
        }
        let is_secret = self.secret.unwrap_or(self.required);
        // Without parts, all of an outline is a stand-in.
        let is_stand_in = self.pending.is_some() && !has_parts;
        let mark = if self.marked {
            Mark::Given
        } else if self.assumed {
            Mark::Assumed
        } else if is_stand_in || is_secret && !variable.holds_secret() {
            Mark::Given
        } else {
            Mark::None
        };
        Ok(variable.with_mark(mark))
    }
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
        Object::from(self).serialize(serializer)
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
        f.write_str("a string, or an object with `value`, `required` or `from`")
    }

    fn visit_str<E: Error>(self, text: &str) -> Result<Variable, E> {
        Ok(text.into())
    }

    fn visit_map<A: MapAccess<'de>>(self, map: A) -> Result<Variable, A::Error> {
        Object::deserialize(MapAccessDeserializer::new(map))?.into_variable()
    }
}
