//! Rows that the head does not list. Nothing reads them, but they take another's place.

use super::table::{AUDIT, DELTAS, REVIEWS, Table};
use super::{Parameters, Tables};
use crate::{Error, Fault};

impl Tables<'_> {
    pub(crate) async fn check_no_strays(&self) -> Result<(), Error> {
        let (id, head) = (&self.environment, &self.head);
        let first_delta = head.oldest_revision.saturating_add(1);
        let reviews = Vec::from_iter(head.reviews.keys());
        self.check_all(&DELTAS, "BETWEEN $2 AND $3", &[id, &first_delta, &head.revision]).await?;
        self.check_all(&AUDIT, "BETWEEN $2 AND $3", &[id, &head.oldest_entry, &head.revision])
            .await?;
        self.check_all(&REVIEWS, "= ANY ($2)", &[id, &reviews]).await
    }

    /// Fails for a row whose number is not `listed`.
    async fn check_all(
        &self,
        table: &Table,
        listed: &str,
        parameters: Parameters<'_>,
    ) -> Result<(), Error> {
        let Table { name, key, .. } = table;
        let select = format!(
            "SELECT {key}::text FROM {name} WHERE environment = $1 AND NOT ({key} {listed}) LIMIT 1"
        );
        match self.query(&select, parameters).await?.first() {
            Some(row) => Err(self.sealer.damaged((table.row)(&[row.try_get(0)?]), Fault::Stray)),
            None => Ok(()),
        }
    }
}
