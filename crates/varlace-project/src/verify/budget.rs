//! Spares a check or a change set from trying the whole release of each service.
//!
//! Services mostly reference the same few variables, so one resolver serves many of them. Its size
//! then bounds what any of them reaches, and most are far below the total limit.

use foldhash::HashMap;
use varlace_ast::Stored;
use varlace_resolve::{Resolver, Value};

use crate::Variable;
use crate::index::names_own_key;
use crate::scope::Scope;

pub(crate) struct Budget<'a> {
    scope: Scope<'a>,
    resolver: Resolver<'a, Scope<'a>>,
    /// How much of its size is of texts that nothing references.
    unreferenced: usize,
    /// The lengths of the shared values that it has resolved, where every app gets the same.
    shared_lengths: HashMap<&'a str, usize>,
}

impl<'a> Budget<'a> {
    pub(crate) fn new(scope: Scope<'a>) -> Self {
        Self {
            scope,
            resolver: scope.resolver(),
            unreferenced: 0,
            shared_lengths: HashMap::default(),
        }
    }

    /// Whether the next release of a service is sure to pass. If not, it may pass all the same.
    pub(crate) fn is_sure_to_release(&mut self, service: &'a str) -> bool {
        let total = self.scope.dialect.policy.limits.total;
        if self.resolver.has_substituted() || self.referenced_bytes() > total / 2 {
            *self = Self::new(self.scope);
        }
        let Some(own) = self.own_bytes(service) else { return false };
        // What stood in for a commit or a required variable may be smaller than the real thing.
        !self.resolver.has_substituted() && own.saturating_add(self.referenced_bytes()) <= total
    }

    /// After [`is_sure_to_release`](Self::is_sure_to_release), it sees what that release would.
    pub(crate) fn resolver(&mut self) -> &mut Resolver<'a, Scope<'a>> {
        &mut self.resolver
    }

    /// The bytes of a service's variables, if they all resolve.
    fn own_bytes(&mut self, name: &'a str) -> Option<usize> {
        let (environment, total) = (self.scope.environment, self.scope.dialect.policy.limits.total);
        let mut bytes = self.injected_bytes(name)?;
        for (key, variable) in environment.seen(environment.service(name)?) {
            let stored = variable.outline()?;
            let length = match stored.has_opener() {
                true => self.resolved_length(name, key, variable, stored)?,
                false => self.plain_length(stored.text())?,
            };
            bytes = bytes.checked_add(length).filter(|&bytes| bytes <= total)?;
        }
        Some(bytes)
    }

    fn injected_bytes(&self, name: &'a str) -> Option<usize> {
        let with_commit: Vec<_> = self.scope.rehearsing(name).all_injected(name).collect();
        // The resolver knows no commit. That may make it lack a variable, but must not alter one.
        if !self.scope.all_injected(name).all(|injected| with_commit.contains(&injected)) {
            return None;
        }
        let length = |(_, value): &(&str, Value<'_>)| match value {
            Value::Injected(text) | Value::InjectedSecret(text) => self.plain_length(text),
            _ => None,
        };
        with_commit.iter().map(length).sum()
    }

    fn resolved_length(
        &mut self,
        service: &'a str,
        key: &'a str,
        variable: &Variable,
        stored: &'a Stored,
    ) -> Option<usize> {
        let is_shared = self
            .scope
            .environment
            .shared
            .get(key)
            .is_some_and(|shared| std::ptr::eq(shared, variable));
        if is_shared && let Some(&known) = self.shared_lengths.get(key) {
            return Some(known);
        }
        let length = self.resolver.text(service, stored.text(), false).ok()?.expose().len();
        self.unreferenced = self.unreferenced.saturating_add(length);
        if is_shared && !names_own_key(&self.scope.dialect.syntax, stored) {
            self.shared_lengths.insert(key, length);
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
