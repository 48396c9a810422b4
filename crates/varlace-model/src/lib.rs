//! The plain data of varlace: an [`Environment`], the [`Change`]s that are asked of it, and the
//! [`Delta`] that they come to. It parses and resolves nothing, so a store needs only this crate.
//!
//! ```
#![doc = include_str!("../examples/load_rows.rs")]
//! ```

mod address;
mod change;
mod declaration;
mod delta;
mod environment;
mod service;
mod variable;

pub use address::{Address, Tier};
pub use change::{
    AddService, Change, Input, Install, Place, Set, Template, UpdateService, Written,
};
pub use declaration::{Declaration, Declarations, ValueType};
pub use delta::{Delta, DeltaError, Edits, Fingerprint, Put, Redeclared};
pub use environment::{Environment, Heading};
pub use service::{Kind, Service, Settings};
pub use variable::{Draw, InvalidAddress, Mark, OutsideAddress, Variable, Variables};
pub use varlace_ast::{Pending, Secrecy};
