//! The way back to an earlier state, as one step.

use std::collections::{BTreeMap, BTreeSet};
use std::fmt;

use varlace_model::Fingerprint;

use crate::{
    Delta, DeltaError, Edits, Environment, Mark, Options, Plan, Problems, Snapshot, Variable,
};

/// Goes back from a snapshot by the deltas of [`Plan::undo`], newest first, and then checks and plans
/// the whole way as one step.
///
/// Unlike a [comparison](crate::Engine::compare), it knows a renamed service from a new one.
///
/// ```
/// # use varlace_project::{Change, Engine, Environment, Options, ServiceAction};
/// # let shop: Environment = serde_json::from_str(include_str!(concat!(env!("CARGO_MANIFEST_DIR"), "/examples/shop.json")))?;
/// let plan = Engine::default().snapshot(shop.clone()).apply([Change::rename_service("db", "main")])?;
///
/// let mut rollback = plan.snapshot().rollback();
/// rollback.undo(&plan.undo())?;
/// let back = rollback.plan(Options::default())?;
/// assert_eq!(back.environment(), &shop);
/// assert_eq!(back.services()[0].action, ServiceAction::Renamed);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub struct Rollback {
    start: Snapshot,
    environment: Environment,
    fingerprint: Fingerprint,
    /// For each service that came by its name on the way, the name that it had at the start, if it was there.
    origins: BTreeMap<String, Option<String>>,
    /// The texts that were plain at first, and were marked secret later.
    marked_later: BTreeSet<String>,
}

impl Rollback {
    pub(crate) fn new(start: &Snapshot) -> Self {
        Self {
            start: start.clone(),
            environment: start.environment().clone(),
            fingerprint: start.fingerprint(),
            origins: BTreeMap::new(),
            marked_later: BTreeSet::new(),
        }
    }

    /// Goes back by one delta.
    ///
    /// # Errors
    ///
    /// If the delta was made from another state, or was altered. Nothing has changed then.
    pub fn undo(&mut self, delta: &Delta) -> Result<(), DeltaError> {
        let (earlier, fingerprint) = delta.advance(&self.environment, self.fingerprint)?;
        for (_, later, earlier) in delta.edits().compared(&self.environment, &earlier) {
            let marked = later.filter(|later| later.is_marked()).and_then(Variable::value);
            let plain = earlier.filter(|earlier| !earlier.is_marked()).and_then(Variable::value);
            if let Some((marked, plain)) = marked.zip(plain)
                && marked.text() == plain.text()
            {
                self.marked_later.insert(plain.text().to_owned());
            }
        }
        (self.environment, self.fingerprint) = (earlier, fingerprint);
        self.follow_names(delta.edits());
        Ok(())
    }

    /// The environment as it was then.
    pub fn environment(&self) -> &Environment {
        &self.environment
    }

    /// Checks and plans the step from the start to here. A text that was marked secret since stays so.
    ///
    /// # Errors
    ///
    /// As for [`Engine::compare_with`](crate::Engine::compare_with).
    pub fn plan(&self, options: Options<'_>) -> Result<Plan, Problems> {
        let mut formers = BTreeMap::new();
        for (name, origin) in &self.origins {
            if let Some(former) = origin.as_deref().filter(|former| former != name) {
                formers.insert(name.as_str(), former);
            }
        }
        self.start.step_to(&self.with_later_marks(), &formers, options)
    }

    fn with_later_marks(&self) -> Environment {
        let mut environment = self.environment.clone();
        if self.marked_later.is_empty() {
            return environment;
        }
        for (address, variable) in self.environment.all_stored() {
            let is_known =
                variable.value().is_some_and(|value| self.marked_later.contains(value.text()));
            if is_known
                && !variable.is_marked()
                && self.start.environment().stored(&address) != Some(variable)
            {
                environment.put(&address, variable.clone().with_mark(Mark::Given));
            }
        }
        environment
    }

    fn follow_names(&mut self, edits: &Edits) {
        for name in &edits.removed {
            self.origins.remove(name);
        }
        // All leave before any arrives, since two can swap.
        let mut arriving = Vec::new();
        for (from, to) in &edits.renamed {
            let origin = self.origins.remove(from).unwrap_or_else(|| Some(from.clone()));
            arriving.push((to.clone(), origin));
        }
        self.origins.extend(arriving);
        self.origins.extend(edits.added.keys().map(|name| (name.clone(), None)));
    }
}

impl fmt::Debug for Rollback {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("Rollback").field(&self.environment).finish()
    }
}
