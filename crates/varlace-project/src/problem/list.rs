use std::collections::hash_map::{Entry, HashMap};

use varlace_ast::{ErrorKind, MAX_ERRORS, Name, Span};
use varlace_resolve::Suggestions;

use super::{Cause, ChangeError, Problem, Problems};
use crate::Tier;
use crate::scope::Scope;

/// Problems as they are found: each cause once, up to a limit.
pub(crate) struct List {
    problems: Vec<Problem>,
    positions: HashMap<Identity, usize>,
    limit: usize,
}

/// The errors and the warnings of one change set, so far.
#[derive(Default)]
pub(crate) struct Findings {
    pub(crate) errors: List,
    pub(crate) warnings: List,
    /// How many of the errors are of single changes. The rest are of the end state.
    pub(crate) errors_of_changes: usize,
}

impl Findings {
    /// The warnings, unless there is an error.
    pub(crate) fn accepted(mut self, scope: Scope<'_>) -> Result<List, Problems> {
        if self.errors.is_empty() {
            return Ok(self.warnings);
        }
        self.errors.sort_from(self.errors_of_changes);
        Err(Problems { errors: self.errors.finish(scope), warnings: self.warnings.finish(scope) })
    }
}

/// What makes two findings the same fault, whichever release met them.
#[derive(PartialEq, Eq, Hash)]
enum Identity {
    Loop(Vec<Name>),
    Place(&'static str, Option<String>, Option<Tier>, Option<String>, Option<Span>),
}

impl Identity {
    fn of(problem: &Problem) -> Self {
        if let Cause::Language(ErrorKind::Cycle { chain }) = problem.cause() {
            let mut names: Vec<Name> = chain.names().iter().skip(1).cloned().collect();
            names.sort_unstable();
            return Self::Loop(names);
        }
        let fields = &problem.0;
        let service = fields.service.clone().filter(|_| fields.tier != Some(Tier::Shared));
        Self::Place(problem.code(), service, fields.tier, fields.key.clone(), fields.span)
    }
}

impl Default for List {
    fn default() -> Self {
        Self { problems: Vec::new(), positions: HashMap::new(), limit: MAX_ERRORS }
    }
}

impl List {
    pub(crate) fn unlimited() -> Self {
        Self { limit: usize::MAX, ..Self::default() }
    }

    pub(crate) fn len(&self) -> usize {
        self.problems.len()
    }

    pub(crate) fn is_empty(&self) -> bool {
        self.problems.is_empty()
    }

    pub(crate) fn is_full(&self) -> bool {
        self.len() >= self.limit
    }

    /// Adds a problem that cannot have been found before.
    pub(crate) fn push(&mut self, problem: Problem) {
        if !self.is_full() {
            self.problems.push(problem);
        }
    }

    /// Adds a problem that the limit must not keep out.
    pub(crate) fn push_always(&mut self, problem: Problem) {
        self.problems.push(problem);
    }

    /// Adds a problem unless its cause is listed, and notes the variables that it `breaks`.
    pub(crate) fn merge(&mut self, problem: Problem, breaks: impl IntoIterator<Item = Name>) {
        let position = match self.positions.entry(Identity::of(&problem)) {
            Entry::Occupied(known) => *known.get(),
            Entry::Vacant(_) if self.problems.len() >= self.limit => return,
            Entry::Vacant(new) => {
                self.problems.push(problem);
                *new.insert(self.problems.len() - 1)
            }
        };
        if let Some(problem) = self.problems.get_mut(position) {
            problem.0.breaks.extend(breaks);
        }
    }

    /// A copy of those that access refuses.
    pub(crate) fn forbidden(&self) -> Self {
        let mut problems = self.problems.clone();
        problems
            .retain(|problem| matches!(problem.cause(), Cause::Change(ChangeError::Forbidden(_))));
        Self { problems, ..Self::default() }
    }

    /// Fails with these as errors, if there are any.
    pub(crate) fn refusal(self, scope: Scope<'_>) -> Result<(), Problems> {
        if self.is_empty() {
            return Ok(());
        }
        Err(Problems { errors: self.finish(scope), warnings: Vec::new() })
    }

    /// Puts the problems from `start` on in the order of the changes, then of position.
    pub(crate) fn sort_from(&mut self, start: usize) {
        let place = |problem: &Problem| match problem.change() {
            Some(change) => (
                change,
                problem.key().map(str::to_owned),
                problem.span().map_or(usize::MAX, |span| span.start),
            ),
            None => (usize::MAX, None, 0),
        };
        self.problems.get_mut(start..).unwrap_or_default().sort_by_cached_key(place);
        self.positions.clear();
    }

    /// The problems, with their messages. The first hundred get suggestions.
    pub(crate) fn finish(self, scope: Scope<'_>) -> Vec<Problem> {
        let mut suggestions = Suggestions::default();
        let mut finished = Vec::new();
        for mut problem in self.problems {
            if finished.len() < MAX_ERRORS {
                problem = problem.suggesting(scope, &mut suggestions);
            }
            finished.push(problem.worded(scope));
        }
        finished
    }
}
