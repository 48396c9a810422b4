//! An environment as a node holds it.

mod content;
mod tally;

use std::fmt;
use std::sync::Arc;

use varlace::{Change, Environment, Plan, Problems, Rollback, Snapshot};

pub(crate) use self::content::{Content, RowChange};
pub(crate) use self::tally::Tally;
use crate::Author;
use crate::tables::Head;

/// An environment at the revision that was the newest when it was read. It never changes, and a clone is cheap.
#[derive(Clone)]
pub struct State {
    pub(crate) snapshot: Snapshot,
    pub(crate) head: Arc<Head>,
    pub(crate) tally: Tally,
}

impl State {
    /// Its revision. Each commit makes the next.
    pub fn revision(&self) -> i64 {
        self.head.revision
    }

    /// The oldest revision that the history still has.
    pub fn oldest_revision(&self) -> i64 {
        self.head.oldest_revision
    }

    /// Its snapshot, which answers questions [for a caller](Snapshot::for_caller).
    pub fn snapshot(&self) -> &Snapshot {
        &self.snapshot
    }

    /// The environment, to give to the engine for a release.
    pub fn environment(&self) -> &Environment {
        self.snapshot.environment()
    }

    /// What a commit of `changes` would do to this revision, but for its draws. Nothing is stored.
    ///
    /// # Errors
    ///
    /// What a commit would be refused for.
    pub fn plan(&self, changes: &[Change], author: Author<'_>) -> Result<Plan, Problems> {
        let staged = self.head.staged_services(None);
        self.snapshot.apply_with(changes.iter().cloned(), author.options().staged(&staged))
    }

    pub(crate) fn plan_back(
        &self,
        rollback: &Rollback,
        author: Author<'_>,
    ) -> Result<Plan, Problems> {
        rollback.plan(author.options().staged(&self.head.staged_services(None)))
    }

    /// An estimate of the memory that it holds.
    pub(crate) fn bytes(&self) -> usize {
        // The head has the shared declarations, and the environment has them again.
        let declared = tally::size_of_declarations(&self.head.heading.declarations);
        self.tally.bytes + self.head.bytes() + 2 * declared
    }
}

impl fmt::Debug for State {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("State").field("revision", &self.revision()).finish_non_exhaustive()
    }
}
