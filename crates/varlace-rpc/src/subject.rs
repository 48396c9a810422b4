//! What a request is about.

use std::sync::Arc;

use varlace::{Engine, Environment};
use varlace_ide::Context;

use crate::failure::Failure;
use crate::handles::Open;
use crate::ops::Target;

pub(crate) enum Subject {
    Given(Engine, Environment),
    View(Engine, Context),
    Open(String, Arc<Open>),
}

impl Subject {
    /// The environment itself, which a view does not have.
    pub(crate) fn target(self) -> Result<Target, Failure> {
        match self {
            Self::Given(engine, environment) => Ok(Target::Given(engine, environment)),
            Self::View(..) => Err(Failure::only_a_view()),
            Self::Open(_, open) => open.snapshot().map(Target::Open),
        }
    }
}
