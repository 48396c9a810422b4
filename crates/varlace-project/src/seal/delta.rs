use serde::{Deserialize, Serialize};

use super::{Key, SealError, Sealed};
use crate::Delta;

/// A delta to store. All of it is encrypted, names too, and bound to a context. In JSON it is a string.
///
/// ```
/// # use varlace_project::{Change, Engine, Environment};
/// # use varlace_project::seal::{Key, SealedDelta};
/// let keys = [Key::generate()?];
/// let plan = Engine::default().apply(&Environment::default(), [Change::add_database("db", "redis")])?;
/// let sealed = SealedDelta::new(&plan.delta(), &keys[0], "revision 1 of shop")?;
/// assert_eq!(sealed.open(&keys, "revision 1 of shop")?, plan.delta());
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(transparent)]
pub struct SealedDelta(String);

impl SealedDelta {
    /// Seals `delta`. `context` says where it is stored, so that one copied from elsewhere does not open.
    ///
    /// # Errors
    ///
    /// If the operating system gives no random bytes.
    pub fn new(delta: &Delta, key: &Key, context: &str) -> Result<Self, SealError> {
        Ok(Self(Sealed::new(delta, key, &binding(context))?.to_string()))
    }

    /// Opens it with whichever of `keys` it names.
    ///
    /// # Errors
    ///
    /// If none is its key, the context is another, or it was altered.
    pub fn open(&self, keys: &[Key], context: &str) -> Result<Delta, SealError> {
        self.0.parse::<Sealed>()?.open(keys, &binding(context))
    }
}

fn binding(context: &str) -> [&str; 2] {
    [context, "delta"]
}
