//! `varlace_audit`: who made each revision, when, and with which plan.

use std::time::SystemTime;

use serde::{Deserialize, Serialize};
use varlace::Summary;

use super::Tables;
use super::table::{AUDIT, columns_of_request};
use crate::{Committed, Entry, Error, Row};

/// An entry, with what a repeat of its request is answered with.
#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct Audited {
    pub(crate) entry: Entry,
    /// The author's copy of the plan, if that differs.
    pub(crate) for_author: Option<Summary>,
}

impl Audited {
    pub(crate) fn into_committed(self, is_repeat: bool) -> Committed {
        let Entry { revision, plan, .. } = self.entry;
        let for_author = self.for_author.unwrap_or_else(|| plan.clone());
        Committed { revision, plan, for_author, is_repeat }
    }
}

impl Tables<'_> {
    pub(crate) async fn add_entry(&self, audited: &Audited) -> Result<(), Error> {
        let Entry { revision, request, author, at, origin, .. } = &audited.entry;
        let review = origin.review();
        let mut columns = columns_of_request(*revision, request, author, *at);
        columns.push(review.map(|number| number.to_string()).unwrap_or_default());
        let sealed = self.sealer.seal(&self.head.key, &AUDIT, &columns, audited)?;
        let insert = "INSERT INTO varlace_audit VALUES ($1, $2, $3, $4, $5, $6, $7)";
        self.insert(
            Row::Entry(*revision),
            insert,
            &[&self.environment, revision, request, author, at, &review, &sealed],
        )
        .await
    }

    pub(crate) async fn entry_of_request(&self, request: &str) -> Result<Option<Audited>, Error> {
        self.find(&AUDIT, "request", &request).await
    }

    pub(crate) async fn entry_of_review(&self, number: i64) -> Result<Option<Audited>, Error> {
        self.find(&AUDIT, "review", &number).await
    }

    /// Those of these revisions that the audit trail has.
    pub(crate) async fn entries(&self, first: i64, last: i64) -> Result<Vec<Entry>, Error> {
        let revisions =
            Vec::from_iter(first.max(self.head.oldest_entry)..=last.min(self.head.revision));
        let all = self.numbered::<Audited>(&AUDIT, &revisions).await?;
        Ok(all.into_iter().map(|audited| audited.entry).collect())
    }

    /// The newest revision that was made by this time. Nothing has authenticated it yet.
    pub(crate) async fn last_entry_by(&self, time: SystemTime) -> Result<Option<i64>, Error> {
        let select = "SELECT revision FROM varlace_audit WHERE environment = $1 AND at <= $2
                      ORDER BY revision DESC LIMIT 1";
        let rows = self.query(select, &[&self.environment, &time]).await?;
        Ok(rows.first().map(|row| row.try_get(0)).transpose()?)
    }

    /// Makes the entry of `revision` the oldest, unless a later one is.
    pub(crate) async fn prune_entries(&mut self, revision: i64) -> Result<(), Error> {
        self.head.oldest_entry = self.head.oldest_entry.max(revision);
        let delete = "DELETE FROM varlace_audit WHERE environment = $1 AND revision < $2";
        self.execute(delete, &[&self.environment, &revision]).await
    }
}
