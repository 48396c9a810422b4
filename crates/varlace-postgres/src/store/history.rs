use std::ops::{Bound, RangeBounds};
use std::time::{SystemTime, UNIX_EPOCH};

use varlace::{Plan, Rollback, Snapshot};

use super::Store;
use super::repeats::Work;
use crate::tables::Tables;
use crate::{Author, Committed, Entry, Error, Fault, Request, Row, State};

/// # History
impl Store {
    /// An environment as it was at a revision, with the secrets of that day.
    ///
    /// # Errors
    ///
    /// [`Error::NoRevision`] if the history does not have it, and those of [`read`](Self::read).
    pub async fn read_at(&self, id: &str, revision: i64) -> Result<Snapshot, Error> {
        let (_, rollback) = self.read_back(id, revision).await?;
        Ok(self.engine.snapshot(rollback.environment().clone()))
    }

    /// What a [`rollback`](Self::rollback) would do now, and the revision that it would start from.
    ///
    /// # Errors
    ///
    /// What the rollback would fail with.
    pub async fn plan_rollback(
        &self,
        id: &str,
        revision: i64,
        author: Author<'_>,
    ) -> Result<(Plan, i64), Error> {
        let (state, rollback) = self.read_back(id, revision).await?;
        Ok((state.plan_back(&rollback, author)?, state.revision()))
    }

    /// Makes a new revision that is as `revision` was. It is checked, planned and subject to access like any change.
    ///
    /// # Errors
    ///
    /// As for [`read_at`](Self::read_at) and [`commit`](Self::commit).
    pub async fn rollback(
        &self,
        id: &str,
        revision: i64,
        request: Request<'_>,
    ) -> Result<Committed, Error> {
        self.land(id, Work::Rollback(revision), request).await
    }

    /// The audit entries of these revisions, oldest first, as far as there are any. They are the
    /// host's: no access has cut them down.
    ///
    /// # Errors
    ///
    /// If one is damaged or missing.
    pub async fn audit(
        &self,
        id: &str,
        revisions: impl RangeBounds<i64>,
    ) -> Result<Vec<Entry>, Error> {
        let first = match revisions.start_bound() {
            Bound::Included(&first) => first,
            Bound::Excluded(before) => before.saturating_add(1),
            Bound::Unbounded => i64::MIN,
        };
        let last = match revisions.end_bound() {
            Bound::Included(&last) => last,
            Bound::Excluded(after) => after.saturating_sub(1),
            Bound::Unbounded => i64::MAX,
        };
        self.visit(id, |mut visit| async move { visit.read().await?.entries(first, last).await })
            .await
    }

    /// The revision that was the newest at a time, if the audit trail goes back so far.
    ///
    /// # Errors
    ///
    /// As for [`audit`](Self::audit).
    pub async fn revision_at(&self, id: &str, time: SystemTime) -> Result<Option<i64>, Error> {
        self.visit(id, |mut visit| async move {
            let tables = visit.read().await?;
            let Some(found) = tables.last_entry_by(time.min(tables.now).max(UNIX_EPOCH)).await?
            else {
                return Ok(None);
            };
            // To open it and the next shows that their times are true.
            let entries = tables.entries(found, found.saturating_add(1)).await?;
            Ok(entries.iter().rfind(|entry| entry.at <= time).map(|entry| entry.revision))
        })
        .await
    }

    /// Deletes the history before `revision`, and so each secret that was replaced or removed by then.
    /// The audit trail stays, and so does a review, which may hold one.
    ///
    /// # Errors
    ///
    /// [`Error::NoRevision`] if it is later than the newest.
    pub async fn prune_history(&self, id: &str, revision: i64) -> Result<(), Error> {
        self.visit_in_turn(id, |mut visit| async move {
            let mut tables = visit.lock().await?;
            tables.head.check_in_history(revision.max(tables.head.oldest_revision))?;
            tables.prune_steps(revision).await?;
            tables.save().await.map(drop)
        })
        .await
    }

    /// Deletes the audit entries before that of `revision`. Their requests are then forgotten, and a repeat would land anew.
    ///
    /// # Errors
    ///
    /// [`Error::HistoryKept`] if the history still has the step to one of them.
    pub async fn prune_audit(&self, id: &str, revision: i64) -> Result<(), Error> {
        self.visit_in_turn(id, |mut visit| async move {
            let mut tables = visit.lock().await?;
            let oldest = tables.head.oldest_revision;
            if revision > oldest.saturating_add(1) {
                return Err(Error::HistoryKept { oldest });
            }
            tables.prune_entries(revision).await?;
            tables.save().await.map(drop)
        })
        .await
    }

    /// The newest state, and the way from there to `revision`.
    async fn read_back(&self, id: &str, revision: i64) -> Result<(State, Rollback), Error> {
        let known = &self.known(id).await?;
        self.visit(id, |mut visit| async move {
            let tables = visit.read().await?;
            let state = self.catch_up(&tables, Some(known.clone())).await?;
            let rollback = way_back(&tables, &state, revision).await?;
            Ok((state, rollback))
        })
        .await
    }
}

pub(super) async fn way_back(
    tables: &Tables<'_>,
    state: &State,
    revision: i64,
) -> Result<Rollback, Error> {
    tables.head.check_in_history(revision)?;
    let mut rollback = state.snapshot().rollback();
    let undoing = tables.for_each_step(tables.revisions_after(revision).rev(), |revision, step| {
        // It is authentic, so it is from before a restore.
        rollback
            .undo(&step.undo)
            .map_err(|_| tables.sealer.damaged(Row::Delta(revision), Fault::PutBack))
    });
    undoing.await?;
    Ok(rollback)
}
