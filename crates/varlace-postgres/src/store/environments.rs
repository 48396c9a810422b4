use std::sync::Arc;

use varlace::Environment;

use super::repeats::{Work, earlier_answer};
use super::{Store, check_id};
use crate::node::{Connection, primary};
use crate::state::Tally;
use crate::tables::{Head, Parameters, lock};
use crate::{Committed, Error, Request, State};

/// # Environments
impl Store {
    /// Stores a new environment, empty or not, as revision 1. It is checked like a step from an empty one.
    ///
    /// A repeat may have other draws, as a fork does that is made again.
    ///
    /// # Errors
    ///
    /// [`Error::EnvironmentExists`], unless this same request made it, and those of [`commit`](Self::commit).
    pub async fn create(
        &self,
        id: &str,
        environment: &Environment,
        request: Request<'_>,
    ) -> Result<Committed, Error> {
        request.check_names()?;
        let work = Work::Creation(environment);
        let created = self.visit_in_turn(id, |mut visit| async move {
            let head = Head::new(environment.heading(), 0, visit.first_key()?)?;
            let empty = State {
                snapshot: self.engine.snapshot(head.empty_environment()),
                head: Arc::new(head.clone()),
                tally: Tally::default(),
            };
            let tables = visit.create(head).await?;
            let accepted = self.accept(&tables, &empty, work, request).await?;
            self.write(tables, &empty, accepted).await
        });
        match created.await {
            Err(exists @ Error::EnvironmentExists { .. }) => {
                let earlier = self.visit(id, |mut visit| async move {
                    earlier_answer(&visit.read().await?, work, request).await
                });
                earlier.await?.ok_or(exists)
            }
            outcome => outcome,
        }
    }

    /// The ids of all environments, sorted.
    ///
    /// # Errors
    ///
    /// Those of the database.
    pub async fn ids(&self) -> Result<Vec<String>, Error> {
        self.select_ids("SELECT id FROM varlace_environments", &[]).await
    }

    /// Deletes an environment for good, with its history, its audit trail and its reviews. It needs no
    /// key, and takes no access. Says whether there was one.
    ///
    /// # Errors
    ///
    /// Those of the database.
    pub async fn delete(&self, id: &str) -> Result<bool, Error> {
        check_id(id)?;
        let turn = self.writers.take(id).await;
        let mut connection = Connection::new(&self.pool, Some(turn)).await?;
        let (transaction, locked) = connection.begin_writing(&lock(), id).await?;
        // Without the lock, this could delete one that another node has made since.
        if locked.is_some() {
            transaction.execute("DELETE FROM varlace_environments WHERE id = $1", &[&id]).await?;
        }
        transaction.commit().await?;
        self.cache.remove(id);
        Ok(locked.is_some())
    }

    pub(super) async fn select_ids(
        &self,
        select: &str,
        parameters: Parameters<'_>,
    ) -> Result<Vec<String>, Error> {
        let mut ids = Vec::new();
        for row in primary(&self.pool).await?.query(select, parameters).await? {
            ids.push(row.try_get(0)?);
        }
        ids.sort_unstable();
        Ok(ids)
    }
}
