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
pub use varlace_project::*;
