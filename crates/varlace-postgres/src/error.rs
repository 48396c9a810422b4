//! Why a call of the store failed.

use std::error::Error as _;

use deadpool_postgres::PoolError;
use varlace::Problems;
use varlace::seal::SealError;

use crate::{KeysError, Row};

/// Why a call failed. It holds no text of a secret. Unless it [is transient](Self::is_transient), the call has committed nothing.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
#[allow(missing_docs, reason = "the messages say what the fields are")]
pub enum Error {
    /// The engine refused the change. This is the copy for its author.
    #[error(transparent)]
    Refused(#[from] Problems),

    #[error("there is no environment {environment:?}")]
    NoEnvironment { environment: String },

    #[error("there is an environment {environment:?} already")]
    EnvironmentExists { environment: String },

    #[error("there is no revision {revision}: the history has those from {oldest} to {newest}")]
    NoRevision { revision: i64, oldest: i64, newest: i64 },

    #[error(
        "the request is for revision {expected}, and the newest is {newest}; look at that, and ask again"
    )]
    Outdated { expected: i64, newest: i64 },

    #[error("the id {request:?} was that of another request; give each request its own")]
    RequestReused { request: String },

    #[error("review {number} is not waiting: it was committed or discarded, or never staged")]
    NoReview { number: i64 },

    #[error(
        "review {number} was staged by another author; give that one, with their present access"
    )]
    OtherAuthor { number: i64 },

    /// A request to stage was repeated too late.
    #[error("this request was staged as review {number}, and committed as revision {revision}")]
    ReviewCommitted { number: i64, revision: i64 },

    #[error(
        "the history goes back to revision {oldest}, and needs the audit entries since; prune it first"
    )]
    HistoryKept { oldest: i64 },

    #[error("{limit} change sets wait for a review already; commit or discard some")]
    TooManyReviews { limit: usize },

    #[error("{what} must have from 1 to {limit} bytes, and no NUL")]
    InvalidName { what: &'static str, limit: usize },

    /// A row is not as the store wrote it.
    #[error("in the environment {environment:?}, {row} {fault}")]
    Damaged { environment: String, row: Row, fault: Fault },

    #[error(
        "in the environment {environment:?}, {row} needs the key {key}, which is not among its keys"
    )]
    MissingKey { environment: String, row: Row, key: String },

    #[error("there is no key for the environment {environment:?}")]
    NoKeys { environment: String },

    /// The host's [`Keys`](crate::Keys) failed.
    #[error("cannot get the keys of the environment {environment:?}: {error}")]
    Keys { environment: String, error: KeysError },

    #[error("another rotation has begun since, to the key {key}")]
    RotationOvertaken { key: String },

    /// A row of the table that was given to [`adopt`](crate::Store::adopt) does not open.
    #[error("cannot adopt the environment {environment:?}: {error}")]
    NotAdopted { environment: String, error: SealError },

    #[error(
        "the database has version {found} of varlace's tables, and this release needs {needed}; call `migrate`"
    )]
    OlderSchema { found: i32, needed: i32 },

    #[error(
        "the database has version {found} of varlace's tables, which needs a newer varlace-postgres"
    )]
    NewerSchema { found: i32 },

    #[error("the pool leads to a standby, whose answers may be stale; point it at the primary")]
    Standby,

    #[error("{}", with_cause(.0))]
    Database(tokio_postgres::Error),

    #[error("cannot get a connection: {}", pool_cause(.0))]
    Pool(PoolError),

    /// The operating system gave no random bytes, or the runtime is shutting down.
    #[error(transparent)]
    System(Box<dyn std::error::Error + Send + Sync>),
}

/// What is wrong with a row.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum Fault {
    /// It does not open where it is.
    #[error("was altered, or moved here from another row")]
    AlteredOrMoved,
    /// It was deleted.
    #[error("is missing")]
    Missing,
    /// It opens, and was replaced or removed since.
    #[error("is an old copy that was put back")]
    PutBack,
    /// It has a number that the environment has not given, or no longer has.
    #[error("does not belong there")]
    Stray,
    /// A service or a variable is missing or put back, and the history does not say which.
    #[error("does not match its services and variables: one is missing, or is an old copy")]
    Incomplete,
    /// It is authentic, and this release cannot read it.
    #[error("was written by a newer varlace")]
    Newer,
}

impl Error {
    /// Whether the same call may succeed later, as after a lost connection. A commit that fails so may
    /// have landed: repeat it, with the same [`Request`](crate::Request).
    pub fn is_transient(&self) -> bool {
        match self {
            Self::Database(error) | Self::Pool(PoolError::Backend(error)) => is_outage(error),
            Self::Pool(error) => matches!(error, PoolError::Timeout(_)),
            Self::Keys { .. } | Self::Standby => true,
            _ => false,
        }
    }

    pub(crate) fn system(error: impl std::error::Error + Send + Sync + 'static) -> Self {
        Self::System(Box::new(error))
    }
}

/// The starts of the SQLSTATEs of a failed connection, a rolled back transaction, a lack of resources,
/// a shutdown or cancellation, a standby, an idle transaction, a lock's timeout, and an I/O error.
const OUTAGES: [&str; 8] = ["08", "40", "53", "57", "25006", "25P03", "55P03", "58"];

fn is_outage(error: &tokio_postgres::Error) -> bool {
    match error.code() {
        Some(state) => OUTAGES.iter().any(|start| state.code().starts_with(start)),
        None => {
            error.is_closed() || error.source().is_some_and(|cause| cause.is::<std::io::Error>())
        }
    }
}

/// The driver's own message is only "db error".
fn with_cause(error: &tokio_postgres::Error) -> String {
    error.source().map_or_else(|| error.to_string(), |cause| format!("{error}: {cause}"))
}

fn pool_cause(error: &PoolError) -> String {
    match error {
        PoolError::Backend(error) => with_cause(error),
        _ => error.to_string(),
    }
}

impl From<tokio_postgres::Error> for Error {
    fn from(error: tokio_postgres::Error) -> Self {
        Self::Database(error)
    }
}

impl From<PoolError> for Error {
    fn from(error: PoolError) -> Self {
        Self::Pool(error)
    }
}
