//! What the store says of commits and reviews. None of it holds text of a secret.
//!
//! Entries and reviews are stored as their JSON, so a field must never change.

use std::time::SystemTime;

use serde::{Deserialize, Serialize};
use varlace::Summary;

/// A commit that has landed.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Committed {
    /// The revision that it made.
    pub revision: i64,
    /// The host's plan. Redeploy by this one.
    pub plan: Summary,
    /// The plan less what its author may not read. Show them this one.
    pub for_author: Summary,
    /// Whether an earlier call with the same request made it, and this one changed nothing.
    pub is_repeat: bool,
}

/// One commit in the audit trail.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Entry {
    /// The revision that it made.
    pub revision: i64,
    /// The id of its request. For a review, that is the one that staged it.
    pub request: String,
    /// Its author's name.
    pub author: String,
    /// When, by the database's clock.
    pub at: SystemTime,
    /// How it came about.
    pub origin: Origin,
    /// The host's plan. It is masked, and names all that changed.
    pub plan: Summary,
}

/// How a commit came about.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(tag = "kind", rename_all = "snake_case")]
#[non_exhaustive]
pub enum Origin {
    /// The environment was created.
    Creation,
    /// A change set was committed at once.
    Changes,
    /// An earlier state was brought back.
    Rollback {
        /// Its revision.
        to: i64,
    },
    /// A staged change set was committed.
    Review {
        /// The review's number.
        number: i64,
        /// The name of whoever approved it.
        approver: String,
    },
}

impl Origin {
    pub(crate) fn review(&self) -> Option<i64> {
        match self {
            Self::Review { number, .. } => Some(*number),
            _ => None,
        }
    }
}

/// A staged change set that waits for its review.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Review {
    /// Its number in its environment. No other change set there ever has the same.
    pub number: i64,
    /// The id of the request that staged it.
    pub request: String,
    /// Its author's name.
    pub author: String,
    /// When it was staged, by the database's clock.
    pub at: SystemTime,
    /// The revision that it was staged on.
    pub revision: i64,
    /// The host's plan of that day. Show a reviewer this one.
    pub plan: Summary,
    /// The same less what its author may not read.
    pub for_author: Summary,
}
