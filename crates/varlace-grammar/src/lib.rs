//! Turns a value's text into [`Segment`](ast::Segment)s, and text into a string that reads back as itself.
//!
//! Parsing has two stages: a scan finds where each expression ends, then one parser reads its
//! body. A [`Syntax`] drives both, and the shortcut that a plain reference takes. Parsing never
//! fails: a fault is a segment too, so every fault of a value can be reported. It takes linear time
//! and allocates nothing.
//!
//! ```
#![doc = include_str!("../examples/highlight.rs")]
//! ```

mod body;
mod calls;
mod names;
mod opener;
mod scan;
mod shortcut;
mod strings;
mod syntax;

pub use calls::{arguments, filters};
pub use names::{CharClass, NameRule};
pub use opener::find_opener;
pub use scan::Segments;
pub use strings::{quote, unquote};
pub use syntax::{Boundary, Syntax};
pub use varlace_ast as ast;
