//! Encryption of secrets for storage, with XChaCha20-Poly1305. The host keeps the keys.
//!
//! ```
//! use varlace_project::seal::Key;
//! use varlace_project::{Change, Engine, Environment};
//!
//! let (engine, keys) = (Engine::default(), [Key::generate()?]);
//! let plan = engine.apply(&Environment::default(), [Change::add_database("db", "redis")])?;
//!
//! let sealed = engine.seal(plan.environment(), &keys[0], "tenant 42")?;
//! assert_eq!(&sealed.open(&keys, "tenant 42")?, plan.environment());
//! assert!(sealed.open(&keys, "tenant 43").is_err());
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod delta;
mod environment;
mod key;
mod staged;
mod text;

pub use delta::SealedDelta;
pub use environment::SealedEnvironment;
pub use key::Key;
pub use staged::SealedStaged;
pub use text::Sealed;
use varlace_eval::NoRandomness;

/// Why something cannot be sealed or opened. It holds no text of a secret or a key.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum SealError {
    /// None of the keys has the id that the sealed text names.
    #[error("it is sealed with the key {id}, which is not among the keys given")]
    WrongKey {
        /// The id of the key that would open it.
        id: String,
    },
    /// The key is right, and the text or its place is not.
    #[error("it was altered, or moved here from another variable or context")]
    AlteredOrMoved,
    /// A later release sealed it.
    #[error("it is sealed in format {format}, which needs a newer varlace")]
    NewerFormat {
        /// The format's number.
        format: u32,
    },
    /// It is not sealed text, or not all of it.
    #[error("it is cut short, or is not sealed text")]
    Malformed,
    /// Text that is no key.
    #[error("this is not a varlace key, or not all of it")]
    MalformedKey,
    /// One of the above, in a variable of an environment.
    #[error("{variable}: {error}")]
    InVariable {
        /// The variable, as `service.KEY` or `KEY`.
        variable: String,
        /// What is wrong with it.
        error: Box<SealError>,
    },
    /// No key or nonce can be made.
    #[error(transparent)]
    NoRandomness(#[from] NoRandomness),
}
