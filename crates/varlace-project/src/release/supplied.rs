use std::collections::BTreeMap;

use serde::Deserialize;

use crate::{OutsideAddress, Written};

/// The outside values that a host has fetched for a release, by address. `Debug` prints none of them.
///
/// Each is text, never an expression, and is secret. One that the release does not need is ignored.
#[derive(Clone, Debug, Default, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(transparent)]
pub struct Supplied(BTreeMap<String, Written>);

pub(crate) static NOTHING_SUPPLIED: Supplied = Supplied::new();

impl Supplied {
    /// None yet.
    pub const fn new() -> Self {
        Self(BTreeMap::new())
    }

    /// Gives the value that is kept at `address`.
    pub fn insert(&mut self, address: &OutsideAddress, value: impl Into<Written>) {
        self.0.insert(address.to_string(), value.into());
    }

    /// Whether it has a value for `address`.
    pub fn has(&self, address: &OutsideAddress) -> bool {
        self.get(address).is_some()
    }

    pub(crate) fn get(&self, address: &OutsideAddress) -> Option<&str> {
        self.0.get(address.as_str()).map(Written::expose)
    }

    pub(crate) fn is_empty(&self) -> bool {
        self.0.is_empty()
    }
}
