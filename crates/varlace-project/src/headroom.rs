//! Spares a check or a change set from trying the whole release of each service.
//!
//! Services mostly reference the same few variables, so one resolver serves many of them. Its size
//! then bounds what any of them reaches, and most are far below the total limit.

use std::collections::BTreeSet;

use foldhash::HashMap;
use varlace_resolve::{Resolver, Source};

use crate::referrers::{Referrers, TargetId};
use crate::scope::Scope;

pub(crate) struct Headroom<'a> {
    scope: Scope<'a>,
    resolver: Resolver<'a, Scope<'a>>,
    /// How much of its size is of texts that nothing references.
    unreferenced: usize,
    /// The lengths of targets that it has resolved.
    lengths: HashMap<TargetId, usize>,
}

impl<'a> Headroom<'a> {
    pub(crate) fn new(scope: Scope<'a>) -> Self {
        Self { scope, resolver: scope.resolver(), unreferenced: 0, lengths: HashMap::default() }
    }

    /// If the next release of a service is sure to pass, a resolver that sees what it would.
    pub(crate) fn releases(&mut self, name: &'a str) -> Option<&mut Resolver<'a, Scope<'a>>> {
        let mut bytes = self.begin(name)?;
        let (environment, total) = (self.scope.environment, self.scope.dialect.policy.limits.total);
        for (_, variable) in environment.seen(environment.service(name)?) {
            let stored = variable.value()?;
            let length = if stored.has_opener() {
                let length = self.resolver.text(name, stored.text(), false).ok()?.expose().len();
                self.unreferenced = self.unreferenced.saturating_add(length);
                length
            } else {
                self.plain(stored.text())?
            };
            bytes = bytes.checked_add(length).filter(|&bytes| bytes <= total)?;
        }
        self.has_room(bytes).then_some(&mut self.resolver)
    }

    /// Whether the `changed` keys of a service all resolve, and it is sure to be within the total
    /// limit. It reads no other value of the service: `referrers` has done that.
    pub(crate) fn bears(
        &mut self,
        name: &'a str,
        changed: &BTreeSet<&'a str>,
        referrers: &Referrers<'a>,
    ) -> bool {
        let mut bytes = || {
            let (own, targets) = referrers.outline(name)?;
            let mut bytes = self.begin(name)?.saturating_add(own);
            for target in targets {
                let length = match self.lengths.get(&target) {
                    Some(&known) => known,
                    None => {
                        let (service, key) = referrers.target(target)?;
                        let length = self.resolver.variable(service, key).ok()?.expose().len();
                        *self.lengths.entry(target).or_insert(length)
                    }
                };
                bytes = bytes.saturating_add(length);
            }
            let mut kept = changed.iter().filter(|key| self.scope.get(name, key).is_ok());
            kept.all(|key| self.resolver.variable(name, key).is_ok()).then_some(bytes)
        };
        bytes().is_some_and(|bytes| self.has_room(bytes))
    }

    /// Readies the resolver for a service, and gives the bytes of its injected variables.
    fn begin(&mut self, name: &'a str) -> Option<usize> {
        let total = self.scope.dialect.policy.limits.total;
        if self.resolver.has_substituted() || self.referenced() > total / 2 {
            *self = Self::new(self.scope);
        }
        let injected: Vec<_> = self.scope.rehearsing(name).all_injected(name).collect();
        // The resolver knows no commit. That may make it lack a variable, but must not alter one.
        if !self.scope.all_injected(name).all(|it| injected.contains(&it)) {
            return None;
        }
        injected.iter().map(|(_, text)| self.plain(text)).sum()
    }

    /// The length of a value without expressions, if the limits allow it.
    fn plain(&self, text: &str) -> Option<usize> {
        let limits = &self.scope.dialect.policy.limits;
        Some(text.len()).filter(|&length| length <= limits.stored.min(limits.expanded))
    }

    fn referenced(&self) -> usize {
        self.resolver.size().saturating_sub(self.unreferenced)
    }

    fn has_room(&self, own: usize) -> bool {
        // What stood in for a commit or a required variable may be smaller than the real thing.
        !self.resolver.has_substituted()
            && own.saturating_add(self.referenced()) <= self.scope.dialect.policy.limits.total
    }
}
