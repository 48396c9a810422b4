//! The types that every varlace crate shares: names, spans, the syntax tree, the stored form of a
//! value, and the language's errors.
//!
//! Any value may hold a secret, so `Debug` of a tree or a stored value prints none of its text.
//!
//! ```
#![doc = include_str!("../examples/stored_value.rs")]
//! ```

mod error;
mod name;
mod pending;
mod secrecy;
mod span;
mod stored;
mod tree;

pub use error::{Chain, Choices, Error, ErrorKind, Excerpt, OnFault, Target};
pub use name::Name;
pub use pending::Pending;
pub use secrecy::Secrecy;
pub use span::Span;
pub use stored::{Origin, Part, Produced, Stored};
pub use tree::{
    Argument, Call, Expression, FilterArgument, Flaw, Malformed, Reference, Segment, Term, Token,
};

/// What begins an expression, in every dialect.
pub const OPENER: &str = "${{";

/// What is shown in place of a secret.
pub const MASK: &str = "***";

/// The most bytes that a value holds, stored or expanded, unless a host sets another limit.
pub const DEFAULT_VALUE_LIMIT: usize = 65_536;

/// The most errors, or warnings, that one write or release reports.
pub const MAX_ERRORS: usize = 100;
