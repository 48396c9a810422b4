//! Release time: follows references, applies filters, holds the limits, and tracks which bytes of
//! each value are secret.
//!
//! A [`Resolver`] reads through a [`Source`], lazily, so a host keeps its own storage and a
//! release costs what it reaches. Maps of maps are sources already.
//!
//! ```
#![doc = include_str!("../examples/resolve_own_maps.rs")]
//! ```

mod arena;
mod filters;
mod memo;
mod node;
mod policy;
mod release;
mod resolved;
mod resolver;
mod source;
mod steps;
mod suggestions;

pub use filters::{Filter, FilterInput};
pub use policy::{Limits, Policy};
pub use release::{Filtered, Release};
pub use resolved::Resolved;
pub use resolver::{Fault, Resolver};
pub use source::{Missing, Source, Text, Value};
pub use steps::FilterUses;
pub use suggestions::Suggestions;
pub use varlace_ast as ast;
pub use varlace_grammar as grammar;
