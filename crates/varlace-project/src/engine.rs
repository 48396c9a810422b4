use std::sync::atomic::{AtomicU64, Ordering};

use varlace_eval::Draws;
use varlace_resolve::Resolved;

use crate::scope::Scope;
use crate::{
    Change, ChangeError, Dependent, Dialect, Environment, Explanation, Fork, Graph, Plan, Problem,
    Problems, Release, Subject, View, apply, check, release,
};

/// Changes, checks and releases environments in one dialect. It keeps no environment, and is
/// `Send + Sync`.
#[derive(Debug, Default)]
pub struct Engine {
    dialect: Dialect,
    next_seed: Option<AtomicU64>,
}

impl Engine {
    /// An engine whose draws the operating system seeds.
    pub fn new(dialect: Dialect) -> Self {
        Self { dialect, next_seed: None }
    }

    /// Makes the draws the same on every run. For tests alone: the seed gives away every secret.
    #[must_use]
    pub fn with_seed(self, seed: u64) -> Self {
        Self { next_seed: Some(AtomicU64::new(seed)), ..self }
    }

    /// Its dialect.
    pub fn dialect(&self) -> &Dialect {
        &self.dialect
    }

    /// Applies a change set to a copy of `environment`: whole, or not at all and with every fault.
    pub fn apply(
        &self,
        environment: &Environment,
        changes: impl IntoIterator<Item = Change>,
    ) -> Result<Plan, Problems> {
        self.apply_with_staged(environment, changes, &[])
    }

    /// As [`apply`](Self::apply), while other change sets that are not applied yet would create
    /// the `staged` services. Naming one gives `staged_service`.
    pub fn apply_with_staged(
        &self,
        environment: &Environment,
        changes: impl IntoIterator<Item = Change>,
        staged: &[&str],
    ) -> Result<Plan, Problems> {
        let scope = self.scope(environment);
        apply::apply(scope, self.draws(scope)?, changes, staged)
    }

    /// Checks and plans the step from one state of an environment to another, however it was made.
    pub fn compare(&self, before: &Environment, after: &Environment) -> Result<Plan, Problems> {
        apply::compare(self.scope(before), after)
    }

    /// Resolves the variables of `service`, for a release with no commit.
    pub fn resolve<'a>(
        &'a self,
        environment: &'a Environment,
        service: &str,
    ) -> Result<Release<'a>, Problem> {
        Release::new(self.scope(environment), service, None)
    }

    /// Resolves the variables of `service`, for a release of the git `commit`.
    pub fn resolve_at<'a>(
        &'a self,
        environment: &'a Environment,
        service: &str,
        commit: &'a str,
    ) -> Result<Release<'a>, Problem> {
        Release::new(self.scope(environment), service, Some(commit))
    }

    /// Resolves the variables of `service` one by one, in the order of their keys, and goes on past
    /// those that fail: for a console, and not for a release. Gives the size of those that resolve.
    pub fn resolve_each(
        &self,
        environment: &Environment,
        service: &str,
        commit: Option<&str>,
        each: impl FnMut(&str, Result<Resolved<'_>, Problem>),
    ) -> Result<usize, Problem> {
        release::each(self.scope(environment), service, commit, each)
    }

    /// Every problem of every service, each cause once. With no errors, every service can be released.
    pub fn check(&self, environment: &Environment) -> Problems {
        check::check(self.scope(environment))
    }

    /// Makes another environment from this one: the same services, with draws of their own.
    pub fn fork(&self, environment: &Environment, fork: Fork) -> Result<Environment, Problems> {
        let scope = self.scope(environment);
        fork.of(scope, self.draws(scope)?)
    }

    /// The environment for a console: each variable as it was written, and no text of a secret.
    pub fn view(&self, environment: &Environment) -> View {
        View::of(self.scope(environment))
    }

    /// Where the value that `service` sees under `key` comes from.
    pub fn explain(
        &self,
        environment: &Environment,
        service: &str,
        key: &str,
    ) -> Result<Explanation, Problem> {
        Explanation::of(self.scope(environment), service, key)
    }

    /// The variables that use a service or a variable, directly or not, the nearest first.
    pub fn dependents(
        &self,
        environment: &Environment,
        of: Subject<'_>,
    ) -> Result<Vec<Dependent>, Problem> {
        Dependent::all(self.scope(environment), of)
    }

    /// The services, and which reference which.
    pub fn graph(&self, environment: &Environment) -> Graph {
        Graph::of(self.scope(environment))
    }

    fn scope<'a>(&'a self, environment: &'a Environment) -> Scope<'a> {
        Scope::new(&self.dialect, environment)
    }

    fn draws(&self, scope: Scope<'_>) -> Result<Draws, Problem> {
        match &self.next_seed {
            Some(seed) => Ok(Draws::from_seed(seed.fetch_add(1, Ordering::Relaxed))),
            None => Draws::from_os()
                .map_err(|error| Problem::new(ChangeError::from(error)).worded(scope)),
        }
    }
}
