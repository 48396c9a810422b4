use serde::{Deserialize, Serialize};

use super::{Key, SealError, Sealed};
use crate::Staged;

/// A staged change set to store. All of it is encrypted, and bound to a context. In JSON it is a string.
///
/// ```
/// # use varlace_project::{Change, Engine, Environment, Options};
/// # use varlace_project::seal::{Key, SealedStaged};
/// let keys = [Key::generate()?];
/// let snapshot = Engine::default().snapshot(Environment::default());
/// let (staged, _) = snapshot.stage([Change::add_database("db", "redis")], Options::default())?;
/// let sealed = SealedStaged::new(&staged, &keys[0], "review 7 of shop")?;
/// assert_eq!(sealed.open(&keys, "review 7 of shop")?, staged);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(transparent)]
pub struct SealedStaged(String);

impl SealedStaged {
    /// Seals `staged`. `context` says which review it is, so that another cannot be put in its place.
    ///
    /// # Errors
    ///
    /// If the operating system gives no random bytes.
    pub fn new(staged: &Staged, key: &Key, context: &str) -> Result<Self, SealError> {
        Ok(Self(Sealed::new(staged, key, &[context, "staged"])?.to_string()))
    }

    /// Opens it with whichever of `keys` it names.
    ///
    /// # Errors
    ///
    /// If none is its key, the context is another, or it was altered.
    pub fn open(&self, keys: &[Key], context: &str) -> Result<Staged, SealError> {
        self.0.parse::<Sealed>()?.open(keys, &[context, "staged"])
    }
}
