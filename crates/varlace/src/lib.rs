//! The variable engine of a deployment platform.
//!
//! A value is text with `${{ … }}` expressions in it. Functions such as `secret(32)` run once, when
//! the value is **written**. References such as `db.DATABASE_URL` are followed at every **release**.
//! Secrets stay out of everything else.
//!
//! ```
//! use varlace::{Change, Engine, Environment};
//!
//! let engine = Engine::default();
//! let plan = engine.apply(&Environment::default(), [
//!     Change::add_database("db", "postgres"),
//!     Change::add_service("web"),
//!     Change::set("web", "DATABASE_URL", "${{ db.DATABASE_URL }}"),
//! ])?;
//! let release = engine.resolve(plan.environment(), "web")?;
//!
//! let url = release.get("DATABASE_URL").ok_or("no URL")?;
//! assert_eq!(url.masked(), "postgresql://postgres:***@svc-db:5432/app");
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```
//!
//! # Where to start
//!
//! - An [`Environment`] is plain data, which the host stores.
//! - An [`Engine`] applies a set of [`Change`]s to it, whole or not at all, and makes a [`Release`].
//! - A [`Snapshot`] keeps an environment indexed, so that a write costs what it touches. Each write
//!   gives a [`Delta`] to store.
//! - With many users, an [`Access`] says what each may write and read, and a change set can be
//!   [`Staged`] for a review.
//! - A [`Dialect`] holds every rule on which platforms differ. Start from a preset and change fields.
//! - [`grammar`], [`eval`], [`resolve`] and [`redact`] are crates of their own, and each is usable alone.
//!
//! # Untrusted input
//!
//! No value makes the engine panic, or recurse without bound. Parsing is linear, and a release
//! stops at the [`Limits`](resolve::Limits) before it holds more. Text that an expression
//! produces is never scanned again. No [`Problem`] and no `Debug` output holds text of a secret.
//! The number of services and variables is the host's to limit.

pub use varlace_project::resolve::Resolved;
#[cfg(feature = "seal")]
pub use varlace_project::seal;
// The state, and what changes it.
pub use varlace_project::{
    AddService, Address, Change, Declaration, Declarations, Delta, DeltaError, Draw, Edits,
    Environment, Heading, Input, Install, InvalidAddress, Kind, Mark, OutsideAddress, Pending,
    Place, Put, Secrecy, Service, Set, Settings, Template, Tier, UpdateService, ValueType,
    Variable, Variables, Written,
};
// The engine, and what it is given.
pub use varlace_project::{
    Dialect, Engine, FingerprintKey, Fork, Kept, Link, Options, Rollback, Snapshot, Subject,
    Supplied, dialect,
};
// Who is asking, and what waits for a review.
pub use varlace_project::{Access, Caller, Forbidden, Grants, InvalidGrant, Resource, Staged};
// Its answers.
pub use varlace_project::{
    Action, Cause, ChangeError, Dependent, Difference, Edge, Effect, Explained, Explanation, Graph,
    Masked, Plan, Preview, Problem, Problems, Referenced, Release, ServiceAction,
    ServiceDifference, ServiceView, Shadowed, ShortKey, Summary, Use, VariableView, View,
};
// The crates beneath it.
pub use varlace_project::{ast, eval, grammar, redact, resolve};
