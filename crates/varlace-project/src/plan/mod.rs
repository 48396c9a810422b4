//! What an accepted change set does.

mod differences;
mod effects;
mod outcomes;
mod references;
mod services;
mod summary;

use std::collections::BTreeMap;

pub use differences::{Action, Difference};
pub use effects::Effect;
pub use references::Referenced;
use serde::{Serialize, Serializer};
pub use services::{ServiceAction, ServiceDifference};
pub(crate) use summary::Step;
pub use summary::Summary;

use crate::access::Sight;
use crate::scope::Scope;
use crate::{Access, Delta, Edits, Environment, Problem, Snapshot};

/// An accepted change set: what it changes, and the new state for the host to store.
///
/// It is safe to log: it serialises as its [`Summary`], and `Debug` prints no text of a secret.
/// Those are in its [`environment`](Self::environment) and its [`delta`](Self::delta).
#[derive(Clone, Debug)]
pub struct Plan {
    before: Snapshot,
    after: Snapshot,
    edits: Edits,
    summary: Summary,
}

impl Plan {
    pub(crate) fn new(before: Snapshot, after: Snapshot, edits: Edits, summary: Summary) -> Self {
        Self { before, after, edits, summary }
    }

    /// The environment with the changes made.
    pub fn environment(&self) -> &Environment {
        self.after.environment()
    }

    /// The environment with the changes made.
    pub fn into_environment(self) -> Environment {
        self.environment().clone()
    }

    /// The same with its index, for the next change set.
    pub fn snapshot(&self) -> &Snapshot {
        &self.after
    }

    /// What changed, to store in place of the whole environment.
    pub fn delta(&self) -> Delta {
        Delta::new(self.before.fingerprint(), self.after.fingerprint(), self.edits.clone())
    }

    /// The delta that leads back, to keep for a [`Rollback`](crate::Rollback). It holds the old secrets.
    pub fn undo(&self) -> Delta {
        let edits = self.edits.undone(self.before.environment());
        Delta::new(self.after.fingerprint(), self.before.fingerprint(), edits)
    }

    /// All that it says, without the state. That can be read back from JSON.
    pub fn summary(&self) -> &Summary {
        &self.summary
    }

    /// The same for one caller: it names nothing that they may not read, so do not redeploy by it.
    pub fn summary_for(&self, access: &dyn Access) -> Summary {
        Sight::new(access, self.scope()).summary(self)
    }

    pub(crate) fn before(&self) -> &Snapshot {
        &self.before
    }

    pub(crate) fn edits(&self) -> &Edits {
        &self.edits
    }

    pub(crate) fn scope(&self) -> Scope<'_> {
        self.after.scope().changed_from(self.before.environment(), &[])
    }

    /// The stored variables that are added, changed and removed, masked.
    pub fn differences(&self) -> &[Difference] {
        &self.summary.differences
    }

    /// The services that are added, removed, renamed and updated.
    pub fn services(&self) -> &[ServiceDifference] {
        &self.summary.services
    }

    /// The services whose resolved bytes change, in waves. A service comes after those that it
    /// references, directly or not, and services that reference each other share a wave.
    pub fn redeploy(&self) -> &[Vec<String>] {
        &self.summary.redeploy
    }

    /// For each service to redeploy, the keys that change, and through what.
    pub fn effects(&self) -> &BTreeMap<String, Vec<Effect>> {
        &self.summary.effects
    }

    /// The services that the changes reach and that cannot be released after them.
    pub fn blocked(&self) -> &[String] {
        &self.summary.blocked
    }

    /// What the dialect let through, and what a database will not notice.
    pub fn warnings(&self) -> &[Problem] {
        &self.summary.warnings
    }
}

impl Serialize for Plan {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        self.summary.serialize(serializer)
    }
}

#[cfg(feature = "schema")]
impl schemars::JsonSchema for Plan {
    fn schema_name() -> std::borrow::Cow<'static, str> {
        "Plan".into()
    }

    fn json_schema(generator: &mut schemars::SchemaGenerator) -> schemars::Schema {
        Summary::json_schema(generator)
    }
}
