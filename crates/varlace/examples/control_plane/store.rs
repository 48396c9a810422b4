//! Environments in PostgreSQL: one a row, sealed, with a revision that every commit raises.

use deadpool_postgres::{Manager, Pool};
use tokio_postgres::NoTls;
use tokio_postgres::types::Json;
use varlace::seal::{Key, SealError, SealedEnvironment};
use varlace::{Change, Engine, Environment, Plan, Problems};

pub(crate) struct Store {
    pool: Pool,
    pub(crate) engine: Engine,
    /// The first seals. Older ones still open the rows that they sealed.
    keys: Vec<Key>,
}

/// An environment as it was read.
pub(crate) struct Snapshot {
    pub(crate) id: String,
    pub(crate) revision: i64,
    pub(crate) environment: Environment,
}

#[derive(Debug, thiserror::Error)]
pub(crate) enum Error {
    /// The change set is wrong for the newest revision. Show this to whoever made it.
    #[error(transparent)]
    Refused(#[from] Problems),
    #[error(transparent)]
    Seal(#[from] SealError),
    #[error("no key was given")]
    NoKey,
    /// A commit that fails so may have landed all the same. Read again before you repeat it.
    #[error(transparent)]
    Database(#[from] tokio_postgres::Error),
    #[error(transparent)]
    Connection(#[from] deadpool_postgres::PoolError),
    #[error(transparent)]
    Pool(#[from] deadpool_postgres::BuildError),
}

impl Store {
    pub(crate) async fn connect(url: &str, engine: Engine, keys: Vec<Key>) -> Result<Self, Error> {
        let pool = Pool::builder(Manager::new(url.parse()?, NoTls)).build()?;
        let table = "CREATE TABLE IF NOT EXISTS environments
                     (id text PRIMARY KEY, revision bigint NOT NULL, sealed json NOT NULL)";
        pool.get().await?.batch_execute(table).await?;
        Ok(Self { pool, engine, keys })
    }

    /// Stores a new environment, unless there is one of this id.
    pub(crate) async fn create(&self, id: &str, environment: &Environment) -> Result<(), Error> {
        let insert = "INSERT INTO environments VALUES ($1, 0, $2) ON CONFLICT DO NOTHING";
        self.pool.get().await?.execute(insert, &[&id, &self.seal(id, 0, environment)?]).await?;
        Ok(())
    }

    pub(crate) async fn read(&self, id: &str) -> Result<Snapshot, Error> {
        let select = "SELECT revision, sealed FROM environments WHERE id = $1";
        let row = self.pool.get().await?.query_one(select, &[&id]).await?;
        let (revision, Json(sealed)): (i64, Json<SealedEnvironment>) =
            (row.try_get(0)?, row.try_get(1)?);
        Ok(Snapshot {
            id: id.to_owned(),
            revision,
            environment: sealed.open(&self.keys, &context(id, revision))?,
        })
    }

    /// Applies `changes` to the revision that was `read`. If another commit came first, they are
    /// checked again against the newest. So what lands was checked against exactly what it replaces.
    pub(crate) async fn commit(
        &self,
        mut read: Snapshot,
        changes: &[Change],
    ) -> Result<Plan, Error> {
        let update = "UPDATE environments SET revision = revision + 1, sealed = $3 WHERE id = $1 AND revision = $2";
        loop {
            match self.engine.apply(&read.environment, changes.to_vec()) {
                Ok(plan) => {
                    let sealed = self.seal(&read.id, read.revision + 1, plan.environment())?;
                    if self
                        .pool
                        .get()
                        .await?
                        .execute(update, &[&read.id, &read.revision, &sealed])
                        .await?
                        == 1
                    {
                        return Ok(plan);
                    }
                    read = self.read(&read.id).await?;
                }
                Err(refused) => {
                    let newest = self.read(&read.id).await?;
                    if newest.revision == read.revision {
                        return Err(refused.into());
                    }
                    read = newest;
                }
            }
        }
    }

    fn seal(
        &self,
        id: &str,
        revision: i64,
        environment: &Environment,
    ) -> Result<Json<SealedEnvironment>, Error> {
        let key = self.keys.first().ok_or(Error::NoKey)?;
        Ok(Json(self.engine.seal(environment, key, &context(id, revision))?))
    }
}

/// A secret opens only in its own row, and only at its own revision.
fn context(id: &str, revision: i64) -> String {
    format!("{revision} of {id}")
}
