//! From a table that has one sealed environment in each row.

use tokio_postgres::types::Json;
use varlace::seal::{SealError, SealedEnvironment};

use super::Store;
use crate::Error;
use crate::state::{RowChange, Tally};
use crate::tables::{Head, Visit};

/// # Moving in
impl Store {
    /// Copies in the environments of a table `(id text, revision bigint, sealed json)`, in which each is a
    /// [`SealedEnvironment`] with the context `REVISION of ID`. Gives the ids that this call copied.
    ///
    /// Each keeps its id and its revision, is not checked, and starts with no history. The table is left
    /// as it is. To call it again is safe.
    ///
    /// # Errors
    ///
    /// The first row that does not open. [`Error::EnvironmentExists`] if an id is taken by another
    /// environment, or its row has been written since it was copied.
    pub async fn adopt(&self, table: &str) -> Result<Vec<String>, Error> {
        // The server checks the name, and quotes it.
        let quoted = self.select_ids("SELECT $1::text::regclass::text", &[&table]).await?.concat();
        let select = &format!("SELECT revision::bigint, sealed::json FROM {quoted} WHERE id = $1");
        let mut copied = Vec::new();
        for id in self.select_ids(&format!("SELECT id FROM {quoted}"), &[]).await? {
            if self.visit_in_turn(&id, |visit| adopt_one(visit, select)).await? {
                copied.push(id);
            }
        }
        Ok(copied)
    }
}

/// Says whether it was new.
async fn adopt_one(mut visit: Visit<'_>, select: &str) -> Result<bool, Error> {
    let id = visit.environment;
    let not_adopted = |error: SealError| Error::NotAdopted { environment: id.into(), error };
    let row = visit.connection.begin_reading().await?.query_one(select, &[&id]).await?;
    let revision: i64 = row.try_get(0)?;
    let Ok(Json(sealed)) = row.try_get::<_, Json<SealedEnvironment>>(1) else {
        return Err(not_adopted(SealError::Malformed));
    };

    match visit.read().await.map(|tables| tables.head.adopted) {
        Ok(adopted) if adopted == Some(revision) => return Ok(false),
        Ok(_) => return Err(Error::EnvironmentExists { environment: id.into() }),
        Err(Error::NoEnvironment { .. }) => {}
        Err(error) => return Err(error),
    }
    let environment =
        sealed.open(&visit.keys, &format!("{revision} of {id}")).map_err(not_adopted)?;
    let mut head = Head::new(environment.heading(), revision, visit.first_key()?)?;
    let rows = Vec::from_iter(RowChange::all(&environment));
    let mut tally = Tally::default();
    rows.iter().for_each(|row| tally.count(head.salt, row));
    head.digest = tally.digest;
    head.adopted = Some(revision);

    let tables = visit.create(head).await?;
    tables.write_contents(&rows).await?;
    tables.save().await?;
    Ok(true)
}
