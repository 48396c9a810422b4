//! From the state that a node has to the one that the database has.

use std::sync::Arc;

use super::Store;
use crate::state::RowChange;
use crate::tables::Tables;
use crate::{Error, State};

/// A node that is further behind loads the rows.
const MOST_STEPS: i64 = 1_000;

impl Store {
    /// The state that the head of `tables` says, by the shortest way from `known`. It is kept.
    pub(super) async fn catch_up(
        &self,
        tables: &Tables<'_>,
        known: Option<State>,
    ) -> Result<State, Error> {
        let advanced = match known {
            Some(known) if known.head.stamp == tables.head.stamp => return Ok(known),
            // A damaged delta is reported. The next call goes by the rows, which vouch for themselves.
            Some(known) => caught_up(tables, known).await.inspect_err(|error| {
                if matches!(error, Error::Damaged { .. } | Error::MissingKey { .. }) {
                    self.cache.remove(tables.environment);
                }
            })?,
            None => None,
        };
        let state = match advanced {
            Some(state) => state,
            None => self.load(tables).await?,
        };
        self.cache.put(tables.environment, &state);
        Ok(state)
    }
}

/// It gives none if the deltas do not lead there, as after a prune or a restore from a backup.
async fn caught_up(tables: &Tables<'_>, known: State) -> Result<Option<State>, Error> {
    let head = &tables.head;
    let is_near = known.head.salt == head.salt
        && head.check_in_history(known.revision()).is_ok()
        && head.revision - known.revision() <= MOST_STEPS;
    if !is_near {
        return Ok(None);
    }

    let revisions = tables.revisions_after(known.revision());
    let State { mut snapshot, mut tally, .. } = known;
    let catch_up = tables.for_each_step(revisions, |_, step| {
        // One that does not fit is passed over, and the digest then tells.
        let Ok(next) = snapshot.advance(&step.delta) else { return Ok(()) };
        for change in
            RowChange::between(snapshot.environment(), next.environment(), step.delta.edits())
        {
            tally.count(head.salt, &change);
        }
        snapshot = next;
        Ok(())
    });
    catch_up.await?;

    let has_arrived =
        tally.digest == head.digest && snapshot.environment().heading() == head.heading;
    Ok(has_arrived.then(|| State { snapshot, head: Arc::new(head.clone()), tally }))
}
