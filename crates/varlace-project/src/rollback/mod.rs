//! The way back to an earlier state, as one step.

mod marks;
mod names;

use std::fmt;

use varlace_model::Fingerprint;

use self::marks::LaterSecrets;
use self::names::Names;
use crate::{
    Address, Delta, DeltaError, Environment, Mark, Options, Plan, Problems, Snapshot, Variable,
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
    names: Names,
    secrets: LaterSecrets,
}

impl Rollback {
    pub(crate) fn new(start: &Snapshot) -> Self {
        Self {
            start: start.clone(),
            environment: start.environment().clone(),
            fingerprint: start.fingerprint(),
            names: Names::default(),
            secrets: LaterSecrets::default(),
        }
    }

    /// Goes back by one delta.
    ///
    /// # Errors
    ///
    /// If the delta was made from another state, or was altered. Nothing has changed then.
    pub fn undo(&mut self, delta: &Delta) -> Result<(), DeltaError> {
        let (earlier, fingerprint) = delta.advance(&self.environment, self.fingerprint)?;
        let syntax = &self.start.engine().dialect().syntax;
        for (address, later, _) in delta.edits().compared(&self.environment, &earlier) {
            if let Some(later) = later {
                self.secrets.note(syntax, &address, later);
            }
        }
        (self.environment, self.fingerprint) = (earlier, fingerprint);
        self.names.follow(delta.edits());
        Ok(())
    }

    /// The environment as it was then.
    pub fn environment(&self) -> &Environment {
        &self.environment
    }

    /// Checks and plans the step from the start to here. A plain value that comes back is marked
    /// secret if it holds a secret that was typed since.
    ///
    /// # Errors
    ///
    /// As for [`Engine::compare_with`](crate::Engine::compare_with).
    pub fn plan(&self, options: Options<'_>) -> Result<Plan, Problems> {
        let formers = self.names.formers();
        let comes_back_plain = |(address, variable): &(Address, &Variable)| {
            let mut newest = address.clone();
            if let Some(&name) = address.service().and_then(|name| formers.get(name)) {
                newest.service = Some(name.to_owned());
            }
            !variable.is_marked() && self.start.environment().stored(&newest) != Some(variable)
        };
        let plain = self.environment.all_stored().filter(comes_back_plain);
        let syntax = &self.start.engine().dialect().syntax;
        let mut environment = self.environment.clone();
        for (address, variable) in self.secrets.holders(syntax, options.access, plain) {
            environment.put(&address, variable.clone().with_mark(Mark::Given));
        }
        self.start.step_to(&environment, &formers, options)
    }
}

impl fmt::Debug for Rollback {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("Rollback").field(&self.environment).finish()
    }
}
