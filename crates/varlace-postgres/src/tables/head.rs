//! `varlace_environments`: the row that says which of the other rows are the environment.

use std::collections::BTreeMap;

use deadpool_postgres::GenericClient;
use serde::{Deserialize, Serialize};
use varlace::seal::Key;
use varlace::{Environment, Heading};

use super::Tables;
use super::table::{ENVIRONMENTS, Table};
use crate::Error;

/// Unless the host has its own. The server ends a node that hangs with the lock, and after that gives
/// up a wait for the lock, whose caller may be gone.
const TIMEOUTS: &str = "set_config('idle_in_transaction_session_timeout',
        coalesce(nullif(current_setting('idle_in_transaction_session_timeout'), '0'), '30s'), true),
    set_config('lock_timeout', coalesce(nullif(current_setting('lock_timeout'), '0'), '40s'), true)";

#[derive(Clone, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct Head {
    pub(crate) revision: i64,
    pub(crate) stamp: i64,
    /// The id of the key that every writer seals with. So none goes on with an old one after a rotation.
    pub(crate) key: String,
    pub(crate) heading: Heading,
    /// A secret that is drawn when the environment is made.
    pub(crate) salt: u128,
    /// That of the services' and the variables' rows.
    pub(crate) digest: u128,
    /// There is a delta for each revision after this one.
    pub(crate) oldest_revision: i64,
    /// There is an audit entry for each revision from this one.
    pub(crate) oldest_entry: i64,
    pub(crate) last_review: i64,
    /// The reviews that wait, each with the names that it would give to services.
    pub(crate) reviews: BTreeMap<i64, Vec<String>>,
    /// The revision that it had in the table that it was adopted from.
    pub(crate) adopted: Option<i64>,
}

impl Head {
    /// That of an environment with no rows and no history.
    pub(crate) fn new(heading: Heading, revision: i64, key: &Key) -> Result<Self, Error> {
        let mut salt = [0; 16];
        getrandom::fill(&mut salt).map_err(Error::system)?;
        Ok(Self {
            revision,
            stamp: 0,
            key: key.id().to_owned(),
            heading,
            salt: u128::from_le_bytes(salt),
            digest: 0,
            oldest_revision: revision,
            oldest_entry: revision.saturating_add(1),
            last_review: 0,
            reviews: BTreeMap::new(),
            adopted: None,
        })
    }

    pub(crate) fn empty_environment(&self) -> Environment {
        let mut environment = Environment::default();
        environment.set_heading(self.heading.clone());
        environment
    }

    /// The services that the waiting reviews would make, but for those of the review `except`.
    pub(crate) fn staged_services(&self, except: Option<i64>) -> Vec<&str> {
        let others = self.reviews.iter().filter(|&(&number, _)| Some(number) != except);
        others.flat_map(|(_, names)| names).map(String::as_str).collect()
    }

    pub(crate) fn check_in_history(&self, revision: i64) -> Result<(), Error> {
        let (oldest, newest) = (self.oldest_revision, self.revision);
        let is_kept = (oldest..=newest).contains(&revision);
        if is_kept { Ok(()) } else { Err(Error::NoRevision { revision, oldest, newest }) }
    }

    /// An estimate of the memory that it takes, with a snapshot that has no rows.
    pub(crate) fn bytes(&self) -> usize {
        let staged: usize = self.reviews.values().flatten().map(|name| 32 + name.len()).sum();
        4_000 + 64 * self.reviews.len() + staged
    }
}

/// The stamp of an environment's last write. It is all that a read asks of the database, if its node has that state.
pub(crate) async fn stamp_of(client: &impl GenericClient, environment: &str) -> Result<i64, Error> {
    let select =
        "SELECT pg_is_in_recovery(), (SELECT stamp FROM varlace_environments WHERE id = $1)";
    let row = client.query_one(&client.prepare_cached(select).await?, &[&environment]).await?;
    if row.try_get(0)? {
        return Err(Error::Standby);
    }
    row.try_get::<_, Option<i64>>(1)?.ok_or_else(|| no_environment(environment))
}

pub(super) fn select() -> String {
    let Table { name, columns, .. } = ENVIRONMENTS;
    format!("SELECT {columns}, sealed, clock_timestamp() FROM {name} WHERE id = $1")
}

/// Takes an id, with a row that `save` fills in.
pub(super) fn reserve() -> String {
    format!(
        "INSERT INTO varlace_environments SELECT $1, 0, 0, '' FROM (SELECT {TIMEOUTS}) AS timeouts
         ON CONFLICT DO NOTHING RETURNING clock_timestamp()"
    )
}

pub(crate) fn lock() -> String {
    let Table { name, columns, .. } = ENVIRONMENTS;
    format!(
        "SELECT {columns}, sealed, clock_timestamp(), {TIMEOUTS} FROM {name} WHERE id = $1 FOR UPDATE"
    )
}

pub(super) fn no_environment(environment: &str) -> Error {
    Error::NoEnvironment { environment: environment.into() }
}

impl Tables<'_> {
    /// Writes the head as it is now, with a new stamp, and commits.
    pub(crate) async fn save(mut self) -> Result<Head, Error> {
        self.head.stamp = getrandom::u64().map_err(Error::system)?.cast_signed();
        let Head { revision, stamp, .. } = self.head;
        let columns = [revision.to_string(), stamp.to_string()];
        let sealed = self.sealer.seal(&self.head.key, &ENVIRONMENTS, &columns, &self.head)?;
        let update =
            "UPDATE varlace_environments SET revision = $2, stamp = $3, sealed = $4 WHERE id = $1";
        self.execute(update, &[&self.environment, &revision, &stamp, &sealed]).await?;
        self.transaction.commit().await?;
        Ok(self.head)
    }
}
