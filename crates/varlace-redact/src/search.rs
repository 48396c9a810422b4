//! Finds the secrets that count anywhere, chunk by chunk.

use aho_corasick::automaton::StateID;

use crate::found::Found;
use crate::patterns::{Pattern, Patterns};
use crate::redactor::Shared;

/// How many bytes the automaton reads before the sieves are asked again.
const BLOCK: usize = 16;

/// A pattern that is matched as far as its head, or further.
#[derive(Clone)]
struct Followed {
    pattern: usize,
    head: usize,
    matched: usize,
}

#[derive(Clone)]
pub(crate) struct Search {
    state: StateID,
    followed: Vec<Followed>,
}

impl Search {
    pub(crate) fn new(patterns: &Patterns) -> Self {
        Self { state: patterns.start, followed: Vec::new() }
    }

    /// How many of the last bytes could still begin a pattern.
    #[inline]
    pub(crate) fn undecided(&self, patterns: &Patterns) -> usize {
        let lengths = self.followed.iter().map(|followed| followed.matched);
        lengths.fold(patterns.begun_at(self.state).length, usize::max)
    }

    /// That count, and a pattern that those bytes begin.
    pub(crate) fn longest_begun<'a>(&self, patterns: &'a Patterns) -> Option<(usize, &'a Pattern)> {
        let in_head = patterns.begun_at(self.state);
        let followed = self.followed.iter().map(|followed| (followed.matched, followed.pattern));
        let (length, pattern) = followed.fold((in_head.length, in_head.pattern), Ord::max);
        Some((length, patterns.all.get(pattern)?))
    }

    /// Reads `chunk`, which stands at `position` of the stream.
    pub(crate) fn read(&mut self, shared: &Shared, chunk: &[u8], position: u64, found: &mut Found) {
        let (patterns, sieves) = (&shared.patterns, &shared.sieves);
        // For each sieve, the next positions at which a pattern may start.
        let mut starts = [0..0, 0..0];
        let mut at = 0;
        while at < chunk.len() {
            // A match that began in an earlier chunk is beyond the sieves.
            if let Some(from) = at.checked_sub(self.undecided(patterns)) {
                let next = sieves.iter().zip(&mut starts).map(|(sieve, starts)| {
                    if starts.end <= from {
                        let start = sieve.next_start(chunk, from);
                        *starts = start..start + sieve.stride;
                    }
                    starts.start
                });
                let next = next.min().unwrap_or(chunk.len());
                if next > at {
                    (at, self.state) = (next, patterns.start);
                    self.followed.clear();
                }
            }
            for &byte in chunk.get(at..).unwrap_or_default().iter().take(BLOCK) {
                at += 1;
                if let Some(pattern) = self.step(patterns, byte) {
                    let end = position + at as u64;
                    found.add(end - pattern.text.len() as u64..end, pattern.secret);
                }
            }
        }
    }

    /// Takes one step with the automaton and each followed pattern. Gives the longest that ends at `byte`.
    #[inline]
    fn step<'a>(&mut self, patterns: &'a Patterns, byte: u8) -> Option<&'a Pattern> {
        self.state = patterns.next(self.state, byte);
        let mut longest: Option<&Pattern> = None;
        let mut ends_here = |pattern: &'a Pattern| {
            if longest.is_none_or(|longest| longest.text.len() < pattern.text.len()) {
                longest = Some(pattern);
            }
        };
        self.followed.retain_mut(|followed| {
            let Some(pattern) = patterns.all.get(followed.pattern) else { return false };
            followed.matched = pattern.advance(followed.matched, byte);
            if followed.matched == pattern.text.len() {
                ends_here(pattern);
            }
            followed.matched > followed.head
        });
        for head in patterns.heads_at(self.state) {
            for index in head.patterns.clone() {
                let Some(pattern) = patterns.all.get(index) else { continue };
                if pattern.text.len() == head.length {
                    ends_here(pattern);
                } else if !self.followed.iter().any(|followed| followed.pattern == index) {
                    let length = head.length;
                    self.followed.push(Followed { pattern: index, head: length, matched: length });
                }
            }
        }
        longest
    }
}
