//! Errors of the walk, and remembering them so that a check meets each cause once.

use varlace_ast::{Chain, Error, ErrorKind, Name};

use super::Resolver;
use crate::Source;
use crate::memo::Id;

/// Why a variable that was on the stack did not finish.
pub(super) enum Failure {
    /// It fails wherever it is reached.
    Always(Error),
    /// It fails when reached at this depth or below, by way of the reference to `next`.
    TooDeep { from_depth: usize, next: Id },
}

impl<'a, S: Source<'a>> Resolver<'a, S> {
    /// The stack, and then `last`.
    pub(super) fn chain(&self, last: Option<Id>) -> Chain {
        self.abridged(&self.stack.iter().map(|frame| frame.id).chain(last).collect::<Vec<Id>>())
    }

    fn abridged(&self, ids: &[Id]) -> Chain {
        Chain::abridged(ids.iter().map(|&id| self.memo.name(id)))
    }

    /// An error in the variable that is being entered.
    #[cold]
    pub(super) fn error_in(&self, id: Id, kind: ErrorKind) -> Error {
        Error::new(kind).through(self.chain(Some(id)))
    }

    /// An error in the size of the innermost open value.
    #[cold]
    pub(super) fn too_large(&self, kind: ErrorKind) -> Error {
        Error::new(kind).through(self.chain(None))
    }

    /// Reports `kind` at the reference that the frame at `position` is following.
    fn error_at(&self, position: usize, kind: ErrorKind) -> Error {
        let path: Vec<Id> = self.stack.iter().take(position + 1).map(|frame| frame.id).collect();
        let span = self.stack.get(position).map(|frame| frame.span).unwrap_or_default();
        Error::new(kind).through(self.abridged(&path)).at(span)
    }

    #[cold]
    pub(super) fn cycle(&self, id: Id) -> Error {
        let first = self.stack.iter().position(|frame| frame.id == id).unwrap_or_default();
        let ids = self.stack.iter().skip(first).map(|frame| frame.id).chain([id]);
        let names = ids.map(|id| Name::new(self.memo[id].service, self.memo[id].key));
        self.error_at(first, ErrorKind::Cycle { chain: Chain::whole(names.collect()) })
    }

    /// Reports that the chain through `id` is too long, and remembers it for those on the stack.
    #[cold]
    pub(super) fn too_deep(&mut self, id: Id) -> Error {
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

    /// Fails if `id` is already known to fail at this depth.
    #[cold]
    pub(super) fn known_failure(&mut self, id: Id) -> Result<(), Error> {
        match self.failures.get(&id) {
            Some(Failure::Always(error)) => Err(error.clone()),
            Some(Failure::TooDeep { from_depth, .. }) if self.stack.len() >= *from_depth => {
                Err(self.too_deep(id))
            }
            _ => Ok(()),
        }
    }

    /// Empties the stack after an error.
    #[cold]
    pub(super) fn unwind(&mut self, error: &Error) {
        for frame in self.stack.drain(..) {
            self.memo[frame.id].state = frame.before;
            if !matches!(error.kind(), ErrorKind::TooDeep { .. }) {
                self.failures.insert(frame.id, Failure::Always(error.clone()));
            }
        }
        self.open.text.clear();
        self.open.masks.clear();
        self.steps.clear();
    }
}
