//! The tables, and the steps from one version of them to the next.

use deadpool_postgres::{GenericClient, Pool};
use tokio_postgres::IsolationLevel;

use crate::Error;
use crate::node::primary;

/// The nth leads to version n. One that is released is never edited.
const MIGRATIONS: [&str; 1] = [include_str!("../migrations/1.sql")];
const NEWEST: i32 = MIGRATIONS.len() as i32;

/// The advisory lock that keeps two migrations apart: `varlace` in ASCII.
const LOCK: i64 = 0x76_61_72_6c_61_63_65;

/// Makes the store's tables in the pool's first schema, or brings them up to date: whole, or not at all.
///
/// Every node may call it at every start. With nothing to do, it needs no right to create tables.
///
/// # Errors
///
/// Those of the database, and [`Error::NewerSchema`].
pub async fn migrate(pool: &Pool) -> Result<(), Error> {
    let mut client = pool.get().await?;
    let transaction = client.build_transaction().isolation_level(IsolationLevel::ReadCommitted);
    let transaction = transaction.start().await?;
    transaction.execute("SELECT pg_advisory_xact_lock($1)", &[&LOCK]).await?;
    let found = version(&transaction).await?;
    if found == 0 {
        let table = "CREATE TABLE IF NOT EXISTS varlace_migrations
                     (version integer PRIMARY KEY, at timestamptz NOT NULL DEFAULT now())";
        transaction.batch_execute(table).await?;
    }
    for (version, migration) in (1..).zip(MIGRATIONS).filter(|&(version, _)| version > found) {
        transaction.batch_execute(migration).await?;
        transaction.execute("INSERT INTO varlace_migrations VALUES ($1)", &[&version]).await?;
    }
    Ok(transaction.commit().await?)
}

pub(crate) async fn check(pool: &Pool) -> Result<(), Error> {
    match version(&primary(pool).await?).await? {
        NEWEST => Ok(()),
        found => Err(Error::OlderSchema { found, needed: NEWEST }),
    }
}

/// It is 0 without tables, and an error if it is of a later release.
async fn version(client: &impl GenericClient) -> Result<i32, Error> {
    // A lookup by name could find the table of another store, in a later schema of the path.
    let exists = "SELECT FROM pg_tables
                  WHERE tablename = 'varlace_migrations' AND schemaname = current_schema()";
    if client.query(exists, &[]).await?.is_empty() {
        return Ok(0);
    }
    let newest = "SELECT coalesce(max(version), 0) FROM varlace_migrations";
    match client.query_one(newest, &[]).await?.try_get(0)? {
        found if found > NEWEST => Err(Error::NewerSchema { found }),
        found => Ok(found),
    }
}
