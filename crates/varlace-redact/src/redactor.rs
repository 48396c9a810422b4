use std::fmt;
use std::io::Write;
use std::sync::Arc;

use crate::patterns::{Pattern, Patterns};
use crate::sieve::Sieve;
use crate::unescape::Folds;
use crate::whole_words::WholeWords;
use crate::{SHORTEST_ANYWHERE, Stream, Writer, forms};

/// What to mask. Build it once: clones share it, also between threads.
#[derive(Clone)]
pub struct Redactor(pub(crate) Arc<Shared>);

pub(crate) struct Shared {
    pub(crate) patterns: Patterns,
    pub(crate) sieves: Vec<Sieve>,
    pub(crate) words: WholeWords,
    pub(crate) folds: Arc<Folds>,
    pub(crate) space_starts_a_secret: bool,
}

/// The secrets need more automaton states than 31 bits can number.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[error("there are too many secrets to search for")]
#[non_exhaustive]
pub struct TooLarge;

impl Redactor {
    /// Masks these secrets, and their [`forms`]. An empty one masks nothing.
    pub fn new(secrets: impl IntoIterator<Item = impl AsRef<str>>) -> Result<Self, TooLarge> {
        let mut texts: Vec<(u64, Vec<u8>, usize)> = Vec::new();
        for (number, secret) in secrets.into_iter().enumerate() {
            for text in forms(secret.as_ref()) {
                // The leading bytes settle most comparisons without a visit to the heap.
                let leading = std::array::from_fn(|at| text.get(at).copied().unwrap_or(0));
                texts.push((u64::from_be_bytes(leading), text, number));
            }
        }
        texts.sort_unstable();
        texts.dedup_by(|later, earlier| later.1 == earlier.1);
        let folds = Arc::new(Folds::of(texts.iter().map(|(_, text, _)| text.as_slice())));
        let space_starts_a_secret = texts.iter().any(|(_, text, _)| text.starts_with(b" "));
        let patterns = texts.into_iter().map(|(_, text, number)| Pattern::new(text, number));
        let (short, long): (Vec<_>, Vec<_>) =
            patterns.partition(|pattern| pattern.text.len() < SHORTEST_ANYWHERE);
        Ok(Self(Arc::new(Shared {
            sieves: Sieve::all(&long),
            patterns: Patterns::new(long)?,
            words: WholeWords::new(short)?,
            folds,
            space_starts_a_secret,
        })))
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
