//! The one way by which a revision is made: lock, catch up, plan, write.

use std::sync::Arc;

use serde::Serialize;
use sha2::{Digest, Sha256};
use varlace::{Change, Environment, Plan};

use super::{Store, history, reviews};
use crate::state::RowChange;
use crate::tables::{Audited, Step, Tables};
use crate::{Committed, Entry, Error, Origin, Request, State};

/// What a request asks for.
#[derive(Clone, Copy, Serialize)]
pub(super) enum Work<'a> {
    Creation(&'a Environment),
    Changes(&'a [Change]),
    Rollback(i64),
    Review {
        number: i64,
        /// A second approval is a repeat of the first.
        #[serde(skip)]
        approver: &'a str,
    },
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
        request.check_names()?;
        self.land(id, Work::Changes(changes), request).await
    }

    pub(super) async fn land(
        &self,
        id: &str,
        work: Work<'_>,
        request: Request<'_>,
    ) -> Result<Committed, Error> {
        let turn = self.writers.take(id).await;
        let known = &self.known(id).await?;
        self.visit_with(id, Some(turn), |mut visit| async move {
            let tables = visit.lock().await?;
            if let Some(earlier) = earlier_answer(&tables, work, request).await? {
                return Ok(earlier);
            }
            let state = self.state(id, &tables, Some(known.clone())).await?;
            self.land_on(id, tables, &state, work, request).await
        })
        .await
    }

    /// `state` is that of `tables`, which are locked.
    pub(super) async fn land_on(
        &self,
        id: &str,
        mut tables: Tables<'_>,
        state: &State,
        work: Work<'_>,
        request: Request<'_>,
    ) -> Result<Committed, Error> {
        request.check_revision(state.revision())?;
        let author = request.author;
        let (plan, origin) = match work {
            Work::Creation(new) => (
                self.engine.compare_with(state.environment(), new, author.options())?,
                Origin::Creation,
            ),
            Work::Changes(changes) => (state.plan(changes, author)?, Origin::Changes),
            Work::Rollback(to) => {
                let rollback = history::way_back(&tables, state, to).await?;
                (rollback.plan(author.options())?, Origin::Rollback { to })
            }
            Work::Review { number, approver } => {
                let plan = reviews::plan(&tables, state, number, author).await?;
                tables.remove_review(number).await?;
                (plan, Origin::Review { number, approver: approver.into() })
            }
        };

        let entry = Entry {
            revision: state.revision().saturating_add(1),
            request: request.id.into(),
            author: author.name.into(),
            at: tables.now,
            origin,
            plan: plan.summary().clone(),
        };
        let for_author = Some(author.summary(&plan)).filter(|copy| *copy != entry.plan);
        let audited = Audited { entry, for_author };
        let next = write(tables, state, &plan, work, &audited).await?;
        self.cache.put(id, &next);
        Ok(audited.into_committed(false))
    }
}

/// Writes a plan's rows, its step and its audit entry, and commits.
async fn write(
    mut tables: Tables<'_>,
    state: &State,
    plan: &Plan,
    work: Work<'_>,
    audited: &Audited,
) -> Result<State, Error> {
    let step = Step { delta: plan.delta(), undo: plan.undo(), asked: work.hash()? };
    let changes = RowChange::between(state.environment(), plan.environment(), step.delta.edits());
    let mut tally = state.tally;
    changes.iter().for_each(|change| tally.count(tables.head.salt, change));

    tables.head.revision = audited.entry.revision;
    tables.head.digest = tally.digest;
    tables.head.heading = plan.environment().heading();
    tables.write_contents(&changes).await?;
    tables.add_step(audited.entry.revision, &step).await?;
    tables.add_entry(audited).await?;
    let head = Arc::new(tables.save().await?);
    Ok(State { snapshot: plan.snapshot().clone(), head, tally })
}

/// What the request was answered with, if it has landed before.
pub(super) async fn earlier_answer(
    tables: &Tables<'_>,
    work: Work<'_>,
    request: Request<'_>,
) -> Result<Option<Committed>, Error> {
    let Some(audited) = tables.entry_of_request(request.id).await? else { return Ok(None) };
    let Entry { revision, author, .. } = &audited.entry;
    if author != request.author.name {
        return Err(request.reused());
    }
    // Once its step is pruned, only the id and the author are left to know it by.
    if *revision > tables.head.oldest_revision {
        let asked = work.hash()?;
        let is_same =
            |_, step: Step| if step.asked == asked { Ok(()) } else { Err(request.reused()) };
        tables.for_each_step(*revision..=*revision, is_same).await?;
    }
    Ok(Some(audited.into_committed(true)))
}

impl Work<'_> {
    fn hash(self) -> Result<[u8; 32], Error> {
        Ok(Sha256::digest(serde_json::to_vec(&self).map_err(Error::system)?).into())
    }
}
