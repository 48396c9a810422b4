//! Brings the rows of any table under the head's key, a few at a time.

use serde_json::value::RawValue;
use tokio_postgres::types::ToSql;

use super::Tables;
use super::table::Table;
use crate::Error;

/// The environment's writers wait for one batch.
const BATCH: usize = 200;

/// SQL for the id of the key in `sealed`, which follows `v1:`.
pub(crate) const KEY_ID: &str = "substr(sealed, 4, 16)";

/// Where in a table to go on.
#[derive(Clone)]
pub(crate) enum Cursor {
    Start,
    /// After the row of these columns.
    After(Vec<String>),
    End,
}

impl Tables<'_> {
    pub(crate) async fn reseal_batch(
        &self,
        table: &Table,
        cursor: &Cursor,
    ) -> Result<Cursor, Error> {
        let Table { name, key, columns, given_key, .. } = table;
        let (after, onward) = match cursor {
            Cursor::Start => (None, "$2::text[] IS NULL".to_owned()),
            Cursor::After(columns) => (Some(columns), format!("({key}) > ({given_key})")),
            Cursor::End => return Ok(Cursor::End),
        };
        let select = format!(
            "SELECT {columns}, sealed FROM {name} WHERE environment = $1 AND {onward} AND {KEY_ID} <> $3
             ORDER BY {key} LIMIT {BATCH}"
        );
        let mut resealed = Vec::new();
        for row in self.query(&select, &[&self.environment, &after, &self.head.key]).await? {
            let columns: Vec<String> = row.try_get(0)?;
            let value: Box<RawValue> = self.sealer.open(table, &columns, row.try_get(1)?)?;
            let sealed = self.sealer.seal(&self.head.key, table, &columns, &value)?;
            resealed.push((columns, sealed));
        }

        let update = format!(
            "UPDATE {name} SET sealed = $3 WHERE environment = $1 AND ({key}) = ({given_key})"
        );
        let mut calls = Vec::new();
        for (columns, sealed) in &resealed {
            calls.push(vec![&self.environment as &(dyn ToSql + Sync), columns, sealed]);
        }
        self.execute_each(&update, &calls).await?;
        Ok(match resealed.get(BATCH - 1) {
            Some((last, _)) => Cursor::After(last.clone()),
            None => Cursor::End,
        })
    }
}
