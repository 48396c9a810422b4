//! Errors of the walk, and remembering them so that a check meets each cause once.

use varlace_ast::{Chain, Error, ErrorKind, Name, Pending};

use super::Resolver;
use super::meter::Over;
use crate::Source;
use crate::arena::Arena;
use crate::memo::Id;
use crate::node::State;

/// Why the walk stops. Its error is made once the stack is whole, away from the hot path.
pub(super) enum Stop {
    Unset(Id),
    Pending(Pending, Id),
    Cycle(Id),
    TooDeep(Id),
    /// In the variable that is being entered, or else in the innermost open one.
    TooLarge(Over, Option<Id>),
    Error(Error),
}

impl From<Over> for Stop {
    #[inline]
    fn from(over: Over) -> Self {
        Self::TooLarge(over, None)
    }
}

/// Why a variable that was on the stack did not finish.
pub(super) enum Failure {
    /// It fails wherever it is reached.
    Always(Error),
    /// It fails when reached at this depth or below, by way of the reference to `next`.
    TooDeep { from_depth: usize, next: Id },
}

impl<'a, S: Source<'a>> Resolver<'a, S> {
    /// Makes the error, and empties the stack.
    #[cold]
    pub(super) fn fail(&mut self, stop: Stop) -> Error {
        let error = match stop {
            Stop::Unset(id) => Error::new(ErrorKind::Unset).through(self.chain(Some(id))),
            Stop::Pending(pending, id) => {
                Error::new(ErrorKind::Pending(pending)).through(self.chain(Some(id)))
            }
            Stop::Cycle(id) => self.cycle(id),
            Stop::TooDeep(id) => self.too_deep(id),
            Stop::TooLarge(over, entered) => {
                Error::new(self.meter.error(over)).through(self.chain(entered))
            }
            Stop::Error(error) => error,
        };
        for frame in self.stack.drain(..) {
            let before = if frame.is_second_walk { State::Finished } else { State::Waiting };
            self.memo[frame.id].state = before;
            if !matches!(error.kind(), ErrorKind::TooDeep { .. }) {
                self.failures.insert(frame.id, Failure::Always(error.clone()));
            }
        }
        self.open = Arena::default();
        self.steps.clear();
        self.inputs.clear();
        error
    }

    /// The stack, and then `last`.
    pub(super) fn chain(&self, last: Option<Id>) -> Chain {
        self.abridged(&self.stack.iter().map(|frame| frame.id).chain(last).collect::<Vec<Id>>())
    }

    fn abridged(&self, ids: &[Id]) -> Chain {
        Chain::abridged(ids.iter().map(|&id| self.memo.name(id)))
    }

    /// Reports `kind` at the reference that the frame at `position` is following.
    fn error_at(&self, position: usize, kind: ErrorKind) -> Error {
        let path: Vec<Id> = self.stack.iter().take(position + 1).map(|frame| frame.id).collect();
        let span = self.stack.get(position).map(|frame| frame.span).unwrap_or_default();
        Error::new(kind).through(self.abridged(&path)).at(span)
    }

    fn cycle(&self, id: Id) -> Error {
        let first = self.stack.iter().position(|frame| frame.id == id).unwrap_or_default();
        let ids = self.stack.iter().skip(first).map(|frame| frame.id).chain([id]);
        let names = ids.map(|id| Name::new(self.memo[id].service, self.memo[id].key));
        self.error_at(first, ErrorKind::Cycle { chain: Chain::whole(names.collect()) })
    }

    /// Reports that the chain through `id` is too long, and remembers it for those on the stack.
    fn too_deep(&mut self, id: Id) -> Error {
        let limit = self.policy.limits.depth;
        let mut ids: Vec<Id> = self.stack.iter().map(|frame| frame.id).chain([id]).collect();
        for (from_depth, (&id, &next)) in ids.iter().zip(ids.iter().skip(1)).enumerate() {
            self.failures.insert(id, Failure::TooDeep { from_depth, next });
        }
        while ids.len() - 1 <= limit
            && let Some(Failure::TooDeep { next, .. }) =
                ids.last().and_then(|id| self.failures.get(id))
        {
            ids.push(*next);
        }
        self.error_at(0, ErrorKind::TooDeep { limit, chain: self.abridged(&ids) })
    }

    /// How `id` is already known to fail at this depth.
    #[inline]
    pub(super) fn known_failure(&self, id: Id, depth: usize) -> Option<Stop> {
        match self.failures.get(&id)? {
            Failure::Always(error) => Some(Stop::Error(error.clone())),
            Failure::TooDeep { from_depth, .. } => {
                (depth >= *from_depth).then_some(Stop::TooDeep(id))
            }
        }
    }
}
