//! Tells whether two releases are the same, without their values.
//!
//! Hosts store fingerprints, so the bytes that are hashed must never change.

use std::fmt;

use hmac::{Hmac, KeyInit, Mac};
use sha2::Sha256;

use super::Release;
use crate::dialect::to_hex;

const SHORTEST_KEY: usize = 16;

/// The secret of a host's that [fingerprints](Release::fingerprint) are made with. `Debug` prints none of it.
#[derive(Clone)]
pub struct FingerprintKey(Hmac<Sha256>);

/// With a short key, whoever sees a fingerprint could try guesses of the secrets.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[error("a fingerprint's key is at least 16 random bytes")]
#[non_exhaustive]
pub struct ShortKey;

impl FingerprintKey {
    /// The key of these random bytes.
    ///
    /// # Errors
    ///
    /// If they are fewer than 16.
    pub fn new(bytes: &[u8]) -> Result<Self, ShortKey> {
        let keyed = Hmac::new_from_slice(bytes).ok().filter(|_| bytes.len() >= SHORTEST_KEY);
        keyed.map(Self).ok_or(ShortKey)
    }
}

impl fmt::Debug for FingerprintKey {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("FingerprintKey")
    }
}

impl Release<'_> {
    /// 64 hex digits that change when any of its keys or values does. Without `key`, they say nothing of those.
    ///
    /// ```
    /// # use varlace_project::{Change, Engine, Environment, FingerprintKey};
    /// # let engine = Engine::default();
    /// # let shop: Environment = serde_json::from_str(include_str!(concat!(env!("CARGO_MANIFEST_DIR"), "/examples/shop.json")))?;
    /// # let random_bytes = [7; 32];
    /// let key = FingerprintKey::new(&random_bytes)?;
    /// let deployed = engine.resolve(&shop, "web")?.fingerprint(&key);
    /// let plan = engine.apply(&shop, [Change::set("db", "PASSWORD", "tulip")])?;
    /// assert_ne!(engine.resolve(plan.environment(), "web")?.fingerprint(&key), deployed);
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn fingerprint(&self, key: &FingerprintKey) -> String {
        let mut hash = key.0.clone();
        hash.update(b"varlace release 1");
        for text in self.iter().flat_map(|(key, value)| [key, value.expose()]) {
            hash.update(format!("\n{}:", text.len()).as_bytes());
            hash.update(text.as_bytes());
        }
        to_hex(&hash.finalize().into_bytes())
    }
}
