use varlace::seal::Key;

use super::Store;
use crate::Error;
use crate::tables::{CHILD_TABLES, Cursor, KEY_ID};

/// # Keys
impl Store {
    /// Seals all of an environment anew with `key`, while reads and writes go on. Before that, add
    /// it to the environment's [`Keys`](crate::Keys) on every node.
    ///
    /// Once it has returned, no row needs another key, and no node writes with another. If it is cut
    /// off, keep both keys and call it again.
    ///
    /// # Errors
    ///
    /// [`Error::MissingKey`], with nothing changed, if it is not among this node's. A damaged row stops it.
    pub async fn rotate_key(&self, id: &str, key: &Key) -> Result<(), Error> {
        let key = key.id();
        let switch = self.visit_in_turn(id, |mut visit| async move {
            let mut tables = visit.lock().await?;
            key.clone_into(&mut tables.head.key);
            tables.save().await
        });
        switch.await?;

        for table in CHILD_TABLES {
            let mut cursor = Cursor::Start;
            while !matches!(cursor, Cursor::End) {
                let from = &cursor;
                let batch = self.visit_in_turn(id, |mut visit| async move {
                    let tables = visit.lock().await?;
                    if tables.head.key != key {
                        return Err(Error::RotationOvertaken { key: tables.head.key });
                    }
                    let next = tables.reseal_batch(table, from).await?;
                    tables.commit().await?;
                    Ok(next)
                });
                cursor = batch.await?;
            }
        }
        Ok(())
    }

    /// The ids of the environments that have a row under the key of this id. It reads every row of the store.
    ///
    /// # Errors
    ///
    /// Those of the database.
    pub async fn ids_with_key(&self, key: &str) -> Result<Vec<String>, Error> {
        let mut select = format!("SELECT id FROM varlace_environments WHERE {KEY_ID} = $1");
        for table in CHILD_TABLES {
            select += &format!(" UNION SELECT environment FROM {} WHERE {KEY_ID} = $1", table.name);
        }
        self.select_ids(&select, &[&key]).await
    }
}
