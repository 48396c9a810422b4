//! Masks secrets in a stream of bytes, such as a log: each secret and the secrets inside it, as they
//! are, under a printer's escapes, and in base64.
//!
//! Matches that overlap or touch become one `***`. The output is the same however the input is cut
//! into chunks, and need not be UTF-8. Only bytes that could still begin a secret are held back, and
//! memory does not grow with the log or a line.
//!
//! ```
#![doc = include_str!("../examples/mask_a_log.rs")]
//! ```

mod finder;
mod forms;
mod found;
mod guess;
mod pairs;
mod parts;
mod patterns;
mod redactor;
mod scan;
mod search;
mod sieve;
mod stream;
mod unescape;
mod whole_words;
mod writer;

pub use forms::forms;
pub use guess::{is_harmless, names_a_secret};
pub use redactor::{Redactor, TooLarge};
pub use stream::Stream;
pub use writer::Writer;

/// A secret of this many bytes is masked wherever it stands. Ordinary text holds a shorter one by
/// chance, so that is masked only as a whole word, and a shorter part of a secret is not masked alone.
pub const SHORTEST_ANYWHERE: usize = 8;
