//! What an editor of values needs: highlighting, problems, completion, and a reference's target.
//!
//! A [`Context`] is what a value is judged against: a snapshot, or a view that has no secrets.
//! Each call of its [`Field`] takes the whole text as it stands, and changes nothing.
//!
//! ```
#![doc = include_str!("../examples/edit_a_value.rs")]
//! ```

mod complete;
mod context;
mod field;
mod highlight;
mod positions;
mod problems;
mod targets;

pub use complete::{Offer, OfferKind};
pub use context::Context;
pub use field::Field;
pub use highlight::{Token, TokenKind};
pub use positions::{BadCaret, Range, Units};
pub use problems::{Diagnostic, Severity};
pub use targets::Target;
