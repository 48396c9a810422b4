//! The way back to an earlier state, as one step.

mod marks;
mod names;

use std::collections::BTreeMap;
use std::fmt;

use varlace_model::Fingerprint;

use self::marks::{Finder, TypedSecrets, typed_secret};
use self::names::Names;
use crate::apply::Drafted;
use crate::{
    Access, Address, ChangeError, Delta, DeltaError, Environment, Mark, Options, Plan, Problem,
    Problems, Snapshot, Variable,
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
    /// Those that the way back has undone.
    secrets: TypedSecrets,
}

impl Rollback {
    pub(crate) fn new(start: &Snapshot) -> Self {
        Self {
            start: start.clone(),
            environment: start.environment().clone(),
            fingerprint: start.fingerprint(),
            names: Names::default(),
            secrets: TypedSecrets::new(),
        }
    }

    /// Goes back by one delta.
    ///
    /// # Errors
    ///
    /// If the delta was made from another state, or was altered. Nothing has changed then.
    pub fn undo(&mut self, delta: &Delta) -> Result<(), DeltaError> {
        let (earlier, fingerprint) = delta.advance(&self.environment, self.fingerprint)?;
        for (address, later, _) in delta.edits().compared(&self.environment, &earlier) {
            self.secrets.extend(later.and_then(typed_secret).map(|text| (address, text)));
        }
        (self.environment, self.fingerprint) = (earlier, fingerprint);
        self.names.follow(delta.edits());
        Ok(())
    }

    /// The environment as it was then.
    pub fn environment(&self) -> &Environment {
        &self.environment
    }

    /// Checks and plans the step from the start to here.
    ///
    /// A plain value that comes back is marked secret, with the warning `kept_secret`, if it replaces a
    /// typed secret or holds one: one that is there now, or was since.
    ///
    /// # Errors
    ///
    /// As for [`Engine::compare_with`](crate::Engine::compare_with).
    pub fn plan(&self, options: Options<'_>) -> Result<Plan, Problems> {
        let formers = self.names.formers();
        let to_mark = self.to_keep_secret(&formers, options.access);
        let mut environment = self.environment.clone();
        for (address, variable) in &to_mark {
            environment.put(address, (*variable).clone().with_mark(Mark::Given));
        }
        let mut drafted =
            Drafted::given(self.start.scope(), &environment, &formers, options.staged);
        for (address, _) in &to_mark {
            drafted
                .findings
                .warnings
                .push(Problem::new(ChangeError::KeptSecret).in_variable(address));
        }
        self.start.step_to(drafted, options)
    }

    fn to_keep_secret(
        &self,
        formers: &BTreeMap<&str, &str>,
        access: Option<&dyn Access>,
    ) -> Vec<(Address, &Variable)> {
        let newest = self.start.environment();
        let (mut found, mut to_search) = (Vec::new(), Vec::new());
        for (address, variable) in
            self.environment.all_stored().filter(|(_, each)| !each.is_marked())
        {
            let present = newest.stored(&address.renamed(formers));
            if present.and_then(typed_secret).is_some() && !variable.is_secret() {
                found.push((address, variable));
            } else if present != Some(variable) {
                to_search.push((address, variable));
            }
        }
        if to_search.is_empty() {
            return found;
        }

        let mut secrets = self.secrets.clone();
        secrets.extend(
            newest.all_stored().filter_map(|(address, each)| Some((address, typed_secret(each)?))),
        );
        // Or a mark would confirm the caller's guess of a secret that they may not read.
        secrets.retain(|(address, _)| access.is_none_or(|access| access.may_read(address.into())));
        let syntax = &self.start.engine().dialect().syntax;
        let finder = Finder::new(syntax, secrets.iter().map(|(_, text)| text.as_str()));
        to_search.retain(|(_, variable)| {
            variable.value().is_some_and(|value| finder.finds_one_in(value))
        });
        found.extend(to_search);
        found
    }
}

impl fmt::Debug for Rollback {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("Rollback").field(&self.environment).finish()
    }
}
