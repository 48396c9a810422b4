//! What an accepted change set does.

mod differences;
mod effects;
mod waves;

use std::collections::BTreeMap;

pub use differences::Difference;
pub use effects::Effect;
use serde::Serialize;

use crate::apply::Renames;
use crate::impact::Impact;
use crate::problem::List;
use crate::referrers::Referrers;
use crate::scope::Scope;
use crate::{ChangeError, Environment, Problem};

/// An accepted change set: the new environment, for the host to store, and what it changes.
///
/// Apart from the environment, it holds no text of a secret.
#[derive(Clone, Debug, Serialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
pub struct Plan {
    environment: Environment,
    differences: Vec<Difference>,
    redeploy: Vec<Vec<String>>,
    effects: BTreeMap<String, Vec<Effect>>,
    warnings: Vec<Problem>,
}

/// What happens to a variable.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(rename_all = "snake_case")]
pub enum Action {
    /// It was not there before.
    Added,
    /// It is another than before.
    Changed,
    /// It is gone.
    Removed,
}

impl Action {
    fn between(was_there: bool, is_there: bool) -> Self {
        match (was_there, is_there) {
            (false, _) => Self::Added,
            (true, true) => Self::Changed,
            (true, false) => Self::Removed,
        }
    }
}

impl Plan {
    pub(crate) fn new<'a>(
        before: Scope<'a>,
        after: Scope<'a>,
        referrers: &Referrers<'a>,
        impact: &Impact<'a>,
        renames: &'a Renames,
        mut warnings: List,
    ) -> Self {
        let effects = effects::of(before, after, &impact.affected, renames);
        for (name, effects) in &effects {
            let started = before.environment.service(renames.former_service(name));
            let Some(database) = started.and_then(|service| before.dialect.database(service))
            else {
                continue;
            };
            for effect in effects.iter().filter(|effect| database.read_once.contains(&effect.key)) {
                warnings.push_always(Problem::new(ChangeError::FirstStartOnly).seen_by(
                    after.environment,
                    name,
                    &effect.key,
                ));
            }
        }
        Self {
            environment: after.environment.clone(),
            differences: differences::between(before, after),
            redeploy: waves::of(referrers, effects.keys().map(String::as_str)),
            effects,
            warnings: warnings.finish(after),
        }
    }

    /// The environment with the changes made.
    pub fn environment(&self) -> &Environment {
        &self.environment
    }

    /// The environment with the changes made.
    pub fn into_environment(self) -> Environment {
        self.environment
    }

    /// The stored variables that are added, changed and removed, masked.
    pub fn differences(&self) -> &[Difference] {
        &self.differences
    }

    /// The services whose resolved bytes change, in waves. A service comes after those that it
    /// references, directly or not, and services that reference each other share a wave.
    pub fn redeploy(&self) -> &[Vec<String>] {
        &self.redeploy
    }

    /// For each service to redeploy, the keys that change, and through what.
    pub fn effects(&self) -> &BTreeMap<String, Vec<Effect>> {
        &self.effects
    }

    /// What the dialect let through, and what a database will not notice.
    pub fn warnings(&self) -> &[Problem] {
        &self.warnings
    }
}
