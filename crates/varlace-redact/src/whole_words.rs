//! Finds the short secrets, which count only as whole words.

use aho_corasick::{AhoCorasick, Input, MatchKind};

use crate::found::Found;
use crate::patterns::{Pattern, starting_with};
use crate::{SHORTEST_ANYWHERE, TooLarge};

pub(crate) struct WholeWords {
    /// Sorted.
    all: Vec<Pattern>,
    /// Finds where any of them starts.
    automaton: AhoCorasick,
}

impl WholeWords {
    pub(crate) fn new(all: Vec<Pattern>) -> Result<Self, TooLarge> {
        let automaton = AhoCorasick::builder()
            .match_kind(MatchKind::LeftmostFirst)
            .build(all.iter().map(|word| &word.text))
            .map_err(|_| TooLarge)?;
        Ok(Self { all, automaton })
    }

    /// Finds the words that `chunk` settles. It comes after `recent`, at `position` of the stream.
    pub(crate) fn find(&self, recent: &[u8], chunk: &[u8], position: u64, found: &mut Found) {
        if self.all.is_empty() {
            return;
        }
        let text = [recent, chunk].concat();
        let offset = position - recent.len() as u64;
        let mut from = recent.len().saturating_sub(SHORTEST_ANYWHERE - 1);
        while let Some(candidate) = self.automaton.find(Input::new(&text).range(from..)) {
            let start = candidate.start();
            from = start + 1;
            if !starts_a_word(&text, start) {
                continue;
            }
            for end in from.max(recent.len())..start + SHORTEST_ANYWHERE {
                if text.get(end).is_some_and(|&next| !is_in_word(next))
                    && let Some(word) = text.get(start..end).and_then(|text| self.get(text))
                {
                    found.add(offset + start as u64..offset + end as u64, word.secret);
                }
            }
        }
    }

    /// The words that the end of `recent` may yet be, each with how many of its bytes are there.
    pub(crate) fn begun<'a>(
        &'a self,
        recent: &'a [u8],
    ) -> impl Iterator<Item = (usize, &'a Pattern)> {
        let first = recent.len().saturating_sub(SHORTEST_ANYWHERE - 1);
        let starts = (first..recent.len()).filter(|&start| starts_a_word(recent, start));
        starts.flat_map(|start| {
            let seen = recent.get(start..).unwrap_or_default();
            starting_with(&self.all, seen).map(|word| (seen.len(), word))
        })
    }

    fn get<'a>(&'a self, text: &'a [u8]) -> Option<&'a Pattern> {
        starting_with(&self.all, text).next().filter(|word| word.text == text)
    }
}

fn starts_a_word(text: &[u8], start: usize) -> bool {
    let before = start.checked_sub(1).and_then(|before| text.get(before));
    !before.is_some_and(|&byte| is_in_word(byte))
}

/// Bytes beyond ASCII part words: they may be curly quotes, or a script that has no spaces.
fn is_in_word(byte: u8) -> bool {
    byte.is_ascii_alphanumeric() || byte == b'_'
}
