//! The one way by which a revision is made: lock, catch up, plan, write.

use std::sync::Arc;

use varlace::{Change, Plan};

use super::Store;
use super::history;
use super::repeats::{Work, earlier_answer};
use crate::state::RowChange;
use crate::tables::{Audited, Step, Tables, all_succeeded};
use crate::{Committed, Entry, Error, Origin, Request, State};

/// A plan that has passed, and who made it how.
pub(super) struct Accepted<'a> {
    pub(super) plan: Plan,
    pub(super) request: Request<'a>,
    pub(super) origin: Origin,
    pub(super) asked: [u8; 32],
}

/// # Committing
impl Store {
    /// Checks a change set against the newest revision, and stores it with its audit entry.
    ///
    /// The commits of an environment come one by one, on all nodes. So two that are each fine, and
    /// together would break a release, never both land.
    ///
    /// # Errors
    ///
    /// [`Error::Refused`], with what is wrong. After one that [is transient](Error::is_transient), repeat the call.
    pub async fn commit(
        &self,
        id: &str,
        changes: &[Change],
        request: Request<'_>,
    ) -> Result<Committed, Error> {
        self.land(id, Work::Changes(changes), request).await
    }

    pub(super) async fn land(
        &self,
        id: &str,
        work: Work<'_>,
        request: Request<'_>,
    ) -> Result<Committed, Error> {
        request.check_names()?;
        self.visit_to_write(id, |mut visit, known| async move {
            let tables = visit.lock().await?;
            if let Some(earlier) = earlier_answer(&tables, work, request).await? {
                return Ok(earlier);
            }
            let state = self.catch_up(&tables, Some(known)).await?;
            let accepted = self.accept(&tables, &state, work, request).await?;
            self.write(tables, &state, accepted).await
        })
        .await
    }

    pub(super) async fn accept<'a>(
        &self,
        tables: &Tables<'_>,
        state: &State,
        work: Work<'_>,
        request: Request<'a>,
    ) -> Result<Accepted<'a>, Error> {
        request.check_not_outdated(state.revision())?;
        let author = request.author;
        let plan = match work {
            Work::Creation(new) => {
                self.engine.compare_with(state.environment(), new, author.options())?
            }
            Work::Changes(changes) => state.plan(changes, author)?,
            Work::Rollback(to) => {
                state.plan_back(&history::way_back(tables, state, to).await?, author)?
            }
        };
        Ok(Accepted { plan, request, origin: work.origin(), asked: work.hash()? })
    }

    /// Writes a plan's rows, its step and its audit entry, and commits. `state` is that of `tables`, which are locked.
    pub(super) async fn write(
        &self,
        mut tables: Tables<'_>,
        state: &State,
        accepted: Accepted<'_>,
    ) -> Result<Committed, Error> {
        let Accepted { plan, request, origin, asked } = accepted;
        let step = Step { delta: plan.delta(), undo: plan.undo(), asked };
        let changes =
            RowChange::between(state.environment(), plan.environment(), step.delta.edits());
        let mut tally = state.tally;
        changes.iter().for_each(|change| tally.count(tables.head.salt, change));

        let revision = state.revision().saturating_add(1);
        let entry = Entry {
            revision,
            request: request.id.into(),
            author: request.author.name.into(),
            at: tables.now,
            origin,
            plan: plan.summary().clone(),
        };
        let for_author = Some(request.author.summary(&plan)).filter(|copy| *copy != entry.plan);
        let audited = Audited { entry, for_author };

        tables.head.revision = revision;
        tables.head.digest = tally.digest;
        tables.head.heading = plan.environment().heading();
        // They are sent at once, since the environment's other writers wait for each round trip.
        let outcomes = tokio::join!(
            tables.write_contents(&changes),
            tables.add_step(revision, &step),
            tables.add_entry(&audited),
        );
        all_succeeded(<[_; 3]>::from(outcomes))?;
        let id = tables.environment;
        let head = Arc::new(tables.save().await?);
        self.cache.put(id, &State { snapshot: plan.snapshot().clone(), head, tally });
        Ok(audited.into_committed(false))
    }
}
