use varlace::Environment;

use super::load::Loaded;
use super::{Store, history};
use crate::Error;
use crate::tables::Head;

/// How many audit entries are held at a time.
const PAGE: i64 = 1_000;

/// What is left of a damaged environment.
#[derive(Debug)]
#[non_exhaustive]
pub struct Salvaged {
    /// It lacks each variable that does not open, and such a service is an app that inherits nothing.
    /// Without its own row, it has the default names. An old copy that was put back is in it.
    pub environment: Environment,
    /// What is wrong. If this is empty, the environment is whole.
    pub errors: Vec<Error>,
}

/// # Damage
impl Store {
    /// Opens every row of an environment, with its history, its audit trail and its reviews. Other calls
    /// open only what they need, and none if their node has the state.
    ///
    /// # Errors
    ///
    /// The first row that is damaged, or whose key is missing.
    pub async fn verify(&self, id: &str) -> Result<(), Error> {
        self.visit(id, |mut visit| async move {
            let tables = visit.read().await?;
            let state = self.load(&tables).await?;
            history::way_back(&tables, &state, state.oldest_revision()).await?;
            let mut first = tables.head.oldest_entry;
            while first <= state.revision() {
                first = first.saturating_add(PAGE);
                tables.entries(first - PAGE, first - 1).await?;
            }
            tables.reviews().await?;
            tables.check_no_strays().await
        })
        .await
    }

    /// The services and variables that still open, to mend and to [`create`](Self::create) anew. It changes nothing.
    ///
    /// # Errors
    ///
    /// If there is no such environment, or no key for it.
    pub async fn salvage(&self, id: &str) -> Result<Salvaged, Error> {
        self.visit(id, |mut visit| async move {
            let damage = match visit.read().await {
                Ok(tables) => {
                    let Loaded { environment, errors, .. } = Loaded::from(&tables).await?;
                    return Ok(Salvaged { environment, errors });
                }
                Err(damage @ (Error::Damaged { .. } | Error::MissingKey { .. })) => damage,
                Err(error) => return Err(error),
            };
            let blank = Head::new(Environment::default().heading(), 0, visit.first_key()?)?;
            let contents = visit.read_with(blank).await?.contents().await?;
            let (environment, mut errors) = contents.open()?;
            errors.insert(0, damage);
            Ok(Salvaged { environment, errors })
        })
        .await
    }
}
