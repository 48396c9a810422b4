use std::fmt;

use crate::dialect::WriteChecks;
use crate::{Address, Draw, Written};

pub(super) type KeptDraws<'a> = &'a dyn Fn(&Address, &Draw) -> Kept;

/// How to apply one change set.
#[derive(Clone, Copy, Default)]
pub struct Options<'a> {
    pub(crate) staged: &'a [&'a str],
    pub(crate) checks: Option<WriteChecks>,
    pub(super) draws: Option<KeptDraws<'a>>,
}

/// What a host that keeps draws apart from their values has for one of them.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Kept {
    /// Its result.
    Result(Written),
    /// Its result, but sealed. This is any text that changes when that does, such as the ciphertext.
    Sealed(String),
    /// Nothing, and it is not to be drawn now.
    NotDrawn,
    /// Nothing, so it is drawn.
    DrawNow,
}

impl<'a> Options<'a> {
    /// The services that other, unapplied change sets would create. Naming one gives `staged_service`.
    #[must_use]
    pub fn staged(self, services: &'a [&'a str]) -> Self {
        Self { staged: services, ..self }
    }

    /// Says what is refused, in place of the dialect. The rest is warned of.
    #[must_use]
    pub fn checks(self, checks: WriteChecks) -> Self {
        Self { checks: Some(checks), ..self }
    }

    /// Asks `kept` for each draw of the values that are written. A value with a draw that is sealed
    /// or not drawn is [pending](crate::Variable::pending).
    #[must_use]
    pub fn draws(self, kept: &'a dyn Fn(&Address, &Draw) -> Kept) -> Self {
        Self { draws: Some(kept), ..self }
    }
}

impl fmt::Debug for Options<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Options")
            .field("staged", &self.staged)
            .field("checks", &self.checks)
            .finish_non_exhaustive()
    }
}
