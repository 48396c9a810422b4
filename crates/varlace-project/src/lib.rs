//! The [`Engine`], which changes, checks and releases one environment of a project.
//!
//! An [`Environment`] is plain data: this crate does no I/O, and the host stores it as it likes.
//!
//! ```
#![doc = include_str!("../examples/apply_a_change_set.rs")]
//! ```

mod access;
mod apply;
mod caller;
pub mod dialect;
mod engine;
mod index;
mod plan;
mod problem;
mod query;
mod release;
mod review;
mod rollback;
mod scope;
#[cfg(feature = "seal")]
pub mod seal;
mod snapshot;
mod verify;

pub use access::{Access, Forbidden, Grants, InvalidGrant, Resource};
pub use apply::{Fork, Kept, Options};
pub use caller::Caller;
pub use dialect::Dialect;
pub use engine::Engine;
pub use plan::{
    Action, Difference, Effect, Plan, Referenced, ServiceAction, ServiceDifference, Summary,
};
pub use problem::{Cause, ChangeError, Problem, Problems};
pub use query::{
    Dependent, Edge, Explained, Explanation, Graph, Link, ServiceView, Shadowed, Subject, Use,
    VariableView, View,
};
pub use release::{FingerprintKey, Masked, Preview, Release, ShortKey, Supplied};
pub use review::Staged;
pub use rollback::Rollback;
pub use snapshot::Snapshot;
pub use varlace_ast as ast;
pub use varlace_eval as eval;
pub use varlace_grammar as grammar;
pub use varlace_model::{
    AddService, Address, Change, Declaration, Declarations, Delta, DeltaError, Draw, Edits,
    Environment, Heading, Input, Install, InvalidAddress, Kind, Mark, OutsideAddress, Pending,
    Place, Put, Secrecy, Service, Set, Settings, Template, Tier, UpdateService, ValueType,
    Variable, Variables, Written,
};
pub use varlace_redact as redact;
pub use varlace_resolve as resolve;
