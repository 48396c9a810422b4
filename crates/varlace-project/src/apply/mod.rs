//! Applies a change set: each change in order to a draft, and then the checks of its end state.

mod addresses;
mod databases;
mod services;
mod variables;
mod verify;

use std::collections::{BTreeMap, HashSet};

use varlace_eval::Draws;

use self::verify::Verifier;
use crate::environment::Owner;
use crate::problem::List;
use crate::references::{Impact, Referrers};
use crate::scope::Scope;
use crate::{Change, Dialect, Environment, Plan, Problem, Problems};

/// An environment partway through a change set.
///
/// A change that is refused is still made as far as it can be, so that the changes after it
/// report their own faults and not its echoes.
struct Draft<'a> {
    dialect: &'a Dialect,
    before: &'a Environment,
    staged: &'a [&'a str],
    environment: Environment,
    draws: Draws,
    /// The position of the change that is being made.
    change: usize,
    log: Log,
    errors: List,
    warnings: List,
}

/// What the checks of the end state need to know of the way there.
#[derive(Default)]
struct Log {
    writes: BTreeMap<Owner, BTreeMap<String, Write>>,
    /// Services whose host name or port may have changed.
    moved: HashSet<String>,
    /// Services of an unknown kind, whose keys nobody can know.
    unknowable: HashSet<String>,
}

#[derive(Clone, Copy)]
struct Write {
    change: usize,
    refused: bool,
}

impl Log {
    fn write(&self, owner: &Owner, key: &str) -> Option<Write> {
        self.writes.get(owner)?.get(key).copied()
    }
}

pub(crate) fn apply<'a>(
    before: Scope<'a>,
    draws: Draws,
    changes: impl IntoIterator<Item = Change>,
    staged: &'a [&'a str],
) -> Result<Plan, Problems> {
    let mut draft = Draft {
        dialect: before.dialect,
        before: before.environment,
        staged,
        environment: before.environment.clone(),
        draws,
        change: 0,
        log: Log::default(),
        errors: List::default(),
        warnings: List::default(),
    };
    for change in changes {
        if draft.errors.is_full() {
            break;
        }
        if let Err(problem) = draft.make(change) {
            draft.refuse(problem);
        }
        draft.change += 1;
    }
    let first_of_end_state = draft.errors.len();
    draft.settle_addresses();

    let Draft { environment, log, mut errors, mut warnings, .. } = draft;
    let after = Scope::new(before.dialect, &environment).changed_from(before.environment, staged);
    let referrers = Referrers::of(after);
    let impact = Impact::between(before, after, &referrers);
    Verifier { before, after, log: &log, errors: &mut errors, warnings: &mut warnings }
        .verify(&impact);
    errors.sort_from(first_of_end_state);

    let (errors, warnings) = (errors.finish(after), warnings.finish(after));
    if errors.is_empty() {
        Ok(Plan { environment, warnings })
    } else {
        Err(Problems { errors, warnings })
    }
}

impl Draft<'_> {
    fn make(&mut self, change: Change) -> Result<(), Problem> {
        match change {
            Change::Set(set) => self.set(set),
            Change::Unset { service, key, place } => self.unset(service, &key, place),
            Change::Require { service, key } => self.require(service, key),
            Change::AddService(add) => self.add_service(add),
            Change::RemoveService { service } => self.remove_service(&service),
        }
    }

    fn refuse(&mut self, problem: Problem) {
        self.errors.push(problem.of_change(Some(self.change)));
    }

    fn scope(&self) -> Scope<'_> {
        Scope::new(self.dialect, &self.environment)
    }
}
