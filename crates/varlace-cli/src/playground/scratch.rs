//! The page's edits, laid over what is saved.

use std::collections::{BTreeMap, BTreeSet};

use serde::Serialize;
use varlace::ast::Stored;
use varlace::{Address, Change, Environment, Options, Place, Plan, Problem, Set, Variable};
use varlace_local::looks_secret;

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
    Refused {
        errors: Vec<Remark>,
    },
    Accepted {
        redeploy: Vec<Vec<String>>,
        /// The services that could not be released, each with why.
        blocked: BTreeMap<String, Remark>,
        warnings: Vec<Remark>,
    },
}

/// A problem's message, which starts with its variable in any dialect.
#[derive(Serialize)]
pub(super) struct Remark(String);

impl Scratch {
    pub(super) fn new(saved: &Saved<'_>, edits: &[Edit]) -> Self {
        let (mut environment, mut faults) = (saved.environment.clone(), Vec::new());
        let (mut changes, mut edited) = (Vec::new(), BTreeSet::new());
        for edit in edits.iter().filter(|edit| counts(saved.environment, edit)) {
            let set = as_set(saved, edit);
            match saved.engine.evaluate(&environment, [set.clone().into()], Options::default()) {
                Ok(after) => environment = after,
                Err(refused) => {
                    let old = replaced(saved.environment, &edit.address());
                    let is_secret = set.secret.or(old.map(Variable::is_secret));
                    let as_typed = Stored::from_text(&edit.text);
                    environment
                        .put(&edit.address(), Variable::new(as_typed, is_secret == Some(true)));
                    faults.extend(refused.errors);
                }
            }
            changes.push(set.into());
            edited.insert(edit.address());
        }
        Self { environment, edited, faults, effect: effect(saved, changes) }
    }
}

/// Whether an edit is of this environment, and differs from what is there.
fn counts(saved: &Environment, edit: &Edit) -> bool {
    let written = saved.stored(&edit.address()).and_then(Variable::outline).map(Stored::written);
    edit.environment == saved.name && written.as_ref() != Some(&edit.text)
}

/// As an edit to the config, in which a call that stays keeps its draw.
fn as_set(saved: &Saved<'_>, edit: &Edit) -> Set {
    let old = replaced(saved.environment, &edit.address());
    let is_sealed = old.is_some_and(Variable::is_sealed_whole);
    let place = if is_sealed { Place::Variable } else { Place::Config };
    let mut set = Set::shared(&edit.key, edit.text.as_str()).place(place);
    set.service.clone_from(&edit.service);
    let was_secret = edit.replaces_secret && !replaces_secret(saved.environment, &edit.address());
    if was_secret || looks_secret(&saved.engine.dialect().syntax, &edit.key, &edit.text) {
        set.secret(true)
    } else if is_blank(saved.environment, &edit.address()) {
        set.secret(false)
    } else {
        set
    }
}

/// Whether text that is typed at `address` replaces a secret, or a required value.
pub(super) fn replaces_secret(saved: &Environment, address: &Address) -> bool {
    let is_hidden = |old: &Variable| old.is_marked() || old.is_sealed_whole();
    replaced(saved, address).is_some_and(is_hidden) && !is_blank(saved, address)
}

/// The blank of an optional variable counts as secret, and is none.
fn is_blank(saved: &Environment, address: &Address) -> bool {
    replaced(saved, address).is_some_and(Variable::is_required)
        && saved.is_optional(address.service.as_deref(), &address.key)
}

fn replaced<'a>(saved: &'a Environment, address: &Address) -> Option<&'a Variable> {
    match &address.service {
        Some(service) => saved.variable(service, &address.key).map(|(_, seen)| seen),
        None => saved.stored(address),
    }
}

fn effect(saved: &Saved<'_>, changes: Vec<Change>) -> Effect {
    if changes.is_empty() {
        return Effect::Unedited;
    }
    match saved.engine.apply(saved.environment, changes) {
        Ok(plan) => Effect::Accepted {
            redeploy: plan.redeploy().to_vec(),
            blocked: blocked(saved, &plan),
            warnings: plan.warnings().iter().map(Remark::of).collect(),
        },
        Err(refused) => Effect::Refused { errors: refused.errors.iter().map(Remark::of).collect() },
    }
}

fn blocked(saved: &Saved<'_>, plan: &Plan) -> BTreeMap<String, Remark> {
    let mut all = BTreeMap::new();
    for service in plan.blocked() {
        if let Err(why) = saved.engine.preview(plan.environment(), service, saved.commit.as_deref())
        {
            all.insert(service.clone(), Remark::of(&why));
        }
    }
    all
}

impl Remark {
    fn of(problem: &Problem) -> Self {
        let message = problem.message();
        let service = problem.owner();
        let start = message.split(':').next().unwrap_or_default();
        Self(match problem.key() {
            Some(key) if !message.contains(':') || !start.contains(key) => {
                format!("{}: {message}", Address::new(service, key))
            }
            _ => message.to_owned(),
        })
    }
}
