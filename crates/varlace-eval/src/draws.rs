use std::fmt;
use std::ops::RangeInclusive;

use rand::seq::IndexedRandom;
use rand::{Rng, RngExt, SeedableRng};
use rand_chacha::ChaCha20Rng;

/// The alphabet of a secret that names none.
pub const ALPHANUMERIC: &str = "0123456789ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz";

/// The source of every random result: ChaCha20.
pub struct Draws(ChaCha20Rng);

/// The operating system could not seed the draws.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("the operating system gave no random bytes: {0}")]
pub struct NoRandomness(getrandom::Error);

impl Draws {
    /// Draws seeded by the operating system.
    pub fn from_os() -> Result<Self, NoRandomness> {
        let mut seed = [0; 32];
        getrandom::fill(&mut seed).map_err(NoRandomness)?;
        Ok(Self(ChaCha20Rng::from_seed(seed)))
    }

    /// The same draws on every run. For tests alone: whoever knows the seed knows the secrets.
    pub fn from_seed(seed: u64) -> Self {
        Self(ChaCha20Rng::seed_from_u64(seed))
    }

    /// `length` characters, each uniform over `alphabet`.
    pub fn text(&mut self, length: usize, alphabet: &str) -> String {
        let alphabet: Vec<char> = alphabet.chars().collect();
        (0..length).filter_map(|_| alphabet.choose(&mut self.0)).collect()
    }

    /// A number uniform over `range`, or `None` if the range is empty.
    pub fn number(&mut self, range: RangeInclusive<i64>) -> Option<i64> {
        (!range.is_empty()).then(|| self.0.random_range(range))
    }

    /// The salt of one filter.
    pub fn salt(&mut self) -> String {
        const LENGTH: usize = 22;
        self.text(LENGTH, ALPHANUMERIC)
    }

    /// Uniform bytes.
    pub fn bytes<const N: usize>(&mut self) -> [u8; N] {
        let mut bytes = [0; N];
        self.0.fill_bytes(&mut bytes);
        bytes
    }
}

impl fmt::Debug for Draws {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Draws").finish_non_exhaustive()
    }
}
