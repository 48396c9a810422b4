//! Which declaration holds for a key.

use std::borrow::Cow;

use super::overlay::overlay;
use crate::{Declaration, Declarations, Environment, Service};

static NONE: Declarations = Declarations::new();

impl Environment {
    /// What holds for `key` in `service`: the fields of its own declaration, and of the shared one
    /// if it inherits. Without a service, it is the shared one.
    pub fn declaration(&self, service: Option<&str>, key: &str) -> Option<Cow<'_, Declaration>> {
        match service {
            Some(name) => self.declaration_in(self.service(name)?, key),
            None => self.declarations.get(key).map(Cow::Borrowed),
        }
    }

    /// Whether the [declaration](Self::declaration) that holds there calls it optional.
    pub fn is_optional(&self, service: Option<&str>, key: &str) -> bool {
        self.declaration(service, key).is_some_and(|declaration| declaration.is_optional())
    }

    /// What holds for `key` in a service that is at hand.
    #[doc(hidden)]
    pub fn declaration_in<'a>(
        &'a self,
        service: &'a Service,
        key: &str,
    ) -> Option<Cow<'a, Declaration>> {
        match (service.declarations.get(key), self.inherited_declarations(service).get(key)) {
            (Some(own), Some(shared)) => Some(Cow::Owned(own.clone().over(shared))),
            (own, shared) => own.or(shared).map(Cow::Borrowed),
        }
    }

    /// The keys that are declared for a service, sorted.
    pub fn declared_keys<'a>(&'a self, service: &'a Service) -> impl Iterator<Item = &'a str> {
        let [own, shared] = [&service.declarations, self.inherited_declarations(service)]
            .map(|declarations| declarations.keys().map(|key| (key.as_str(), ())));
        overlay(own, shared).map(|(key, ())| key)
    }

    /// Whether any key may be.
    #[doc(hidden)]
    #[inline(always)]
    pub fn may_declare(&self, service: &Service) -> bool {
        !service.declarations.is_empty() || !self.declarations.is_empty()
    }

    /// A service's own declarations, or without one the shared ones.
    pub fn own_declarations(&self, service: Option<&str>) -> &Declarations {
        match service {
            Some(name) => self.service(name).map_or(&NONE, |service| &service.declarations),
            None => &self.declarations,
        }
    }

    fn inherited_declarations(&self, service: &Service) -> &Declarations {
        if service.inherits() { &self.declarations } else { &NONE }
    }
}
