//! An environment as the resolver reads it: tiers merged, with the injected variables beneath.

use std::borrow::Cow;

use varlace_resolve::{Missing, Policy, Resolver, Source, Value};

use crate::dialect::{Facts, WriteChecks};
use crate::environment::by_bytes;
use crate::references::Named;
use crate::{Dialect, Environment, Problem, Service, Variable};

/// Stands for the commit before there is one. It is as long as a SHA-256, the longest that git has.
const ANY_COMMIT: &str = "0000000000000000000000000000000000000000000000000000000000000000";

#[derive(Clone, Copy)]
pub(crate) struct Scope<'a> {
    pub(crate) dialect: &'a Dialect,
    pub(crate) environment: &'a Environment,
    /// The released service and its commit.
    commit: Option<(&'a str, &'a str)>,
    /// During a change set: the environment before it, and the staged services.
    change: Option<(&'a Environment, &'a [&'a str])>,
}

impl<'a> Scope<'a> {
    pub(crate) fn new(dialect: &'a Dialect, environment: &'a Environment) -> Self {
        Self { dialect, environment, commit: None, change: None }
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

    pub(crate) fn is_staged(&self, service: &str) -> bool {
        self.change.is_some_and(|(_, staged)| staged.contains(&service))
    }

    /// The service that a request is about, or the answer that there is none.
    pub(crate) fn service(self, name: &str) -> Result<(&'a str, &'a Service), Problem> {
        self.environment.entry(name).ok_or_else(|| Problem::no_service(name).finished(self))
    }

    /// The variable that a request is about, or the answer that there is none.
    pub(crate) fn variable(self, service: &str, key: &str) -> Result<Named<'a>, Problem> {
        let (service, _) = self.service(service)?;
        let known = self
            .rehearsing(service)
            .keys(service)
            .into_iter()
            .flatten()
            .find(|known| *known == key);
        known
            .map(|key| (service, key))
            .ok_or_else(|| Problem::no_variable(service, key).finished(self))
    }

    pub(crate) fn resolver(self) -> Resolver<'a, Self> {
        self.resolver_with(&self.dialect.policy)
    }

    pub(crate) fn resolver_with(self, policy: &'a Policy) -> Resolver<'a, Self> {
        Resolver::new(&self.dialect.syntax, policy, self)
    }

    fn facts(&self, name: &'a str, service: &'a Service) -> Facts<'a> {
        let commit =
            self.commit.filter(|&(released, _)| released == name).map(|(_, commit)| commit);
        Facts { dialect: self.dialect, environment: self.environment, name, service, commit }
    }

    /// All that the platform gives a service, shadowed or not, sorted by key.
    pub(crate) fn all_injected(
        self,
        service: &str,
    ) -> impl Iterator<Item = (&'a str, Cow<'a, str>)> + use<'a> {
        let facts =
            self.environment.entry(service).map(|(name, service)| self.facts(name, service));
        self.dialect
            .injected
            .iter()
            .filter_map(move |(key, it)| Some((key.as_str(), it.value(facts?)?)))
    }

    /// What the platform gives a service under `key`, shadowed or not.
    pub(crate) fn injected(
        &self,
        name: &'a str,
        service: &'a Service,
        key: &str,
    ) -> Option<Cow<'a, str>> {
        self.dialect.injected.get(key)?.value(self.facts(name, service))
    }
}

#[inline]
fn value(variable: &Variable) -> Value<'_> {
    match variable.value() {
        Some(stored) if stored.has_opener() => {
            Value::Stored { text: stored.text(), secret: variable.is_secret() }
        }
        Some(stored) => Value::Plain { text: stored.text(), secret: variable.is_secret() },
        None => Value::Unset,
    }
}

impl<'a> Source<'a> for Scope<'a> {
    fn keys(&self, service: &str) -> Option<Vec<&'a str>> {
        let mut keys = Vec::new();
        self.variables(service, |key, _| keys.push(key)).ok().map(|()| keys)
    }

    #[inline]
    fn get(&self, service: &str, key: &str) -> Result<Value<'a>, Missing> {
        let (name, service) = self.environment.entry(service).ok_or(Missing::Service)?;
        match self.environment.winner(service, key) {
            Some((_, variable)) => Ok(value(variable)),
            None => self.injected(name, service, key).map(Value::Injected).ok_or(Missing::Key),
        }
    }

    #[inline]
    fn variables(
        &self,
        service: &str,
        mut each: impl FnMut(&'a str, Value<'a>),
    ) -> Result<(), Missing> {
        let (name, service) = self.environment.entry(service).ok_or(Missing::Service)?;
        let facts = self.facts(name, service);
        let mut rest = self
            .dialect
            .injected
            .iter()
            .filter_map(|(key, it)| Some((key.as_str(), it.value(facts)?)));
        let mut next = rest.next();
        // One more `overlay` would say the same, but is measurably slower.
        self.environment.seen(service).fold(
            (),
            #[inline(always)]
            |(), (key, variable)| {
                while let Some((injected, text)) = next.take_if(|it| by_bytes(it.0, key).is_le()) {
                    if injected != key {
                        each(injected, Value::Injected(text));
                    }
                    next = rest.next();
                }
                each(key, value(variable));
            },
        );
        next.into_iter().chain(rest).for_each(|(key, text)| each(key, Value::Injected(text)));
        Ok(())
    }

    fn services(&self) -> Vec<&'a str> {
        self.environment.services().map(|(name, _)| name).collect()
    }

    fn is_real_name(&self, service: &str, key: &str) -> bool {
        match self.change {
            Some((before, _)) => {
                let was_deleted = before.service(service).is_some()
                    && self.environment.service(service).is_none();
                was_deleted
                    || self.is_staged(service)
                    || Scope::new(self.dialect, before).get(service, key).is_ok()
            }
            // Such a dialect checked the target when it was written, and lets it be deleted later.
            None => self.dialect.write_checks == WriteChecks::Targets,
        }
    }
}
