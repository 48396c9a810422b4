//! What a change set did.

mod edits;
mod fingerprint;

pub use edits::{Edits, Put, Redeclared};
pub use fingerprint::Fingerprint;
use serde::{Deserialize, Serialize};

use crate::Environment;

/// What a change set did to one state of an environment, for a host to store and to replay.
///
/// Serialised, it holds its secrets in the clear. `Debug` prints none of their text.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(deny_unknown_fields)]
pub struct Delta {
    /// The fingerprint of the state that it was made from.
    from: Fingerprint,
    /// The fingerprint of the state that it leads to.
    to: Fingerprint,
    /// What differs between the two.
    edits: Edits,
}

/// Why a delta cannot be applied. Nothing has changed.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum DeltaError {
    /// It belongs to an earlier or a later state, or to another environment.
    #[error("the delta was made from another state; apply its changes again, to this one")]
    Stale,
    /// Its edits are not those that it was made with.
    #[error("the delta was altered after it was made; give it exactly as it came")]
    Altered,
}

impl DeltaError {
    /// The stable code: `stale_delta` or `altered_delta`.
    pub fn code(self) -> &'static str {
        match self {
            Self::Stale => "stale_delta",
            Self::Altered => "altered_delta",
        }
    }
}

impl Delta {
    /// The delta of `edits`, which lead from one state to another.
    #[doc(hidden)]
    pub fn new(from: Fingerprint, to: Fingerprint, edits: Edits) -> Self {
        Self { from, to, edits }
    }

    /// What it adds, removes and changes.
    pub fn edits(&self) -> &Edits {
        &self.edits
    }

    /// The new environment, from the old. It reads all of that, which a snapshot need not.
    ///
    /// # Errors
    ///
    /// If `environment` is not the one that the delta was made from, or the delta was altered.
    pub fn apply_to(&self, environment: &Environment) -> Result<Environment, DeltaError> {
        self.advance(environment, Fingerprint::of(environment)).map(|(after, _)| after)
    }

    /// The same, for an environment whose fingerprint is known.
    #[doc(hidden)]
    pub fn advance(
        &self,
        before: &Environment,
        fingerprint: Fingerprint,
    ) -> Result<(Environment, Fingerprint), DeltaError> {
        if fingerprint != self.from {
            return Err(DeltaError::Stale);
        }
        let after = self.edits.made_in(before).ok_or(DeltaError::Altered)?;
        if fingerprint.advanced(before, &after, &self.edits) != self.to {
            return Err(DeltaError::Altered);
        }
        Ok((after, self.to))
    }
}
