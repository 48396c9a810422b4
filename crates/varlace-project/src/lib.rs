//! One environment of a project, and the [`Engine`] that changes, checks and releases it.
//!
//! An [`Environment`] is plain data: this crate does no I/O, and the host stores it as it likes.
//!
//! ```
#![doc = include_str!("../examples/apply_a_change_set.rs")]
//! ```

mod apply;
mod change;
mod check;
pub mod dialect;
mod engine;
mod environment;
mod fork;
mod headroom;
mod impact;
mod plan;
mod problem;
mod questions;
mod references;
mod referrers;
mod release;
mod scope;
#[cfg(feature = "seal")]
pub mod seal;
mod secrets;
mod survey;

pub use change::{
    AddService, Change, Input, Install, Place, Set, Template, UpdateService, Written,
};
pub use dialect::Dialect;
pub use engine::Engine;
pub use environment::{Environment, Kind, Service, Tier, Variable, Variables};
pub use fork::Fork;
pub use plan::{Action, Difference, Effect, Plan};
pub use problem::{Cause, ChangeError, Problem, Problems};
pub use questions::{
    Dependent, Edge, Explained, Explanation, Graph, ServiceView, Shadowed, Subject, Use,
    VariableView, View,
};
pub use release::Release;
pub use varlace_ast as ast;
pub use varlace_eval as eval;
pub use varlace_grammar as grammar;
pub use varlace_redact as redact;
pub use varlace_resolve as resolve;
