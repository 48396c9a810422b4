//! What the tests and the benchmarks share.
#![allow(dead_code, reason = "each of the programs that include it uses a part")]

pub(crate) mod proxy;
pub(crate) mod server;

use std::process::Command;
use std::sync::{Arc, RwLock};

use tokio_postgres::NoTls;
use varlace::Engine;
use varlace::seal::Key;
use varlace_postgres::deadpool_postgres::{Manager, Pool};
use varlace_postgres::{Author, Keys, KeysError, Request, Store, migrate};

use self::server::{Postgres, free_port, output};

pub(crate) fn url(port: u16) -> String {
    format!("postgresql://postgres:test@127.0.0.1:{port}/postgres")
}

pub(crate) fn pool(url: &str, size: usize) -> Pool {
    Pool::builder(Manager::new(url.parse().unwrap(), NoTls)).max_size(size).build().unwrap()
}

/// A request of one who may do anything.
pub(crate) fn by_host(id: &str) -> Request<'_> {
    Author::unrestricted("host").request(id)
}

/// Keys that can be changed while a store runs.
pub(crate) struct Keyring(RwLock<Vec<Key>>);

impl Keyring {
    pub(crate) fn set(&self, keys: &[&Key]) {
        *self.0.write().unwrap() = keys.iter().copied().cloned().collect();
    }

    pub(crate) fn first(&self) -> Key {
        self.0.read().unwrap()[0].clone()
    }
}

impl Keys for Keyring {
    async fn of(&self, _: &str) -> Result<Vec<Key>, KeysError> {
        Ok(self.0.read().unwrap().clone())
    }
}

/// A server of its own, and the keys of its nodes.
pub(crate) struct Database {
    pub(crate) server: Postgres,
    pub(crate) keys: Arc<Keyring>,
}

impl Database {
    /// With no tables.
    pub(crate) fn empty() -> Self {
        let keys = Arc::new(Keyring(RwLock::new(vec![Key::generate().unwrap()])));
        Self { server: Postgres::start(free_port(), "test"), keys }
    }

    pub(crate) async fn migrated() -> Self {
        let database = Self::empty();
        migrate(&database.pool(1)).await.unwrap();
        database
    }

    pub(crate) fn url(&self) -> String {
        url(self.server.port())
    }

    pub(crate) fn pool(&self, size: usize) -> Pool {
        pool(&self.url(), size)
    }

    /// A node that has nothing in memory.
    pub(crate) async fn node(&self) -> Store {
        self.node_on(self.pool(4)).await
    }

    pub(crate) async fn node_on(&self, pool: Pool) -> Store {
        Store::open(pool, Engine::default(), self.keys.clone()).await.unwrap()
    }

    /// Runs statements as whoever can write to the database, and gives what they select. It blocks,
    /// so a store needs another thread to end its transactions meanwhile.
    #[track_caller]
    pub(crate) fn sql(&self, statements: &str) -> String {
        output(Command::new("psql").args([&self.url(), "-XAtqc", statements])).trim().to_owned()
    }

    pub(crate) fn dump(&self) -> String {
        output(Command::new("pg_dump").args(["--no-owner", "--inserts", &self.url()]))
    }
}
