//! Gives the values of a staged change set the draws and the secrecy that they were reviewed with.

use std::collections::BTreeMap;

use super::{Draft, Kept};
use crate::{Address, Draw, Put};

impl Draft<'_> {
    /// A value that does not take them differs from the reviewed one, and the commit is refused for that.
    pub(super) fn restore_reviewed(&mut self, reviewed: &[Put]) {
        for Put { address, variable: staged } in reviewed {
            let Some(variable) = self.environment.stored(address) else { continue };
            if self.before.stored(address) == Some(variable) {
                continue;
            }
            let results = BTreeMap::from_iter(staged.draws());
            let kept = |_: &Address, draw: &Draw| match results.get(draw) {
                Some(&Some(result)) => Kept::Result(result.into()),
                _ => Kept::DrawNow,
            };
            if let Ok(restored) = self.with_kept_draws(address, variable, &kept) {
                self.put(address, restored.with_mark(staged.mark()));
            }
        }
    }
}
