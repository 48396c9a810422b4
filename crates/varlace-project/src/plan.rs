use serde::Serialize;

use crate::{Environment, Problem};

/// An accepted change set: the new environment, for the host to store.
#[derive(Clone, Debug, Serialize)]
pub struct Plan {
    pub(crate) environment: Environment,
    pub(crate) warnings: Vec<Problem>,
}

impl Plan {
    /// The environment with the changes made.
    pub fn environment(&self) -> &Environment {
        &self.environment
    }

    /// The environment with the changes made.
    pub fn into_environment(self) -> Environment {
        self.environment
    }

    /// What the dialect let through: at most 100 faults.
    pub fn warnings(&self) -> &[Problem] {
        &self.warnings
    }
}
