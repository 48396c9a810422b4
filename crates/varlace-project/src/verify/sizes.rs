use foldhash::fast::RandomState;
use rpds::HashTrieMapSync;
use smol_str::SmolStr;

use super::{Budget, Impact};
use crate::Edits;
use crate::scope::Scope;

/// The services that are known to release, each with a bound on the size of that release.
///
/// With these, a write resolves only the variables that it reaches, and not all that their services have.
#[derive(Clone, Default)]
pub(crate) struct Sizes(HashTrieMapSync<SmolStr, usize, RandomState>);

impl Sizes {
    pub(crate) fn of(scope: Scope<'_>) -> Self {
        let (mut sizes, mut budget) = (Self::default(), Budget::new(scope));
        for (service, _) in scope.environment.services() {
            sizes.set(service, budget.bound(service));
        }
        sizes
    }

    /// Those of `after`, if these are of the state before `edits`.
    pub(crate) fn advanced<'a>(
        &self,
        after: Scope<'a>,
        edits: &Edits,
        impact: &Impact<'a>,
    ) -> Self {
        let (mut sizes, mut budget) = (self.clone(), Budget::new(after));
        for service in edits.removed.iter().chain(edits.renamed.keys()) {
            sizes.set(service, None);
        }
        for (&service, keys) in &impact.affected {
            // A bound only grows by this, so in the end it is measured anew.
            let grown =
                sizes.0.get(service).and_then(|&old| budget.grown_bound(service, old, keys));
            sizes.set(service, grown.or_else(|| budget.bound(service)));
        }
        sizes
    }

    pub(crate) fn is_sure_to_release(&self, service: &str) -> bool {
        self.0.contains_key(service)
    }

    fn set(&mut self, service: &str, bound: Option<usize>) {
        match bound {
            Some(bound) => self.0.insert_mut(service.into(), bound),
            None => _ = self.0.remove_mut(service),
        }
    }
}
