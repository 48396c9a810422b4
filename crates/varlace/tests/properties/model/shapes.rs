//! Declarations. It knows only those that a history makes.

use std::collections::BTreeMap;

use serde::Deserialize;

pub(crate) type Declarations = BTreeMap<String, Declaration>;

#[derive(Clone, Debug, Default, Deserialize)]
pub(crate) struct Declaration {
    pub(crate) optional: Option<bool>,
    r#type: Option<String>,
    one_of: Option<Vec<String>>,
    pattern: Option<String>,
}

impl Declaration {
    pub(super) fn merged(own: Option<&Self>, shared: Option<&Self>) -> Option<Self> {
        let (first, second) = (own.or(shared)?.clone(), shared.cloned().unwrap_or_default());
        Some(Self {
            optional: first.optional.or(second.optional),
            r#type: first.r#type.or(second.r#type),
            one_of: first.one_of.or(second.one_of),
            pattern: first.pattern.or(second.pattern),
        })
    }

    pub(super) fn allows(&self, value: &str) -> bool {
        let is_of_type = match self.r#type.as_deref() {
            None => true,
            Some("integer") => value.parse::<i64>().is_ok(),
            Some(other) => panic!("{other}"),
        };
        let matches = match self.pattern.as_deref() {
            None => true,
            Some("[^+\"]*") => !value.contains(['+', '"']),
            Some(".{1,20}") => (1..=20).contains(&value.len()),
            Some(other) => panic!("{other}"),
        };
        is_of_type
            && matches
            && self.one_of.as_ref().is_none_or(|all| all.iter().any(|one| one == value))
    }
}
