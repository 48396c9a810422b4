//! Which service of an earlier state is which of the newest.

use std::collections::BTreeMap;

use crate::Edits;

/// A service's name in the newest state, if it is there.
type Origin = Option<String>;

#[derive(Default)]
pub(super) struct Names {
    /// Of the services that came by their name on the way.
    origins: BTreeMap<String, Origin>,
    /// Of those that were removed, by their last name. As in any plan, the next of that name counts as the same.
    removed: BTreeMap<String, Origin>,
}

impl Names {
    pub(super) fn follow(&mut self, edits: &Edits) {
        let mut leave =
            |name: &String| self.origins.remove(name).unwrap_or_else(|| Some(name.clone()));
        let removed = Vec::from_iter(edits.removed.iter().map(|name| (name.clone(), leave(name))));
        // All leave before any arrives, since two can swap.
        let renamed =
            Vec::from_iter(edits.renamed.iter().map(|(from, to)| (to.clone(), leave(from))));
        self.origins.extend(renamed);
        for name in edits.added.keys() {
            self.origins.insert(name.clone(), self.removed.remove(name).flatten());
        }
        self.removed.extend(removed);
    }

    /// The renamed services, from their name at the end of the way to that in the newest state.
    pub(super) fn formers(&self) -> BTreeMap<&str, &str> {
        let mut formers = BTreeMap::new();
        for (name, origin) in &self.origins {
            if let Some(former) = origin.as_deref().filter(|former| former != name) {
                formers.insert(name.as_str(), former);
            }
        }
        formers
    }
}
