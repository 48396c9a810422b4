//! The names that can work in a field, the most usual first.

use std::collections::HashSet;

use varlace::ast::Name;
use varlace::{Subject, Tier};

use super::OfferKind;
use crate::Field;
use crate::field::HOST;

/// A name, and how it is written.
pub(super) struct Candidate {
    pub(super) kind: OfferKind,
    pub(super) name: String,
    pub(super) ending: Ending,
    pub(super) detail: String,
}

/// What must follow a name.
#[derive(Clone, Copy)]
pub(super) enum Ending {
    Nothing,
    /// A key is still to come.
    Dot,
    /// The marks on each side of an argument that is still to come.
    Argument(&'static str, &'static str),
}

impl Candidate {
    fn new(kind: OfferKind, name: &str, detail: impl Into<String>) -> Self {
        Self { kind, name: name.to_owned(), ending: Ending::Nothing, detail: detail.into() }
    }
}

pub(super) struct Names<'a> {
    field: &'a Field<'a>,
    /// The variable and all that reference it. A reference to one of those would be a cycle.
    upstream: HashSet<Name>,
}

impl<'a> Names<'a> {
    pub(super) fn new(field: &'a Field<'a>) -> Self {
        let (service, key) = (field.service, field.key);
        let subject = Subject::variable(service, key);
        // A new variable has none.
        let dependents = field.snapshot.dependents(subject).unwrap_or_default();
        let mut upstream: HashSet<Name> = dependents.into_iter().map(|each| each.name).collect();
        upstream.extend(service.map(|service| Name::new(service, key)));
        Self { field, upstream }
    }

    fn can_reference(&self, service: &str, key: &str) -> bool {
        self.field.may_reference(Some(service), key)
            && !self.upstream.contains(&Name::new(service, key))
    }

    /// The services with a key to offer, each as a reference spells it.
    pub(super) fn services(&self) -> Vec<Candidate> {
        let snapshot = self.field.snapshot;
        let mut all = Vec::new();
        for (name, service) in snapshot.environment().services() {
            // Its own variables nearly always settle it, and are the cheapest to list.
            let has_key =
                service.variables.iter().any(|(key, variable)| {
                    !variable.is_required() && self.can_reference(name, key)
                }) || snapshot.keys(name).iter().any(|key| self.can_reference(name, key));
            let Some(spelt) = self.field.dialect().syntax.spell_service(name).filter(|_| has_key)
            else {
                continue;
            };
            let candidate = Candidate::new(OfferKind::Service, &spelt, service.kind.to_string());
            all.push(Candidate { ending: Ending::Dot, ..candidate });
        }
        all
    }

    /// The services whose host name can be asked for.
    pub(super) fn hosts(&self) -> Vec<Candidate> {
        let mut all = Vec::new();
        for (name, service) in self.field.snapshot.environment().services() {
            if service.is_deployed() && self.field.knows(name) {
                all.push(Candidate::new(OfferKind::Service, name, service.kind.to_string()));
            }
        }
        all
    }

    /// The keys of a service, with the injected ones last.
    pub(super) fn keys(&self, service: &str) -> Vec<Candidate> {
        let environment = self.field.snapshot.environment();
        let (mut written, mut injected) = (Vec::new(), Vec::new());
        for key in self.field.snapshot.keys(service) {
            if !self.can_reference(service, key) {
                continue;
            }
            let declaration = environment.declaration(Some(service), key);
            let (list, origin) = match environment.variable(service, key) {
                Some((Tier::Shared, _)) => (&mut written, "shared"),
                None if declaration.is_none() => (&mut injected, "injected"),
                _ => (&mut written, ""),
            };
            let description = declaration.and_then(|declared| declared.description.clone());
            list.push(Candidate::new(OfferKind::Key, key, description.unwrap_or(origin.into())));
        }
        written.extend(injected);
        written
    }

    /// The keys that a reference can name without a service.
    pub(super) fn own_keys(&self) -> Vec<Candidate> {
        if !self.field.dialect().syntax.own_keys {
            return Vec::new();
        }
        let mut all = self.field.service.map_or_else(|| self.shared_keys(), |own| self.keys(own));
        // It would read as a service and a key.
        all.retain(|candidate| !candidate.name.contains('.'));
        all
    }

    fn shared_keys(&self) -> Vec<Candidate> {
        let upstream: HashSet<&str> = self.upstream.iter().map(|name| name.key.as_str()).collect();
        let mut all = Vec::new();
        for key in self.field.snapshot.environment().shared.keys() {
            let is_cycle = key == self.field.key || upstream.contains(key.as_str());
            if !is_cycle && self.field.may_reference(None, key) {
                all.push(Candidate::new(OfferKind::Key, key, "shared"));
            }
        }
        all
    }

    pub(super) fn functions(&self) -> Vec<Candidate> {
        let dialect = self.field.dialect();
        let mut all = Vec::new();
        for (name, function) in &dialect.rules.functions {
            if dialect.syntax.calls && (name != HOST || !self.hosts().is_empty()) {
                let candidate = Candidate::new(OfferKind::Function, name, function.usage());
                all.push(Candidate { ending: Ending::Argument("(", ")"), ..candidate });
            }
        }
        all
    }

    pub(super) fn filters(&self, follows_reference: bool) -> Vec<Candidate> {
        let mut all = Vec::new();
        if follows_reference {
            let default = Candidate::new(OfferKind::Filter, "default", "for a key that is missing");
            all.push(Candidate { ending: Ending::Argument("(\"", "\")"), ..default });
        }
        for (name, filter) in &self.field.dialect().policy.filters {
            let ending =
                if filter.needs_arguments() { Ending::Argument("(", ")") } else { Ending::Nothing };
            all.push(Candidate { ending, ..Candidate::new(OfferKind::Filter, name, "") });
        }
        all
    }
}
