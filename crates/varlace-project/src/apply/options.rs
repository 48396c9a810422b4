use std::fmt;

use crate::access::Sight;
use crate::dialect::WriteChecks;
use crate::scope::Scope;
use crate::{Access, Address, Draw, Problems, Put, Written};

pub(super) type KeptDraws<'a> = &'a dyn Fn(&Address, &Draw) -> Kept;

/// How to apply one change set.
#[derive(Clone, Copy, Default)]
pub struct Options<'a> {
    pub(crate) staged: &'a [&'a str],
    pub(crate) checks: Option<WriteChecks>,
    pub(super) draws: Option<KeptDraws<'a>>,
    drawn_elsewhere: Option<&'a dyn Fn(&str) -> bool>,
    pub(crate) access: Option<&'a dyn Access>,
    pub(super) reviewed: &'a [Put],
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

    /// Says which calls, spelt as in a [`Draw`], another environment has drawn. One that would be refused as
    /// `misleading_argument` then only warns, so that a config which has it can still make a new environment.
    #[must_use]
    pub fn drawn_elsewhere(self, is_drawn: &'a dyn Fn(&str) -> bool) -> Self {
        Self { drawn_elsewhere: Some(is_drawn), ..self }
    }

    /// Says who is asking. What they may not write, reference or uncover is `forbidden`, and no error
    /// names what they may not read. The plan is still the host's: see [`Plan::summary_for`](crate::Plan::summary_for).
    #[must_use]
    pub fn access(self, access: &'a dyn Access) -> Self {
        Self { access: Some(access), ..self }
    }

    /// Whether the host has a draw of `call`: for this variable, in another environment, or in a review.
    pub(super) fn has_drawn(self, address: &Address, call: &str) -> bool {
        let first = Draw { call: call.to_owned(), nth: 1 };
        let is_in = |put: &Put| put.variable.draws().iter().any(|(draw, _)| *draw == first);
        self.draws
            .is_some_and(|kept| matches!(kept(address, &first), Kept::Result(_) | Kept::Sealed(_)))
            || self.drawn_elsewhere.is_some_and(|is_drawn| is_drawn(call))
            || self.reviewed.iter().any(is_in)
    }

    /// The variables as they were staged.
    pub(crate) fn reviewed(self, reviewed: &'a [Put]) -> Self {
        Self { reviewed, ..self }
    }

    /// A refusal, as whoever is asking may see it.
    pub(crate) fn for_caller(self, problems: Problems, scope: Scope<'_>) -> Problems {
        match self.access {
            Some(access) => Sight::new(access, scope).problems(problems),
            None => problems,
        }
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
