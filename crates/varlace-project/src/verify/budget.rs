//! Spares a check or a change set from trying the whole release of each service.
//!
//! Services mostly reference the same few variables, so one resolver serves many of them. Its size
//! then bounds what any of them reaches, and most are far below the total limit.

use std::collections::BTreeSet;

use foldhash::HashMap;
use varlace_ast::Stored;
use varlace_resolve::{Resolver, Source, Value};

use crate::Service;
use crate::index::names_own_key;
use crate::scope::Scope;

pub(crate) struct Budget<'a> {
    scope: Scope<'a>,
    resolver: Resolver<'a, Scope<'a>>,
    /// How much of its size is of texts that nothing references.
    unreferenced: usize,
    /// What the texts that it has resolved come to, where that is the same in every service.
    lengths: HashMap<&'a str, usize>,
}

impl<'a> Budget<'a> {
    pub(crate) fn new(scope: Scope<'a>) -> Self {
        Self { scope, resolver: scope.resolver(), unreferenced: 0, lengths: HashMap::default() }
    }

    /// The most bytes of the next release of a service, if that is sure to pass. If not, it may pass all the same.
    pub(crate) fn bound(&mut self, service: &'a str) -> Option<usize> {
        self.make_room();
        let own = self.own_bytes(service)?;
        self.with_referenced(own)
    }

    /// The same for a service that passed within `old` bytes before its `keys` were affected.
    pub(super) fn grown_bound(
        &mut self,
        service: &'a str,
        old: usize,
        keys: &BTreeSet<&'a str>,
    ) -> Option<usize> {
        self.make_room();
        let own = old.saturating_add(self.injected_bytes(service)?);
        for key in keys.iter().filter(|key| self.scope.get(service, key).is_ok()) {
            self.resolver.variable(service, key).ok()?;
        }
        self.with_referenced(own)
    }

    /// After a [`bound`](Self::bound), it sees what that release would.
    pub(crate) fn resolver(&mut self) -> &mut Resolver<'a, Scope<'a>> {
        &mut self.resolver
    }

    fn make_room(&mut self) {
        if !self.resolver.is_judged_by_size()
            || self.referenced_bytes() > self.scope.dialect.policy.limits.total / 2
        {
            *self = Self::new(self.scope);
        }
    }

    fn with_referenced(&self, own: usize) -> Option<usize> {
        let bound = own.saturating_add(self.referenced_bytes());
        // What stood in for a commit or a required variable may be smaller than the real thing.
        (self.resolver.is_judged_by_size() && bound <= self.scope.dialect.policy.limits.total)
            .then_some(bound)
    }

    /// The bytes of a service's variables, if they all resolve.
    fn own_bytes(&mut self, name: &'a str) -> Option<usize> {
        let (environment, total) = (self.scope.environment, self.scope.dialect.policy.limits.total);
        let service = environment.service(name)?;
        if environment.may_declare(service) {
            self.check_declared(name, service)?;
        }
        let mut bytes = self.injected_bytes(name)?;
        for (key, variable) in environment.seen(service) {
            let length = match variable.outline() {
                Some(stored) if stored.has_opener() => self.resolved_length(name, stored)?,
                Some(stored) => self.plain_length(stored.text())?,
                // It is required, unless it is optional and so absent.
                None => self.scope.get(name, key).is_err().then_some(0)?,
            };
            bytes = bytes.checked_add(length).filter(|&bytes| bytes <= total)?;
        }
        Some(bytes)
    }

    /// Whether each declared variable that the service has resolves, and so is of the right shape.
    fn check_declared(&mut self, name: &'a str, service: &'a Service) -> Option<()> {
        for key in self.scope.environment.declared_keys(service) {
            if self.scope.get(name, key).is_ok() {
                self.resolver.variable(name, key).ok()?;
                // No bound will come of it, so the costly matches that follow are spared.
                self.resolver.is_judged_by_size().then_some(())?;
            }
        }
        Some(())
    }

    fn injected_bytes(&self, name: &'a str) -> Option<usize> {
        let mut without_commit = self.scope.all_injected(name).into_iter().peekable();
        let mut bytes: usize = 0;
        for injected in self.scope.rehearsing(name).all_injected(name) {
            without_commit.next_if_eq(&injected);
            let (Value::Injected(text) | Value::InjectedSecret(text)) = injected.1 else {
                return None;
            };
            bytes = bytes.saturating_add(self.plain_length(&text)?);
        }
        // The resolver knows no commit. That may make it lack a variable, but must not alter one.
        without_commit.next().is_none().then_some(bytes)
    }

    fn resolved_length(&mut self, service: &'a str, stored: &'a Stored) -> Option<usize> {
        if let Some(&known) = self.lengths.get(stored.text()) {
            return Some(known);
        }
        let length = self.resolver.text(service, stored.text(), false).ok()?.expose().len();
        self.unreferenced = self.unreferenced.saturating_add(length);
        if !names_own_key(&self.scope.dialect.syntax, stored) {
            self.lengths.insert(stored.text(), length);
        }
        Some(length)
    }

    /// The length of a value without expressions, if the limits allow it.
    fn plain_length(&self, text: &str) -> Option<usize> {
        let limits = &self.scope.dialect.policy.limits;
        Some(text.len()).filter(|&length| length <= limits.stored.min(limits.expanded))
    }

    fn referenced_bytes(&self) -> usize {
        self.resolver.size().saturating_sub(self.unreferenced)
    }
}
