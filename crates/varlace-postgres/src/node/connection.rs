use std::time::Duration;

use deadpool_postgres::{Client, Pool, PoolError, Transaction};
use tokio::runtime::Handle;
use tokio_postgres::{IsolationLevel, Row};

use super::Turn;
use crate::Error;

/// How long a connection that was dropped in a wait may take to come free, before it is closed. The
/// server gives up sooner: it times the wait for a place in the queue, and then that for the lock.
const PATIENCE: Duration = Duration::from_secs(90);

/// A connection for a call that is about no one environment.
pub(crate) async fn primary(pool: &Pool) -> Result<Client, Error> {
    let client = pool.get().await?;
    let is_standby = client.query_one("SELECT pg_is_in_recovery()", &[]).await?.try_get(0)?;
    if is_standby { Err(Error::Standby) } else { Ok(client) }
}

/// A connection of the pool, for one call.
pub(crate) struct Connection {
    /// Only `drop` takes it.
    client: Option<Client>,
    turn: Option<Turn>,
    is_waiting: bool,
}

impl Connection {
    pub(crate) async fn new(pool: &Pool, turn: Option<Turn>) -> Result<Self, Error> {
        Ok(Self { client: Some(pool.get().await?), turn, is_waiting: false })
    }

    /// All that it reads is of one moment.
    pub(crate) async fn begin_reading(&mut self) -> Result<Transaction<'_>, Error> {
        let builder = self.client.as_mut().ok_or(PoolError::Closed)?.build_transaction();
        Ok(builder.isolation_level(IsolationLevel::RepeatableRead).read_only(true).start().await?)
    }

    /// Starts with `lock`, a statement that may wait for an environment's other writers. Gives its row too.
    pub(crate) async fn begin_writing(
        &mut self,
        lock: &str,
        environment: &str,
    ) -> Result<(Transaction<'_>, Option<Row>), Error> {
        let builder = self.client.as_mut().ok_or(PoolError::Closed)?.build_transaction();
        // At a stricter level, which may be the host's default, a wait would end in an error.
        let transaction = builder.isolation_level(IsolationLevel::ReadCommitted).start().await?;
        let statement = transaction.prepare_cached(lock).await?;
        self.is_waiting = true;
        let row = transaction.query_opt(&statement, &[&environment]).await;
        self.is_waiting = false;
        Ok((transaction, row?))
    }
}

/// The server goes on waiting for a call that was dropped. Back in the pool, the connection would hold up
/// its next user, and without the turn, the next writer would tie up another.
impl Drop for Connection {
    fn drop(&mut self) {
        let Some(client) = self.client.take_if(|_| self.is_waiting) else { return };
        let Ok(runtime) = Handle::try_current() else { return };
        let turn = self.turn.take();
        runtime.spawn(async move {
            if tokio::time::timeout(PATIENCE, client.batch_execute("")).await.is_err() {
                drop(Client::take(client));
            }
            drop(turn);
        });
    }
}
