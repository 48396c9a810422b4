//! Applies a change set: each change in order to a draft, and then the checks of its end state.

mod addresses;
mod databases;
mod install;
mod log;
mod mentions;
mod rename;
mod respell;
mod services;
mod variables;
mod verify;

use varlace_eval::Draws;

pub(crate) use self::addresses::follow;
use self::log::Log;
pub(crate) use self::log::Renames;
use self::mentions::Mentions;
use self::verify::Verifier;
use crate::impact::Impact;
use crate::problem::List;
use crate::referrers::Referrers;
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
    /// Made at the first rename, and kept current from then on.
    mentions: Option<Mentions>,
    errors: List,
    warnings: List,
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
        mentions: None,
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
    let after =
        Scope::new(before.dialect, &draft.environment).changed_from(before.environment, staged);
    conclude(before, after, &draft.log, (draft.errors, first_of_end_state), draft.warnings)
}

pub(crate) fn compare(before: Scope<'_>, after: &Environment) -> Result<Plan, Problems> {
    let after = Scope::new(before.dialect, after).changed_from(before.environment, &[]);
    conclude(before, after, &Log::default(), (List::default(), 0), List::default())
}

/// Checks the end state, and makes the plan if nothing was refused.
fn conclude<'a>(
    before: Scope<'a>,
    after: Scope<'a>,
    log: &'a Log,
    (mut errors, first_of_end_state): (List, usize),
    mut warnings: List,
) -> Result<Plan, Problems> {
    let referrers = Referrers::of(after);
    let impact = Impact::between(before, after, &referrers);
    Verifier { before, after, log, errors: &mut errors, warnings: &mut warnings }
        .verify(&referrers, &impact);
    errors.sort_from(first_of_end_state);

    if errors.len() > 0 {
        return Err(Problems { errors: errors.finish(after), warnings: warnings.finish(after) });
    }
    Ok(Plan::new(before, after, &referrers, &impact, &log.renames, warnings))
}

impl Draft<'_> {
    fn make(&mut self, change: Change) -> Result<(), Problem> {
        match change {
            Change::Set(set) => self.set(set),
            Change::Unset { service, key, place } => self.unset(service, &key, place),
            Change::Require { service, key } => self.require(service, key),
            Change::AddService(add) => self.add_service(add),
            Change::UpdateService(update) => self.update_service(update),
            Change::RemoveService { service } => self.remove_service(&service),
            Change::RenameService { service, to } => self.rename_service(&service, &to),
            Change::RenameKey { service, key, to } => self.rename_key(service, &key, &to),
            Change::Rotate { service, key } => self.rotate(service, key),
            Change::Install(install) => self.install(install),
        }
    }

    fn refuse(&mut self, problem: Problem) {
        self.errors.push(problem.of_change(Some(self.change)));
    }

    fn scope(&self) -> Scope<'_> {
        Scope::new(self.dialect, &self.environment)
    }
}
