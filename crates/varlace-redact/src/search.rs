//! Finds where the secrets are in a stream, chunk by chunk.

use std::collections::VecDeque;
use std::ops::Range;

use aho_corasick::automaton::StateID;

use crate::Redactor;
use crate::patterns::Patterns;

/// How many bytes the automaton reads before the sieves are asked again.
const BLOCK: usize = 16;

/// A pattern that is matched as far as its head, or further.
struct Followed {
    pattern: usize,
    head: usize,
    matched: usize,
}

pub(crate) struct Search {
    redactor: Redactor,
    state: StateID,
    followed: Vec<Followed>,
    /// How many bytes it has been given.
    pub(crate) position: u64,
    /// The secret stretches that were found, in order, with a gap between any two.
    pub(crate) found: VecDeque<Range<u64>>,
}

impl Search {
    pub(crate) fn new(redactor: Redactor) -> Self {
        let state = redactor.0.patterns.start;
        Self { redactor, state, followed: Vec::new(), position: 0, found: VecDeque::new() }
    }

    /// How many of the last bytes could still begin a secret.
    pub(crate) fn undecided(&self) -> usize {
        self.followed
            .iter()
            .map(|it| it.matched)
            .fold(self.redactor.0.patterns.depth(self.state), usize::max)
    }

    pub(crate) fn read(&mut self, chunk: &[u8]) {
        let (patterns, sieves) = (&self.redactor.0.patterns, &self.redactor.0.sieves);
        // For each sieve, the next positions at which a pattern may start.
        let mut starts = [0..0, 0..0];
        let mut at = 0;
        while at < chunk.len() {
            // A match that began in an earlier chunk is beyond the sieves.
            if let Some(from) = at.checked_sub(self.undecided()) {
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
                self.state = patterns.next(self.state, byte);
                let longest = longest_match(patterns, self.state, &mut self.followed, byte);
                if longest > 0 {
                    let end = self.position + at as u64;
                    mark(&mut self.found, end - longest as u64..end);
                }
            }
        }
        self.position += chunk.len() as u64;
    }
}

/// Takes one step with each followed pattern. Gives the length of the longest that ends at `byte`.
#[inline]
fn longest_match(
    patterns: &Patterns,
    state: StateID,
    followed: &mut Vec<Followed>,
    byte: u8,
) -> usize {
    let mut longest = 0;
    followed.retain_mut(|it| {
        let Some(pattern) = patterns.get(it.pattern) else { return false };
        it.matched = pattern.advance(it.matched, byte);
        if it.matched == pattern.text.len() {
            longest = longest.max(it.matched);
        }
        it.matched > it.head
    });
    for head in patterns.heads_at(state) {
        for pattern in head.patterns.clone() {
            if patterns.get(pattern).is_some_and(|it| it.text.len() == head.length) {
                longest = longest.max(head.length);
            } else if !followed.iter().any(|it| it.pattern == pattern) {
                followed.push(Followed { pattern, head: head.length, matched: head.length });
            }
        }
    }
    longest
}

#[inline]
fn mark(found: &mut VecDeque<Range<u64>>, mut stretch: Range<u64>) {
    while let Some(last) = found.pop_back_if(|last| last.end >= stretch.start) {
        stretch.start = stretch.start.min(last.start);
    }
    found.push_back(stretch);
}
