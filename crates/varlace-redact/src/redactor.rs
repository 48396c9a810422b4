use std::fmt;
use std::io::Write;
use std::sync::Arc;

use crate::patterns::Patterns;
use crate::sieve::Sieve;
use crate::{Stream, Writer, forms};

/// What to mask. Build it once: clones share it, also between threads.
#[derive(Clone)]
pub struct Redactor(pub(crate) Arc<Shared>);

pub(crate) struct Shared {
    pub(crate) patterns: Patterns,
    pub(crate) sieves: Vec<Sieve>,
}

/// The secrets need more automaton states than 31 bits can number.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[error("there are too many secrets to search for")]
#[non_exhaustive]
pub struct TooLarge;

impl Redactor {
    /// Masks these secrets, and their [`forms`]. An empty one masks nothing.
    pub fn new(secrets: impl IntoIterator<Item = impl AsRef<str>>) -> Result<Self, TooLarge> {
        // The leading bytes settle most comparisons without a visit to the heap.
        let keyed = |text: Vec<u8>| {
            (u64::from_be_bytes(std::array::from_fn(|at| text.get(at).copied().unwrap_or(0))), text)
        };
        let mut texts: Vec<(u64, Vec<u8>)> =
            secrets.into_iter().flat_map(|secret| forms(secret.as_ref())).map(keyed).collect();
        texts.sort_unstable();
        texts.dedup();
        let texts: Vec<Vec<u8>> = texts.into_iter().map(|(_, text)| text).collect();
        Ok(Self(Arc::new(Shared { sieves: Sieve::all(&texts), patterns: Patterns::new(texts)? })))
    }

    /// Masks a whole text.
    pub fn redact(&self, text: &[u8]) -> Vec<u8> {
        let (mut stream, mut output) = (self.stream(), Vec::with_capacity(text.len()));
        stream.push(text, &mut output);
        stream.finish(&mut output);
        output
    }

    /// Starts a log that is given chunk by chunk.
    pub fn stream(&self) -> Stream {
        Stream::new(self.clone())
    }

    /// Starts a log that goes to `inner`.
    pub fn writer<W: Write>(&self, inner: W) -> Writer<W> {
        Writer::new(self.stream(), inner)
    }
}

impl fmt::Debug for Redactor {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Redactor").finish_non_exhaustive()
    }
}
