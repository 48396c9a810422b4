//! What declarations make of the values that a service sees.

use varlace_resolve::{Missing, Value};

use super::Scope;
use crate::{Environment, Service, Tier};

impl<'a> Scope<'a> {
    /// What a service with declarations sees under `key`.
    #[inline(never)]
    pub(super) fn declared(
        &self,
        name: &'a str,
        service: &'a Service,
        key: &str,
    ) -> Result<Value<'a>, Missing> {
        let value = match self.environment.winner(service, key) {
            Some((_, variable)) => Some(self.value(variable)),
            None => self.injected_or_stand_in(name, service, key),
        };
        let Some(declaration) = self.environment.declaration_in(service, key) else {
            return value.ok_or(Missing::Key);
        };
        match value.unwrap_or(Value::Unset) {
            Value::Unset if declaration.is_optional() => Err(Missing::Key),
            value if declaration.has_shape() => Ok(value.declared()),
            value => Ok(value),
        }
    }

    /// All that it sees, sorted by key.
    #[inline(never)]
    pub(super) fn all_declared(
        &self,
        name: &'a str,
        service: &'a Service,
    ) -> Vec<(&'a str, Value<'a>)> {
        let mut keys = Vec::from_iter(self.environment.seen(service).map(|(key, _)| key));
        keys.extend(self.all_injected(name).into_iter().map(|(key, _)| key));
        keys.extend(self.environment.declared_keys(service));
        keys.sort();
        keys.dedup();
        keys.into_iter()
            .filter_map(|key| Some((key, self.declared(name, service, key).ok()?)))
            .collect()
    }
}

/// The highest tier that declares `key` for a service.
pub(crate) fn declared_in(environment: &Environment, service: &str, key: &str) -> Option<Tier> {
    let is_own = environment.own_declarations(Some(service)).contains_key(key);
    environment.declaration(Some(service), key)?;
    Some(if is_own { Tier::Variables } else { Tier::Shared })
}
