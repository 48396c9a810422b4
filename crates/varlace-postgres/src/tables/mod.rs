//! The SQL: one environment's rows, inside one transaction. Each table has a file.

mod audit;
mod contents;
mod deltas;
mod head;
mod reseal;
mod reviews;
mod sealer;
mod table;

use std::time::SystemTime;

use deadpool_postgres::{Client, Transaction};
use futures_util::future::join_all;
use serde::de::DeserializeOwned;
use tokio_postgres::IsolationLevel;
use tokio_postgres::types::ToSql;
use varlace::seal::Key;

pub(crate) use self::audit::Audited;
pub(crate) use self::deltas::Step;
pub(crate) use self::head::{Head, stamp_of};
pub(crate) use self::reseal::{Cursor, KEY_ID};
pub(crate) use self::reviews::Waiting;
pub(crate) use self::sealer::Sealer;
use self::table::Table;
pub(crate) use self::table::{ALL_TABLES, columns_of};
use crate::{Error, Fault};

/// What a call needs to get at an environment.
pub(crate) struct Visit<'a> {
    pub(crate) environment: &'a str,
    pub(crate) keys: Vec<Key>,
    pub(crate) client: Client,
}

/// One environment in an open transaction. To drop it is to roll that back.
pub(crate) struct Tables<'a> {
    transaction: Transaction<'a>,
    environment: &'a str,
    pub(crate) sealer: Sealer,
    pub(crate) head: Head,
    /// The database's time.
    pub(crate) now: SystemTime,
}

pub(crate) type Parameters<'a> = &'a [&'a (dyn ToSql + Sync)];

impl Visit<'_> {
    /// For reading. All that it reads is of one moment.
    pub(crate) async fn read(&mut self) -> Result<Tables<'_>, Error> {
        let transaction = begin_reading(&mut self.client, self.environment).await?;
        Tables::open(transaction, self.environment, &self.keys, head::SELECT).await
    }

    /// For writing. It waits for the other writers of this environment, and then sees all that they wrote.
    pub(crate) async fn lock(&mut self) -> Result<Tables<'_>, Error> {
        let transaction = begin_writing(&mut self.client).await?;
        Tables::open(transaction, self.environment, &self.keys, head::LOCK).await
    }

    /// For writing a new environment, with no rows yet. Nobody sees it until it is saved.
    pub(crate) async fn create(&mut self, head: Head) -> Result<Tables<'_>, Error> {
        let transaction = begin_writing(&mut self.client).await?;
        let now = head::reserve(&transaction, self.environment).await?;
        let sealer = Sealer::new(self.environment, &self.keys, head.salt);
        Ok(Tables { transaction, environment: self.environment, sealer, head, now })
    }

    /// For reading what is left, where the environment's own row does not open.
    pub(crate) async fn read_with(&mut self, head: Head) -> Result<Tables<'_>, Error> {
        let transaction = begin_reading(&mut self.client, self.environment).await?;
        let sealer = Sealer::new(self.environment, &self.keys, head.salt);
        let now = SystemTime::now();
        Ok(Tables { transaction, environment: self.environment, sealer, head, now })
    }
}

async fn begin_reading<'a>(
    client: &'a mut Client,
    environment: &str,
) -> Result<Transaction<'a>, Error> {
    let builder = client.build_transaction().isolation_level(IsolationLevel::RepeatableRead);
    let transaction = builder.read_only(true).start().await?;
    stamp_of(&transaction, environment).await?;
    Ok(transaction)
}

/// At a stricter level, which may be the host's default, a wait for the lock would end in an error.
async fn begin_writing(client: &mut Client) -> Result<Transaction<'_>, Error> {
    Ok(client.build_transaction().isolation_level(IsolationLevel::ReadCommitted).start().await?)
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
        // The first error is the cause, and the later ones only say that the transaction has failed.
        for outcome in join_all(running).await {
            outcome?;
        }
        Ok(())
    }

    /// The rows of these numbers, in their order, from a table whose key is a number. All must be there.
    async fn numbered<T: DeserializeOwned>(
        &self,
        table: &Table,
        numbers: &[i64],
    ) -> Result<Vec<T>, Error> {
        let Table { name, key, columns, .. } = table;
        let select = format!(
            "SELECT {columns}, sealed FROM unnest($2::bigint[]) WITH ORDINALITY AS wanted ({key}, position)
             LEFT JOIN LATERAL (SELECT * FROM {name} WHERE environment = $1 AND {key} = wanted.{key} LIMIT 1) AS found USING ({key})
             ORDER BY position"
        );
        let mut all = Vec::new();
        for (row, number) in
            self.query(&select, &[&self.environment, &numbers]).await?.iter().zip(numbers)
        {
            if row.try_get::<_, Option<&str>>(1)?.is_none() {
                return Err(self
                    .sealer
                    .damaged((table.row)(&[number.to_string()]), Fault::Missing));
            }
            all.push(self.sealer.open_row(table, row)?);
        }
        Ok(all)
    }

    /// The row of a request, from a table that has those.
    async fn of_request<T: DeserializeOwned>(
        &self,
        table: &Table,
        request: &str,
    ) -> Result<Option<T>, Error> {
        let Table { name, columns, .. } = table;
        let select =
            format!("SELECT {columns}, sealed FROM {name} WHERE environment = $1 AND request = $2");
        let rows = self.query(&select, &[&self.environment, &request]).await?;
        rows.first().map(|row| self.sealer.open_row(table, row)).transpose()
    }
}
