//! The way in: the methods of [`Engine`], with their examples.

mod ask;
mod release;
mod write;

use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering};

use varlace_eval::Draws;

use crate::scope::Scope;
use crate::{ChangeError, Dialect, Environment, Problem, Snapshot};

/// Changes, checks and releases environments in one dialect. It keeps no environment, is
/// `Send + Sync`, and is cheap to clone.
///
/// In the examples, `shop` is this environment:
///
/// ```json
#[doc = include_str!("../../examples/shop.json")]
/// ```
#[derive(Clone, Debug, Default)]
pub struct Engine {
    dialect: Arc<Dialect>,
    next_seed: Option<Arc<AtomicU64>>,
}

impl Engine {
    /// An engine whose draws the operating system seeds. The default one has `standard`.
    ///
    /// ```
    /// # use varlace_project::{Dialect, Engine};
    /// let engine = Engine::new(Dialect::railway());
    /// assert!(engine.dialect().injected.contains_key("RAILWAY_SERVICE_NAME"));
    /// ```
    pub fn new(dialect: Dialect) -> Self {
        Self { dialect: Arc::new(dialect), next_seed: None }
    }

    /// Makes the draws the same on every run. For tests alone: the seed gives away every secret.
    ///
    /// ```
    /// # use varlace_project::{Change, Engine, Environment};
    /// let draw = || {
    ///     let engine = Engine::default().with_seed(7);
    ///     engine.apply(&Environment::default(), [Change::add_database("db", "redis")])
    /// };
    /// assert_eq!(draw()?.environment(), draw()?.environment());
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    #[must_use]
    pub fn with_seed(self, seed: u64) -> Self {
        Self { next_seed: Some(Arc::new(AtomicU64::new(seed))), ..self }
    }

    /// Its dialect.
    ///
    /// ```
    /// # use varlace_project::Engine;
    /// assert_eq!(Engine::default().dialect().policy.limits.depth, 64);
    /// ```
    pub fn dialect(&self) -> &Dialect {
        &self.dialect
    }

    /// Indexes an environment, so that each write from then on costs only what it touches. It checks nothing.
    ///
    /// ```
    /// # use varlace_project::{Change, Engine, Environment};
    /// let mut snapshot = Engine::default().snapshot(Environment::default());
    /// for name in ["api", "web"] {
    ///     snapshot = snapshot.apply([Change::add_service(name)])?.snapshot().clone();
    /// }
    /// assert_eq!(snapshot.environment().services().count(), 2);
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn snapshot(&self, environment: Environment) -> Snapshot {
        Snapshot::new(self, environment).prepared()
    }

    /// A snapshot for a single call.
    fn indexed(&self, environment: &Environment) -> Snapshot {
        Snapshot::new(self, environment.clone())
    }

    fn scope<'a>(&'a self, environment: &'a Environment) -> Scope<'a> {
        Scope::new(&self.dialect, environment)
    }

    pub(crate) fn draws(&self, scope: Scope<'_>) -> Result<Draws, Problem> {
        match &self.next_seed {
            Some(seed) => Ok(Draws::from_seed(seed.fetch_add(1, Ordering::Relaxed))),
            None => Draws::from_os()
                .map_err(|error| Problem::new(ChangeError::from(error)).worded(scope)),
        }
    }
}
