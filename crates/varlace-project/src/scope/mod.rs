//! An environment as the resolver reads it: tiers merged, with the injected variables beneath.

mod declared;

use varlace_ast::Stored;
use varlace_resolve::{Missing, Policy, Resolver, Source, Value};

pub(crate) use self::declared::declared_in;
use crate::dialect::Facts;
use crate::verify::shape;
use crate::{Dialect, Environment, Secrecy, Service, Supplied, Variable};

/// Stands for the commit before there is one. It is as long as a SHA-256, the longest that git has.
pub(crate) const ANY_COMMIT: &str =
    "0000000000000000000000000000000000000000000000000000000000000000";

#[derive(Clone, Copy)]
pub(crate) struct Scope<'a> {
    pub(crate) dialect: &'a Dialect,
    pub(crate) environment: &'a Environment,
    /// The released service and its commit.
    commit: Option<(&'a str, &'a str)>,
    /// During a change set: the environment before it, and the staged services.
    change: Option<(&'a Environment, &'a [&'a str])>,
    /// With these, a pending variable that is not among them fails. Without, its outline stands for it.
    true_values: Option<&'a Supplied>,
}

impl<'a> Scope<'a> {
    pub(crate) fn new(dialect: &'a Dialect, environment: &'a Environment) -> Self {
        Self { dialect, environment, commit: None, change: None, true_values: None }
    }

    /// For whatever exposes a value.
    pub(crate) fn with_true_values(self, supplied: &'a Supplied) -> Self {
        Self { true_values: Some(supplied), ..self }
    }

    pub(crate) fn releasing(self, service: &'a str, commit: Option<&'a str>) -> Self {
        Self { commit: commit.map(|commit| (service, commit)), ..self }
    }

    /// The scope of a future release of `service`, which will have some commit.
    pub(crate) fn rehearsing(self, service: &'a str) -> Self {
        self.releasing(service, Some(ANY_COMMIT))
    }

    pub(crate) fn changed_from(self, before: &'a Environment, staged: &'a [&'a str]) -> Self {
        Self { change: Some((before, staged)), ..self }
    }

    /// During a change set, the state before it.
    pub(crate) fn before(self) -> Option<Self> {
        self.change.map(|(before, _)| Self::new(self.dialect, before))
    }

    pub(crate) fn is_staged(&self, service: &str) -> bool {
        self.change.is_some_and(|(_, staged)| staged.contains(&service))
    }

    pub(crate) fn resolver(self) -> Resolver<'a, Self> {
        self.resolver_with(&self.dialect.policy)
    }

    pub(crate) fn resolver_with(self, policy: &'a Policy) -> Resolver<'a, Self> {
        Resolver::new(&self.dialect.syntax, policy, self)
    }

    /// All that the platform gives a service, hidden or not, sorted by key.
    pub(crate) fn all_injected(self, service: &str) -> Vec<(&'a str, Value<'a>)> {
        let Some((name, service)) = self.environment.entry(service) else { return Vec::new() };
        let mut all = Vec::with_capacity(self.dialect.injected.len() + service.injected.len());
        all.extend(self.injected_by_dialect(name, service));
        if service.is_deployed() && !service.injected.is_empty() {
            all.retain(|(key, _)| !service.injected.contains_key(*key));
            let own = service.injected.iter();
            all.extend(own.map(|(key, text)| (key.as_str(), Value::Injected(text.into()))));
            all.sort_by_key(|&(key, _)| key);
        }
        all
    }

    #[inline(always)]
    fn injected_by_dialect(
        &self,
        name: &'a str,
        service: &'a Service,
    ) -> impl Iterator<Item = (&'a str, Value<'a>)> + use<'a> {
        let facts = self.facts(name, service);
        let all = self.dialect.injected.iter();
        all.filter_map(move |(key, injected)| Some((key.as_str(), injected.value(facts)?)))
    }

    /// What the platform gives a service under `key`, hidden or not.
    pub(crate) fn injected(
        &self,
        name: &'a str,
        service: &'a Service,
        key: &str,
    ) -> Option<Value<'a>> {
        match service.injected.get(key).filter(|_| service.is_deployed()) {
            Some(text) => Some(Value::Injected(text.into())),
            None => self.dialect.injected.get(key)?.value(self.facts(name, service)),
        }
    }

    /// Before a release, its commit is made up, and so is whatever is injected with it.
    #[inline]
    fn makes_up_a_commit(&self) -> bool {
        self.commit.is_some() && self.true_values.is_none()
    }

    fn injected_or_stand_in(
        &self,
        name: &'a str,
        service: &'a Service,
        key: &str,
    ) -> Option<Value<'a>> {
        self.injected(name, service, key).map(|value| self.or_stand_in(name, service, key, value))
    }

    fn or_stand_in(
        &self,
        name: &'a str,
        service: &'a Service,
        key: &str,
        value: Value<'a>,
    ) -> Value<'a> {
        let without_commit = || self.releasing(name, None).injected(name, service, key);
        let is_made_up = self.makes_up_a_commit() && without_commit().as_ref() != Some(&value);
        if is_made_up { value.stand_in() } else { value }
    }

    /// Gives `each` what a service sees, where its stored variables hide those that are `injected`.
    #[inline(always)]
    fn merge(
        &self,
        service: &'a Service,
        mut injected: impl Iterator<Item = (&'a str, Value<'a>)>,
        mut each: impl FnMut(&'a str, Value<'a>),
    ) {
        let mut next = injected.next();
        self.environment.seen(service).fold(
            (),
            #[inline(always)]
            |(), (key, variable)| {
                // Most keys differ in their first byte, which spares a call.
                let is_due = |(next, _): &mut (&str, _)| {
                    (next.bytes().next(), *next) <= (key.bytes().next(), key)
                };
                while let Some((injected_key, value)) = next.take_if(is_due) {
                    if injected_key != key {
                        each(injected_key, value);
                    }
                    next = injected.next();
                }
                each(key, self.value(variable));
            },
        );
        next.into_iter().chain(injected).for_each(|(key, value)| each(key, value));
    }

    fn facts(&self, name: &'a str, service: &'a Service) -> Facts<'a> {
        let commit =
            self.commit.filter(|&(released, _)| released == name).map(|(_, commit)| commit);
        Facts { dialect: self.dialect, environment: self.environment.into(), name, service, commit }
    }

    #[inline(always)]
    fn value(&self, variable: &'a Variable) -> Value<'a> {
        match variable.value() {
            Some(stored) => stored_value(stored, variable),
            None => self.unreadable(variable),
        }
    }

    #[inline(never)]
    fn unreadable(&self, variable: &'a Variable) -> Value<'a> {
        let Some((pending, outline)) = variable.pending().zip(variable.outline()) else {
            return Value::Unset;
        };
        let Some(supplied) = self.true_values else {
            return stored_value(outline, variable).stand_in();
        };
        match variable.outside().and_then(|address| supplied.get(address)) {
            Some(text) => Value::Plain { text, secret: true },
            None => Value::Pending(pending),
        }
    }
}

#[inline(always)]
fn stored_value<'a>(stored: &'a Stored, variable: &Variable) -> Value<'a> {
    let (text, secret) = (stored.text(), variable.is_secret());
    if stored.has_opener() { Value::Stored { text, secret } } else { Value::Plain { text, secret } }
}

/// How much of a variable's outline an error must hide.
pub(crate) fn secrecy_of_outline(variable: &Variable) -> Secrecy {
    if has_only_links(variable) { Secrecy::Plain } else { variable.secrecy() }
}

fn has_only_links(variable: &Variable) -> bool {
    variable.pending().is_some() && !variable.is_marked() && variable.is_sealed_whole()
}

impl<'a> Source<'a> for Scope<'a> {
    fn keys(&self, service: &str) -> Option<Vec<&'a str>> {
        let mut keys = Vec::new();
        self.variables(service, |key, _| keys.push(key)).ok().map(|()| keys)
    }

    #[inline]
    fn get(&self, service: &str, key: &str) -> Result<Value<'a>, Missing> {
        let (name, service) = self.environment.entry(service).ok_or(Missing::Service)?;
        if self.environment.may_declare(service) {
            return self.declared(name, service, key);
        }
        match self.environment.winner(service, key) {
            Some((_, variable)) => Ok(self.value(variable)),
            None => self.injected_or_stand_in(name, service, key).ok_or(Missing::Key),
        }
    }

    #[inline]
    fn variables(
        &self,
        service: &str,
        mut each: impl FnMut(&'a str, Value<'a>),
    ) -> Result<(), Missing> {
        let (name, service) = self.environment.entry(service).ok_or(Missing::Service)?;
        if self.environment.may_declare(service) {
            self.all_declared(name, service).into_iter().for_each(|(key, value)| each(key, value));
        } else if service.injected.is_empty() && !self.makes_up_a_commit() {
            self.merge(service, self.injected_by_dialect(name, service), each);
        } else {
            let injected = self.all_injected(name).into_iter();
            let injected =
                injected.map(|(key, value)| (key, self.or_stand_in(name, service, key, value)));
            self.merge(service, injected, each);
        }
        Ok(())
    }

    fn services(&self) -> Vec<&'a str> {
        self.environment.services().map(|(name, _)| name).collect()
    }

    fn check(&self, service: &str, key: &str, value: &str) -> Result<(), String> {
        let declaration = self.environment.declaration(Some(service), key);
        declaration.map_or(Ok(()), |declaration| shape::check_value(&declaration, value))
    }

    fn work_of_check(&self, service: &str, key: &str, value: &str) -> usize {
        let declaration = self.environment.declaration(Some(service), key);
        declaration.map_or(0, |declaration| shape::work_of_check(&declaration, value))
    }

    fn salt(&self, service: &str, key: &str, nth: usize) -> Option<&'a str> {
        let (_, variable) = self.environment.variable(service, key)?;
        variable.outline()?.salts().nth(nth)
    }

    #[inline]
    fn is_rehearsal(&self) -> bool {
        self.true_values.is_none()
    }

    fn secrecy(&self, service: &str, key: &str) -> Secrecy {
        self.environment
            .variable(service, key)
            .map_or(Secrecy::Typed, |(_, variable)| variable.secrecy())
    }

    fn is_stand_in(&self, service: &str, key: &str) -> bool {
        self.environment
            .variable(service, key)
            .is_some_and(|(_, variable)| has_only_links(variable))
    }

    fn is_real_name(&self, service: &str, key: &str) -> bool {
        let is_declared = self.environment.declaration(Some(service), key).is_some();
        let Some(before) = self.before() else {
            return self.dialect.names_missing_targets || is_declared;
        };
        let is_staged = self.is_staged(service) && self.environment.service(service).is_none();
        is_staged || before.get(service, key).is_ok() || is_declared
    }
}
