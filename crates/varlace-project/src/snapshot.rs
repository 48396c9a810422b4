//! An environment with its index. A write starts here, and flows one way: changes, edits, index,
//! verdict, plan.

use std::fmt;
use std::sync::{Arc, OnceLock};

use varlace_model::Fingerprint;
use varlace_resolve::Source;

use crate::access::{admit_drafted, admit_given};
use crate::apply::{self, Drafted, Purpose};
use crate::index::{Index, ServiceOrder};
use crate::plan::Step;
use crate::scope::Scope;
use crate::verify::{Impact, Sizes, Verdict};
use crate::{
    Access, Caller, Change, Delta, DeltaError, Dependent, Edits, Engine, Environment, Graph,
    Options, OutsideAddress, Plan, Problem, Problems, Rollback, Staged, Subject, query,
};

/// One state of an environment, indexed so that a write costs what it touches.
///
/// It never changes: to advance it makes another, which shares all that is the same. So a clone is
/// cheap, and a reader on any thread can keep an old one.
///
/// ```
/// # use varlace_project::{Change, Engine, Environment};
/// let first = Engine::default().snapshot(Environment::default());
/// let plan = first.apply([Change::add_service("web")])?;
///
/// let second = first.advance(&plan.delta())?;
/// assert_eq!(&second, plan.snapshot());
/// assert!(first.environment().service("web").is_none());
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone)]
pub struct Snapshot(Arc<State>);

/// What a single call on an environment may not need is made when it is first asked for.
struct State {
    engine: Engine,
    environment: Environment,
    index: Index,
    /// Shared with the states before and after, for as long as the same services reference each other.
    order: Arc<OnceLock<ServiceOrder>>,
    fingerprint: OnceLock<Fingerprint>,
    /// For a single call, nothing is known of these.
    sizes: OnceLock<Sizes>,
}

impl Snapshot {
    pub(crate) fn new(engine: &Engine, environment: Environment) -> Self {
        let index = Index::of(&engine.dialect().syntax, &environment);
        let (order, fingerprint, sizes) = Default::default();
        Self(Arc::new(State {
            engine: engine.clone(),
            environment,
            index,
            order,
            fingerprint,
            sizes,
        }))
    }

    /// Makes all that the first write would else pay for.
    pub(crate) fn prepared(self) -> Self {
        self.order();
        self.fingerprint();
        self.0.sizes.get_or_init(|| Sizes::of(self.scope()));
        self
    }

    /// The environment.
    pub fn environment(&self) -> &Environment {
        &self.0.environment
    }

    /// The engine that made it. Give that the environment to release, check, explain or fork it.
    pub fn engine(&self) -> &Engine {
        &self.0.engine
    }

    /// As [`Engine::apply`]. This snapshot stays as it is, and the plan has the next.
    ///
    /// # Errors
    ///
    /// Every fault of the changes, and what they would break.
    pub fn apply(&self, changes: impl IntoIterator<Item = Change>) -> Result<Plan, Problems> {
        self.apply_with(changes, Options::default())
    }

    /// As [`Engine::apply_with`].
    ///
    /// # Errors
    ///
    /// As for [`apply`](Self::apply).
    pub fn apply_with(
        &self,
        changes: impl IntoIterator<Item = Change>,
        options: Options<'_>,
    ) -> Result<Plan, Problems> {
        self.conclude(self.draft(changes, options, Purpose::Plan)?, options)
    }

    /// Makes a change set's draws, and fixes what it does. Show the plan to a reviewer, and store the
    /// [`Staged`] in place of the plan's state.
    ///
    /// # Errors
    ///
    /// As for [`apply`](Self::apply).
    pub fn stage(
        &self,
        changes: impl IntoIterator<Item = Change>,
        options: Options<'_>,
    ) -> Result<(Staged, Plan), Problems> {
        let changes = Vec::from_iter(changes);
        let plan = self.apply_with(changes.iter().cloned(), options)?;
        Ok((Staged::new(changes, &plan), plan))
    }

    /// Applies a staged change set to this state, with the draws that it has. Give `options` the access
    /// that its author has now.
    ///
    /// # Errors
    ///
    /// As for [`apply`](Self::apply), and `stale_review` if it no longer does what was reviewed.
    pub fn commit(&self, staged: &Staged, options: Options<'_>) -> Result<Plan, Problems> {
        staged.commit(self, options)
    }

    /// This state as one caller may see it.
    pub fn for_caller<'a>(&'a self, access: &'a dyn Access) -> Caller<'a> {
        Caller::new(self, access)
    }

    /// The next state, by a delta that was made from this one, here or on another machine.
    ///
    /// # Errors
    ///
    /// If the delta was made from another state, or was altered.
    pub fn advance(&self, delta: &Delta) -> Result<Self, DeltaError> {
        let (environment, fingerprint) = delta.advance(self.environment(), self.fingerprint())?;
        let next = self.followed_by(environment, delta.edits(), Some(fingerprint));
        next.measure_from(self, delta.edits());
        Ok(next)
    }

    /// Starts on the way back from this state.
    pub fn rollback(&self) -> Rollback {
        Rollback::new(self)
    }

    /// Whether a service or a variable exists. One that is only declared does.
    pub fn has(&self, subject: Subject<'_>) -> bool {
        self.scope().has(subject)
    }

    /// The keys that `service` has in any release, sorted: the stored, the required and the injected.
    /// That leaves out the git commit, and what is optional and has no value.
    pub fn keys(&self, service: &str) -> Vec<&str> {
        self.scope().keys(service).unwrap_or_default()
    }

    /// As [`Engine::dependents`].
    ///
    /// # Errors
    ///
    /// If the subject does not exist.
    pub fn dependents(&self, of: Subject<'_>) -> Result<Vec<Dependent>, Problem> {
        Dependent::all(self.scope(), self.index(), of)
    }

    /// As [`Engine::graph`].
    pub fn graph(&self) -> Graph {
        Graph::of(self.environment(), self.index())
    }

    /// As [`Engine::redeploy_for`].
    pub fn redeploy_for(&self, changed: &OutsideAddress) -> Vec<Vec<String>> {
        query::redeploy_for(self, changed)
    }

    pub(crate) fn draft(
        &self,
        changes: impl IntoIterator<Item = Change>,
        options: Options<'_>,
        purpose: Purpose,
    ) -> Result<Drafted, Problems> {
        let draws = self.engine().draws(self.scope())?;
        let purpose = if options.access.is_some() { Purpose::Plan } else { purpose };
        let drafted = apply::draft(self.scope(), self.index(), draws, changes, options, purpose);
        if let Some(access) = options.access {
            admit_drafted(access, self.scope(), &drafted)?;
        }
        Ok(drafted)
    }

    /// Plans the step to a state that no change set made.
    pub(crate) fn step_to(&self, drafted: Drafted, options: Options<'_>) -> Result<Plan, Problems> {
        if let Some(access) = options.access {
            admit_given(access, self.scope(), &drafted)?;
        }
        self.conclude(drafted, options)
    }

    /// Checks the end state, and makes the plan if nothing was refused.
    fn conclude(&self, drafted: Drafted, options: Options<'_>) -> Result<Plan, Problems> {
        let edits = drafted.edits(self.environment());
        let Drafted { environment, mut log, mut findings } = drafted;
        log.renames.set_new_apart(self.environment(), &edits);
        let next = self.edited(environment, &edits);

        let before = self.scope();
        let after = next.scope().changed_from(self.environment(), options.staged);
        let impact = next.measure_from(self, &edits);
        let checks = options.checks.unwrap_or(before.dialect.write_checks);
        let verdict = Verdict {
            before,
            after,
            index: next.index(),
            sizes: next.sizes(),
            log: &log,
            checks,
            findings: &mut findings,
        };
        let blocked = verdict.reach(&impact);
        let warnings =
            findings.accepted(after).map_err(|refused| options.for_caller(refused, after))?;

        let step = Step { before: self, after: &next, edits: &edits, renames: &log.renames };
        let summary = step.summary(&impact, blocked, warnings, after);
        Ok(Plan::new(self.clone(), next, edits, summary))
    }

    fn edited(&self, environment: Environment, edits: &Edits) -> Self {
        let known = self.0.fingerprint.get();
        let fingerprint =
            known.map(|known| known.advanced(self.environment(), &environment, edits));
        self.followed_by(environment, edits, fingerprint)
    }

    fn followed_by(
        &self,
        environment: Environment,
        edits: &Edits,
        fingerprint: Option<Fingerprint>,
    ) -> Self {
        let syntax = &self.engine().dialect().syntax;
        let keeps_order = ServiceOrder::survives(syntax, self.environment(), &environment, edits);
        Self(Arc::new(State {
            engine: self.engine().clone(),
            index: self.index().advanced(syntax, self.environment(), &environment, edits),
            order: if keeps_order { Arc::clone(&self.0.order) } else { Arc::default() },
            fingerprint: fingerprint.map_or_else(OnceLock::new, OnceLock::from),
            sizes: OnceLock::new(),
            environment,
        }))
    }

    /// Finds what `edits` reach, and renews the sizes of that.
    fn measure_from<'a>(&'a self, before: &'a Self, edits: &'a Edits) -> Impact<'a> {
        let impact = Impact::of(before.scope(), self.scope(), self.index(), edits);
        self.0.sizes.get_or_init(|| before.sizes().advanced(self.scope(), edits, &impact));
        impact
    }

    pub(crate) fn scope(&self) -> Scope<'_> {
        Scope::new(self.engine().dialect(), self.environment())
    }

    pub(crate) fn index(&self) -> &Index {
        &self.0.index
    }

    pub(crate) fn sizes(&self) -> &Sizes {
        self.0.sizes.get_or_init(Sizes::default)
    }

    pub(crate) fn order(&self) -> &ServiceOrder {
        self.0.order.get_or_init(|| ServiceOrder::of(self.environment(), self.index()))
    }

    pub(crate) fn fingerprint(&self) -> Fingerprint {
        *self.0.fingerprint.get_or_init(|| Fingerprint::of(self.environment()))
    }
}

/// Two are equal if they hold the same environment, indexed alike.
impl PartialEq for Snapshot {
    fn eq(&self, other: &Self) -> bool {
        self.fingerprint() == other.fingerprint()
            && self.environment() == other.environment()
            && self.index() == other.index()
    }
}

impl fmt::Debug for Snapshot {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("Snapshot").field(self.environment()).finish()
    }
}
