//! The SQL: one environment's rows, inside one transaction. Each table has a file.

mod audit;
mod contents;
mod deltas;
mod head;
mod reseal;
mod reviews;
mod sealer;
mod strays;
mod table;
mod visit;

use std::time::SystemTime;

use deadpool_postgres::Transaction;
use futures_util::future::join_all;
use serde::de::DeserializeOwned;
use tokio_postgres::error::SqlState;
use tokio_postgres::types::ToSql;

pub(crate) use self::audit::Audited;
pub(crate) use self::contents::check_row_names;
pub(crate) use self::deltas::Step;
pub(crate) use self::head::{Head, lock, stamp_of};
pub(crate) use self::reseal::{Cursor, KEY_ID};
pub(crate) use self::reviews::Waiting;
pub(crate) use self::sealer::Sealer;
use self::table::Table;
pub(crate) use self::table::{CHILD_TABLES, columns_of};
pub(crate) use self::visit::Visit;
use crate::{Error, Fault, Row};

/// One environment in an open transaction. To drop it is to roll that back.
pub(crate) struct Tables<'a> {
    transaction: Transaction<'a>,
    pub(crate) environment: &'a str,
    pub(crate) sealer: Sealer,
    pub(crate) head: Head,
    /// The database's time.
    pub(crate) now: SystemTime,
}

pub(crate) type Parameters<'a> = &'a [&'a (dyn ToSql + Sync)];

/// For statements that were sent at once. Those after a failed one only say that the transaction has failed.
pub(crate) fn all_succeeded(
    outcomes: impl IntoIterator<Item = Result<(), Error>>,
) -> Result<(), Error> {
    let is_sequel = |error: &Error| matches!(error, Error::Database(error) if error.code() == Some(&SqlState::IN_FAILED_SQL_TRANSACTION));
    outcomes.into_iter().filter_map(Result::err).min_by_key(is_sequel).map_or(Ok(()), Err)
}

impl Tables<'_> {
    /// Commits, and leaves the environment's own row as it is.
    pub(crate) async fn commit(self) -> Result<(), Error> {
        Ok(self.transaction.commit().await?)
    }

    async fn query(
        &self,
        sql: &str,
        parameters: Parameters<'_>,
    ) -> Result<Vec<tokio_postgres::Row>, Error> {
        let statement = self.transaction.prepare_cached(sql).await?;
        Ok(self.transaction.query(&statement, parameters).await?)
    }

    async fn execute(&self, sql: &str, parameters: Parameters<'_>) -> Result<(), Error> {
        self.query(sql, parameters).await.map(drop)
    }

    /// Inserts `row`, whose place must be free.
    async fn insert(
        &self,
        row: Row,
        insert: &str,
        parameters: Parameters<'_>,
    ) -> Result<(), Error> {
        let insert = format!("{insert} ON CONFLICT DO NOTHING RETURNING true");
        let is_taken = self.query(&insert, parameters).await?.is_empty();
        if is_taken { Err(self.sealer.damaged(row, Fault::Stray)) } else { Ok(()) }
    }

    /// Runs a statement once for each list of parameters, and waits for no answer in between.
    async fn execute_each(
        &self,
        sql: &str,
        calls: &[Vec<&(dyn ToSql + Sync)>],
    ) -> Result<(), Error> {
        if calls.is_empty() {
            return Ok(());
        }
        let statement = self.transaction.prepare_cached(sql).await?;
        let mut running = Vec::new();
        for parameters in calls {
            running.push(self.transaction.execute(&statement, parameters));
        }
        all_succeeded(join_all(running).await.into_iter().map(|outcome| Ok(outcome.map(drop)?)))
    }

    /// The rows of these numbers, in their order, from a table whose key is a number. All must be there.
    async fn numbered<T: DeserializeOwned>(
        &self,
        table: &Table,
        numbers: &[i64],
    ) -> Result<Vec<T>, Error> {
        let Table { name, key, columns, .. } = table;
        // `LIMIT` has the server look each one up, whatever it believes of the table.
        let one =
            format!("SELECT * FROM {name} WHERE environment = $1 AND {key} = wanted.{key} LIMIT 1");
        let select = format!(
            "SELECT {columns}, sealed FROM unnest($2::bigint[]) WITH ORDINALITY AS wanted ({key}, nth)
             LEFT JOIN LATERAL ({one}) AS found USING ({key}) ORDER BY nth"
        );
        let rows = self.query(&select, &[&self.environment, &numbers]).await?;
        let mut all = Vec::new();
        for (row, number) in rows.iter().zip(numbers) {
            if row.try_get::<_, Option<&str>>(1)?.is_none() {
                let missing = (table.row)(&[number.to_string()]);
                return Err(self.sealer.damaged(missing, Fault::Missing));
            }
            all.push(self.sealer.open_row(table, row)?);
        }
        Ok(all)
    }

    /// The row that has `value` in a unique column, if there is one.
    async fn find<T: DeserializeOwned>(
        &self,
        table: &Table,
        column: &str,
        value: &(dyn ToSql + Sync),
    ) -> Result<Option<T>, Error> {
        let Table { name, columns, .. } = table;
        let select = format!(
            "SELECT {columns}, sealed FROM {name} WHERE environment = $1 AND {column} = $2"
        );
        let rows = self.query(&select, &[&self.environment, value]).await?;
        rows.first().map(|row| self.sealer.open_row(table, row)).transpose()
    }
}
