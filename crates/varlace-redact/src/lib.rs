//! Masks secrets in a stream of bytes, such as a log: each secret, and its common [encodings](forms).
//!
//! Matches that overlap or touch become one `***`. The output is the same however the input is cut
//! into chunks, and need not be UTF-8. Only bytes that could still begin a secret are held back, so
//! a prompt shows at once, and memory does not grow with the log or a line.
//!
//! ```
#![doc = include_str!("../examples/mask_a_log.rs")]
//! ```

mod forms;
mod patterns;
mod redactor;
mod search;
mod sieve;
mod stream;
mod writer;

pub use forms::forms;
pub use redactor::{Redactor, TooLarge};
pub use stream::Stream;
pub use writer::Writer;
