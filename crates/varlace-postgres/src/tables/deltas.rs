//! `varlace_deltas`: the way to each revision, and the way back.

use std::ops::RangeInclusive;

use serde::{Deserialize, Serialize};
use varlace::Delta;

use super::Tables;
use super::table::DELTAS;
use crate::{Error, Row};

/// How many are read at a time.
const PAGE: usize = 100;

#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct Step {
    pub(crate) delta: Delta,
    pub(crate) undo: Delta,
    /// A hash of what was asked for, to know a repeat by. It could confirm the guess of a secret, so
    /// it is here and goes with the history.
    pub(crate) asked: [u8; 32],
}

impl Tables<'_> {
    pub(crate) async fn add_step(&self, revision: i64, step: &Step) -> Result<(), Error> {
        let sealed = self.sealer.seal(&self.head.key, &DELTAS, &[revision.to_string()], step)?;
        let insert = "INSERT INTO varlace_deltas VALUES ($1, $2, $3)";
        self.insert(Row::Delta(revision), insert, &[&self.environment, &revision, &sealed]).await
    }

    /// The revisions that have a step, from that after `revision` to the newest.
    pub(crate) fn revisions_after(&self, revision: i64) -> RangeInclusive<i64> {
        revision.saturating_add(1)..=self.head.revision
    }

    /// Shows `each` the step to each of `revisions`, in their order.
    pub(crate) async fn for_each_step(
        &self,
        mut revisions: impl Iterator<Item = i64>,
        mut each: impl FnMut(i64, Step) -> Result<(), Error>,
    ) -> Result<(), Error> {
        loop {
            let page: Vec<i64> = revisions.by_ref().take(PAGE).collect();
            if page.is_empty() {
                return Ok(());
            }
            for (step, &revision) in self.numbered(&DELTAS, &page).await?.into_iter().zip(&page) {
                each(revision, step)?;
            }
        }
    }

    /// Makes `revision` the oldest, unless a later one is.
    pub(crate) async fn prune_steps(&mut self, revision: i64) -> Result<(), Error> {
        self.head.oldest_revision = self.head.oldest_revision.max(revision);
        let delete = "DELETE FROM varlace_deltas WHERE environment = $1 AND revision <= $2";
        self.execute(delete, &[&self.environment, &revision]).await
    }
}
