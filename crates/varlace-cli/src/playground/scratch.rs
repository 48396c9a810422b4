//! The page's edits, laid over what is saved.

use std::collections::BTreeSet;

use serde::Serialize;
use varlace::ast::Stored;
use varlace::{Address, Change, Environment, Options, Place, Problem, Set, Tier, Variable};

use super::question::Edit;
use super::scene::Saved;

pub(super) struct Scratch {
    /// It has even the edits that would be refused, so that the page can show what they break.
    pub(super) environment: Environment,
    pub(super) edited: BTreeSet<Address>,
    /// The faults of edited values that could not be evaluated.
    pub(super) faults: Vec<Problem>,
    pub(super) effect: Effect,
}

/// What saving the edits would come to.
#[derive(Serialize)]
#[serde(tag = "is", rename_all = "snake_case")]
pub(super) enum Effect {
    Unedited,
    Refused { errors: Vec<Remark> },
    Accepted { redeploy: Vec<Vec<String>>, blocked: Vec<String>, warnings: Vec<Remark> },
}

/// A problem's message, which starts with its variable in any dialect.
#[derive(Serialize)]
pub(super) struct Remark(String);

impl Scratch {
    pub(super) fn new(saved: &Saved<'_>, edits: &[Edit]) -> Self {
        let (mut environment, mut faults) = (saved.environment.clone(), Vec::new());
        let (mut changes, mut edited) = (Vec::new(), BTreeSet::new());
        for edit in edits.iter().filter(|edit| counts(saved.environment, edit)) {
            let change = change(saved.environment, edit);
            match saved.engine.evaluate(&environment, [change.clone()], Options::default()) {
                Ok(after) => environment = after,
                Err(refused) => {
                    keep_as_typed(&mut environment, edit);
                    faults.extend(refused.errors);
                }
            }
            changes.push(change);
            edited.insert(edit.address());
        }
        Self { environment, edited, faults, effect: effect(saved, changes) }
    }
}

/// Whether an edit is of this environment, still has a place in it, and differs from what is there.
fn counts(saved: &Environment, edit: &Edit) -> bool {
    let written = saved.stored(&edit.address()).and_then(Variable::outline).map(Stored::written);
    edit.environment == saved.name
        && edit.service.as_ref().is_none_or(|service| saved.service(service).is_some())
        && written.as_ref() != Some(&edit.text)
}

/// As an edit to the config, in which a call that stays keeps its draw.
fn change(saved: &Environment, edit: &Edit) -> Change {
    let hides_its_draws = saved.stored(&edit.address()).is_some_and(Variable::is_sealed_whole);
    let place = if hides_its_draws { Place::Variable } else { Place::Config };
    let mut set = Set::shared(&edit.key, edit.text.as_str()).place(place);
    set.service.clone_from(&edit.service);
    set.into()
}

fn keep_as_typed(environment: &mut Environment, edit: &Edit) {
    let replaced = match &edit.service {
        Some(service) => environment.variable(service, &edit.key).map(|(_, variable)| variable),
        None => environment.stored(&edit.address()),
    };
    let is_secret = replaced.is_some_and(Variable::is_secret);
    environment.put(&edit.address(), Variable::new(Stored::from_text(&edit.text), is_secret));
}

fn effect(saved: &Saved<'_>, changes: Vec<Change>) -> Effect {
    if changes.is_empty() {
        return Effect::Unedited;
    }
    match saved.engine.apply(saved.environment, changes) {
        Ok(plan) => Effect::Accepted {
            redeploy: plan.redeploy().to_vec(),
            blocked: plan.blocked().to_vec(),
            warnings: plan.warnings().iter().map(Remark::of).collect(),
        },
        Err(refused) => Effect::Refused { errors: refused.errors.iter().map(Remark::of).collect() },
    }
}

impl Remark {
    fn of(problem: &Problem) -> Self {
        let message = problem.message();
        let service = problem.service().filter(|_| problem.tier() != Some(Tier::Shared));
        let start = message.split(':').next().unwrap_or_default();
        Self(match problem.key() {
            Some(key) if !message.contains(':') || !start.contains(key) => {
                format!("{}: {message}", Address::new(service, key))
            }
            _ => message.to_owned(),
        })
    }
}
