use super::Store;
use crate::tables::stamp_of;
use crate::{Error, State};

/// # Reading
impl Store {
    /// The newest state of an environment: it has every commit that was acknowledged before this call,
    /// on any node. If this node has that state, the call is one small query.
    ///
    /// # Errors
    ///
    /// If there is no such environment, a row that it must open is damaged, or the database cannot be asked.
    pub async fn read(&self, id: &str) -> Result<State, Error> {
        let outcome = self.newest(id).await;
        if matches!(outcome, Err(Error::NoEnvironment { .. })) {
            self.cache.remove(id);
        }
        outcome
    }

    /// Some state of the environment, for a writer to catch up from. So it holds no lock while it loads one.
    pub(super) async fn known(&self, id: &str) -> Result<State, Error> {
        match self.cache.get(id) {
            Some(known) => Ok(known),
            None => self.read(id).await,
        }
    }

    async fn newest(&self, id: &str) -> Result<State, Error> {
        if let Some(known) = self.cache.get(id)
            && stamp_of(&self.pool.get().await?, id).await? == known.head.stamp
        {
            return Ok(known);
        }
        let _turn = self.readers.take(id).await;
        self.visit(id, |mut visit| async move {
            // One that was cached after the transaction began could be ahead of that.
            let known = self.cache.get(id);
            self.catch_up(&visit.read().await?, known).await
        })
        .await
    }
}
