//! The way in: the methods of [`Store`], a file for each topic.

mod adopt;
mod catch_up;
mod commit;
mod environments;
mod history;
mod load;
mod read;
mod repeats;
mod reviews;
mod rotation;
mod verify;

use std::fmt;
use std::sync::Arc;

use deadpool_postgres::Pool;
use varlace::Engine;

pub use self::verify::Salvaged;
use crate::keys::AnyKeys;
use crate::node::{Cache, Connection, Turn, Turns};
use crate::request::{ID_LIMIT, check_name};
use crate::tables::Visit;
use crate::{Error, Keys, State, schema};

const DEFAULT_CACHE: usize = 256 << 20;

/// Environments in PostgreSQL, each under an id that the host chooses. Make one for each process:
/// clones share its snapshots.
///
/// Any call may be dropped midway. A write then lands whole or not at all.
#[derive(Clone)]
pub struct Store {
    pool: Pool,
    engine: Engine,
    keys: Arc<dyn AnyKeys>,
    cache: Arc<Cache>,
    writers: Arc<Turns>,
    /// Those who find the cache behind. So one of them does the work, and not all.
    readers: Arc<Turns>,
}

impl Store {
    /// A store on the tables that [`migrate`](crate::migrate) has made. Every node needs the same `engine`.
    ///
    /// # Errors
    ///
    /// If the tables are not there, or are of another version.
    pub async fn open(pool: Pool, engine: Engine, keys: impl Keys) -> Result<Self, Error> {
        schema::check(&pool).await?;
        Ok(Self {
            pool,
            engine,
            keys: Arc::new(keys),
            cache: Arc::new(Cache::new(DEFAULT_CACHE)),
            writers: Arc::default(),
            readers: Arc::default(),
        })
    }

    /// Keeps snapshots of at most about this many bytes, in place of 256 MiB. An environment that is
    /// larger by itself is loaded at each call.
    #[must_use]
    pub fn with_cache_limit(self, bytes: usize) -> Self {
        Self { cache: Arc::new(Cache::new(bytes)), ..self }
    }

    /// Its estimate of the bytes of the snapshots that it keeps.
    pub fn cached_bytes(&self) -> usize {
        self.cache.bytes()
    }

    /// Its engine.
    pub fn engine(&self) -> &Engine {
        &self.engine
    }

    /// Gives `work` the keys and a connection.
    async fn visit<'a, T, F>(&self, id: &'a str, work: impl Fn(Visit<'a>) -> F) -> Result<T, Error>
    where
        F: Future<Output = Result<T, Error>>,
    {
        self.visit_with(id, None, work).await
    }

    /// The same after this node's earlier writers of the environment.
    async fn visit_in_turn<'a, T, F>(
        &self,
        id: &'a str,
        work: impl Fn(Visit<'a>) -> F,
    ) -> Result<T, Error>
    where
        F: Future<Output = Result<T, Error>>,
    {
        self.visit_with(id, Some(self.writers.take(id).await), work).await
    }

    /// The same with some state to catch up from, which is loaded before the row is locked.
    async fn visit_to_write<'a, T, F>(
        &self,
        id: &'a str,
        work: impl Fn(Visit<'a>, State) -> F,
    ) -> Result<T, Error>
    where
        F: Future<Output = Result<T, Error>>,
    {
        let turn = self.writers.take(id).await;
        let known = self.known(id).await?;
        self.visit_with(id, Some(turn), |visit| work(visit, known.clone())).await
    }

    /// A rotation can come between getting the keys and reading a row, so a missing key has `work` start once more.
    async fn visit_with<'a, T, F>(
        &self,
        id: &'a str,
        turn: Option<Turn>,
        work: impl Fn(Visit<'a>) -> F,
    ) -> Result<T, Error>
    where
        F: Future<Output = Result<T, Error>>,
    {
        match work(self.prepare_visit(id, turn.clone()).await?).await {
            Err(Error::MissingKey { .. }) => work(self.prepare_visit(id, turn).await?).await,
            outcome => outcome,
        }
    }

    async fn prepare_visit<'a>(&self, id: &'a str, turn: Option<Turn>) -> Result<Visit<'a>, Error> {
        check_id(id)?;
        // The keys come first, since the host may need a connection to get them.
        let keys = self.keys.get(id).await;
        let keys = keys.map_err(|error| Error::Keys { environment: id.into(), error })?;
        Ok(Visit { environment: id, keys, connection: Connection::new(&self.pool, turn).await? })
    }
}

fn check_id(id: &str) -> Result<(), Error> {
    check_name("an environment's id", id, ID_LIMIT)
}

impl fmt::Debug for Store {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Store").field("cached_bytes", &self.cached_bytes()).finish_non_exhaustive()
    }
}
