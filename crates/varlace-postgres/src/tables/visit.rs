//! The ways to open an environment's tables.

use std::time::SystemTime;

use deadpool_postgres::Transaction;
use varlace::seal::Key;

use super::head::{self, no_environment};
use super::table::ENVIRONMENTS;
use super::{Head, Sealer, Tables, stamp_of};
use crate::Error;
use crate::node::Connection;

/// What a call needs to get at an environment.
pub(crate) struct Visit<'a> {
    pub(crate) environment: &'a str,
    pub(crate) keys: Vec<Key>,
    pub(crate) connection: Connection,
}

impl Visit<'_> {
    /// For reading. All that it reads is of one moment.
    pub(crate) async fn read(&mut self) -> Result<Tables<'_>, Error> {
        let transaction = self.connection.begin_reading().await?;
        stamp_of(&transaction, self.environment).await?;
        let select = transaction.prepare_cached(&head::select()).await?;
        let row = transaction.query_opt(&select, &[&self.environment]).await?;
        open(transaction, self.environment, &self.keys, row)
    }

    /// For writing. It waits for the other writers of this environment, and then sees all that they wrote.
    pub(crate) async fn lock(&mut self) -> Result<Tables<'_>, Error> {
        let (transaction, row) =
            self.connection.begin_writing(&head::lock(), self.environment).await?;
        open(transaction, self.environment, &self.keys, row)
    }

    /// For writing a new environment, with no rows yet. Nobody sees it until it is saved.
    pub(crate) async fn create(&mut self, head: Head) -> Result<Tables<'_>, Error> {
        let environment = self.environment;
        let (transaction, row) =
            self.connection.begin_writing(&head::reserve(), environment).await?;
        let row =
            row.ok_or_else(|| Error::EnvironmentExists { environment: environment.into() })?;
        let sealer = Sealer::new(environment, &self.keys, head.salt);
        Ok(Tables { transaction, environment, sealer, head, now: row.try_get(0)? })
    }

    /// For reading what is left, where the environment's own row does not open.
    pub(crate) async fn read_with(&mut self, head: Head) -> Result<Tables<'_>, Error> {
        let transaction = self.connection.begin_reading().await?;
        let sealer = Sealer::new(self.environment, &self.keys, head.salt);
        let now = SystemTime::now();
        Ok(Tables { transaction, environment: self.environment, sealer, head, now })
    }

    /// The key of a new environment.
    pub(crate) fn first_key(&self) -> Result<&Key, Error> {
        self.keys.first().ok_or_else(|| Error::NoKeys { environment: self.environment.into() })
    }
}

/// `row` is the environment's own, and then the time.
fn open<'a>(
    transaction: Transaction<'a>,
    environment: &'a str,
    keys: &[Key],
    row: Option<tokio_postgres::Row>,
) -> Result<Tables<'a>, Error> {
    let row = row.ok_or_else(|| no_environment(environment))?;
    let head: Head = Sealer::new(environment, keys, 0).open_row(&ENVIRONMENTS, &row)?;
    let sealer = Sealer::new(environment, keys, head.salt);
    Ok(Tables { transaction, environment, sealer, head, now: row.try_get(2)? })
}
