//! One pass over a text for all the secrets, long and short.

use crate::found::Found;
use crate::patterns::starting_with;
use crate::search::Search;
use crate::{Redactor, SHORTEST_ANYWHERE};

/// How many of the last bytes it keeps. A secret that is longer may show the most at a pause.
pub(crate) const RECENT: usize = 3 * SHORTEST_ANYWHERE;

#[derive(Clone)]
pub(crate) struct Scan {
    redactor: Redactor,
    search: Search,
    recent: Vec<u8>,
    /// How many bytes it has been given.
    pub(crate) position: u64,
}

impl Scan {
    pub(crate) fn new(redactor: Redactor) -> Self {
        let search = Search::new(&redactor.0.patterns);
        Self { redactor, search, recent: Vec::new(), position: 0 }
    }

    pub(crate) fn read(&mut self, chunk: &[u8], found: &mut Found) {
        self.search.read(&self.redactor.0, chunk, self.position, found);
        self.redactor.0.words.find(&self.recent, chunk, self.position, found);
        self.position += chunk.len() as u64;
        self.recent.extend(chunk.get(chunk.len().saturating_sub(RECENT)..).unwrap_or_default());
        self.recent.drain(..self.recent.len().saturating_sub(RECENT));
    }

    /// How many of the last bytes could still be the start of a secret.
    pub(crate) fn undecided(&self) -> usize {
        let word = self.redactor.0.words.begun(&self.recent).next();
        self.search.undecided(&self.redactor.0.patterns).max(word.map_or(0, |(seen, _)| seen))
    }

    /// How many of those are to wait even through a pause.
    pub(crate) fn unsafe_to_show(&self) -> usize {
        let shared = &self.redactor.0;
        let mut begun: Vec<_> = shared.words.begun(&self.recent).collect();
        for start in 0..self.recent.len() {
            let seen = self.recent.get(start..).unwrap_or_default();
            begun.extend(starting_with(&shared.patterns.all, seen).map(|text| (seen.len(), text)));
        }
        let mut most = self.undecided().saturating_sub(SHORTEST_ANYWHERE - 1);
        for (seen, pattern) in begun {
            let under_a_third = (pattern.text.len() - 1) / 3;
            most = most.max(seen.saturating_sub(under_a_third));
        }
        most
    }

    /// Finds what counts as a secret if the text ends here: a short one, or enough of a long one.
    pub(crate) fn find_at_end(&self, found: &mut Found) {
        let shared = &self.redactor.0;
        let words =
            shared.words.begun(&self.recent).filter(|(seen, word)| *seen == word.text.len());
        let cut_off = self.search.longest_begun(&shared.patterns);
        for (seen, pattern) in words.chain(cut_off.filter(|(seen, _)| *seen >= SHORTEST_ANYWHERE)) {
            found.add(self.position - seen as u64..self.position, pattern.secret);
        }
    }
}
