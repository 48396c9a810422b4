//! A request's `dialect`: a name, or a dialect as data.

use std::fmt;

use serde::de::value::MapAccessDeserializer;
use serde::de::{Error, MapAccess, Visitor};
use serde::{Deserialize, Deserializer};
use varlace::resolve::Limits;
use varlace::{Dialect, Engine};

use crate::failure::Failure;

#[derive(Clone, Debug, PartialEq)]
#[cfg_attr(test, derive(schemars::JsonSchema), schemars(untagged, rename = "Dialect"))]
pub(crate) enum DialectChoice {
    Named(String),
    Own(OwnDialect),
}

/// A preset with changes. What is not given stays.
#[derive(Clone, Debug, Default, PartialEq, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(default, deny_unknown_fields)]
pub(crate) struct OwnDialect {
    /// The dialect to start from. By default it is the server's own.
    preset: Option<String>,
    /// What the keys of the injected variables start with, such as `ACME_`.
    prefix: Option<String>,
    /// The pattern of host names where an environment has none, with `{slug}` and `{environment}`.
    host: Option<String>,
    /// The limits that differ.
    limits: OwnLimits,
}

#[derive(Clone, Debug, Default, PartialEq, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema), schemars(rename = "Limits"))]
#[serde(default, deny_unknown_fields)]
struct OwnLimits {
    /// The bytes of a stored value.
    stored: Option<u32>,
    /// The bytes of a resolved value.
    expanded: Option<u32>,
    /// The bytes of all that one release reaches.
    total: Option<u32>,
    /// The references in a chain.
    depth: Option<u32>,
    /// The runs of slow filters in one release.
    slow_runs: Option<u32>,
}

impl DialectChoice {
    /// The name of the engine that it is, or starts from.
    pub(crate) fn name(&self) -> Option<&str> {
        match self {
            Self::Named(name) => Some(name),
            Self::Own(own) => own.preset.as_deref(),
        }
    }

    pub(crate) fn engine(&self, named: &Engine) -> Result<Engine, Failure> {
        let Self::Own(own) = self else { return Ok(named.clone()) };
        let mut dialect = named.dialect().clone();
        if let Some(prefix) = &own.prefix {
            dialect = with_prefix(dialect, prefix)?;
        }
        if let Some(pattern) = &own.host {
            if pattern.is_empty() || pattern.contains('\0') {
                return Err(Failure::bad_request("dialect.host: it is empty, or holds a NUL byte"));
            }
            dialect.hosts.pattern.clone_from(pattern);
        }
        own.limits.lay_over(&mut dialect.policy.limits);
        Ok(Engine::new(dialect))
    }
}

fn with_prefix(dialect: Dialect, prefix: &str) -> Result<Dialect, Failure> {
    if dialect.injected.is_empty() {
        return Err(Failure::bad_request("dialect.prefix: this preset injects no variables"));
    }
    let dialect = dialect.with_prefix(prefix);
    if dialect.injected.keys().all(|key| dialect.key.accepts(key)) {
        return Ok(dialect);
    }
    Err(Failure::bad_request(format!("dialect.prefix: a key is {}", dialect.key.description)))
}

impl OwnLimits {
    fn lay_over(&self, limits: &mut Limits) {
        let Self { stored, expanded, total, depth, slow_runs } = *self;
        for (given, limit) in [
            (stored, &mut limits.stored),
            (expanded, &mut limits.expanded),
            (total, &mut limits.total),
            (depth, &mut limits.depth),
            (slow_runs, &mut limits.slow_runs),
        ] {
            *limit = given.map_or(*limit, |given| given as usize);
        }
    }
}

/// An untagged enum would not say which field of the object is wrong.
impl<'de> Deserialize<'de> for DialectChoice {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_any(NameOrObject)
    }
}

struct NameOrObject;

impl<'de> Visitor<'de> for NameOrObject {
    type Value = DialectChoice;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("a name, or an object with `preset`, `prefix`, `host` or `limits`")
    }

    fn visit_str<E: Error>(self, name: &str) -> Result<DialectChoice, E> {
        Ok(DialectChoice::Named(name.to_owned()))
    }

    fn visit_map<A: MapAccess<'de>>(self, map: A) -> Result<DialectChoice, A::Error> {
        OwnDialect::deserialize(MapAccessDeserializer::new(map)).map(DialectChoice::Own)
    }
}
