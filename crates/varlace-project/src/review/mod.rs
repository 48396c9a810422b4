//! Change sets that are reviewed now and committed later.
//!
//! A commit makes the changes again, with every check, and compares what they do with what they did.

mod points;
mod reach;

use std::collections::{BTreeMap, BTreeSet};
use std::fmt;

use serde::{Deserialize, Serialize};

use self::points::Point;
use crate::problem::List;
use crate::{Action, Change, ChangeError, Options, Plan, Problem, Problems, Put, Snapshot};

/// A change set with its draws made and its secrecy fixed, to store until it is committed.
///
/// Serialised, it holds its secrets in the clear. `Debug` prints none of their text.
///
/// ```
/// # use varlace_project::{Change, Engine, Environment, Options};
/// # let shop: Environment = serde_json::from_str(include_str!(concat!(env!("CARGO_MANIFEST_DIR"), "/examples/shop.json")))?;
/// let now = Engine::default().snapshot(shop);
/// let (staged, _plan) = now.stage([Change::set("web", "WORKERS", "4")], Options::default())?;
///
/// let later = now.apply([Change::set("web", "THEME", "dark")])?;
/// assert!(later.snapshot().commit(&staged, Options::default()).is_ok());
///
/// let later = now.apply([Change::set("web", "WORKERS", "9")])?;
/// let refused = later.snapshot().commit(&staged, Options::default()).unwrap_err();
/// assert_eq!(refused.errors[0].code(), "stale_review");
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(
    feature = "schema",
    derive(schemars::JsonSchema),
    schemars(description = "A staged change set. Give it back exactly as it came.")
)]
#[serde(deny_unknown_fields, expecting = "a change set as `stage` gave it")]
pub struct Staged {
    /// The changes, as they were asked for.
    changes: Vec<Change>,
    /// The variables that they came to, with their draws and marks.
    put: Vec<Put>,
    /// All that they did.
    reviewed: BTreeSet<Point>,
}

impl Staged {
    pub(crate) fn new(changes: Vec<Change>, plan: &Plan) -> Self {
        Self { changes, put: plan.edits().put.clone(), reviewed: points::of(plan) }
    }

    /// The changes, as they were asked for.
    pub fn changes(&self) -> &[Change] {
        &self.changes
    }

    /// The names that it would give to services, for [`Options::staged`] of other change sets.
    pub fn new_services(&self) -> Vec<&str> {
        self.reviewed.iter().filter_map(Point::new_service).collect()
    }

    pub(crate) fn commit(&self, on: &Snapshot, options: Options<'_>) -> Result<Plan, Problems> {
        let plan = on.apply_with(self.changes.iter().cloned(), options.reviewed(&self.put))?;
        let now = points::of(&plan);
        let mut changed = BTreeMap::new();
        for point in self.reviewed.difference(&now).filter(|point| !point.may_lapse()) {
            changed.insert(point.subject(), (point, Action::Removed));
        }
        for point in now.difference(&self.reviewed) {
            let known =
                changed.entry(point.subject()).and_modify(|(_, action)| *action = Action::Changed);
            known.or_insert((point, Action::Added));
        }
        let mut refusals = List::default();
        for (point, action) in changed.into_values() {
            let problem = Problem::new(ChangeError::StaleReview { what: point.what(action) });
            refusals.merge(point.place(problem), None);
        }
        let scope = plan.scope();
        refusals.refusal(scope).map_err(|problems| options.for_caller(problems, scope))?;
        Ok(plan)
    }
}

/// Its points hold hashes, which could confirm the guess of a secret.
impl fmt::Debug for Staged {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Staged").field("changes", &self.changes).finish_non_exhaustive()
    }
}
