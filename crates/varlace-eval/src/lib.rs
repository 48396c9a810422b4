//! Write time: turns one written value into its [`Stored`](ast::Stored) form.
//!
//! Functions run here, once. References are kept for the release, so this crate never reads
//! another variable.
//!
//! ```
#![doc = include_str!("../examples/evaluate_a_write.rs")]
//! ```

mod assemble;
mod builtins;
mod draws;
mod evaluator;
mod function;
mod rules;
mod write;

pub use draws::{ALPHANUMERIC, Draws, NoRandomness};
pub use evaluator::Evaluator;
pub use function::{Function, Output, Rejection};
pub use rules::Rules;
pub use varlace_ast as ast;
pub use varlace_grammar as grammar;
pub use write::{Answer, Evaluated, Place, Refused, Write};
