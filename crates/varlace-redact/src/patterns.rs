//! The texts to find, and an automaton of their heads.
//!
//! An automaton takes some 40 bytes for each byte of its patterns, and a megabyte of secrets has ten
//! or more of forms. So it gets only each pattern's head, which is long enough that few others share
//! it. Once a head is found, each of its patterns is followed alone, by Knuth, Morris and Pratt's method.

use std::ops::Range;
use std::sync::OnceLock;

use aho_corasick::automaton::{Automaton, StateID};
use aho_corasick::nfa::noncontiguous::NFA;
use aho_corasick::{Anchored, PatternID};

use crate::TooLarge;

const MOST_PER_HEAD: usize = 16;
// Longer heads mean fewer false starts, as long as the automaton stays small.
const LONGEST_USUAL_HEAD: usize = 32;
const BYTES_OF_USUAL_HEADS: usize = 1 << 18;

pub(crate) struct Head {
    pub(crate) length: usize,
    /// The patterns that start with it.
    pub(crate) patterns: Range<usize>,
    /// The longest head that is a suffix of this one.
    shorter: Option<PatternID>,
}

pub(crate) struct Pattern {
    pub(crate) text: Vec<u8>,
    /// For each prefix, its longest proper suffix that is a prefix too. Made when first needed.
    borders: OnceLock<Box<[usize]>>,
}

impl Pattern {
    /// How much of the pattern is matched after `byte`, if `matched` bytes were before it.
    pub(crate) fn advance(&self, matched: usize, byte: u8) -> usize {
        if self.text.get(matched) == Some(&byte) {
            return matched + 1;
        }
        let borders = self.borders.get_or_init(|| {
            let mut borders = vec![0, 0];
            for &byte in self.text.iter().skip(1) {
                borders.push(step(
                    &self.text,
                    &borders,
                    borders.last().copied().unwrap_or(0),
                    byte,
                ));
            }
            borders.into()
        });
        step(&self.text, borders, matched, byte)
    }
}

fn step(text: &[u8], borders: &[usize], mut matched: usize, byte: u8) -> usize {
    while text.get(matched) != Some(&byte) {
        match borders.get(matched) {
            Some(&border) if matched > 0 => matched = border,
            _ => return 0,
        }
    }
    matched + 1
}

/// Splits sorted, distinct texts into runs that share a head.
fn heads(texts: &[Vec<u8>]) -> Vec<Head> {
    let usual = (BYTES_OF_USUAL_HEADS / texts.len().max(1)).clamp(1, LONGEST_USUAL_HEAD);
    let (mut heads, mut runs) = (Vec::new(), vec![(0, texts, 0)]);
    while let Some((mut first, run, length)) = runs.pop() {
        if run.len() <= MOST_PER_HEAD && length >= usual {
            heads.push(Head { length, patterns: first..first + run.len(), shorter: None });
            continue;
        }
        for part in run.chunk_by(|a, b| a.get(length) == b.get(length)) {
            match part {
                [whole] if whole.len() == length => {
                    heads.push(Head { length, patterns: first..first + 1, shorter: None })
                }
                _ => runs.push((first, part, length + 1)),
            }
            first += part.len();
        }
    }
    heads
}

pub(crate) struct Patterns {
    all: Vec<Pattern>,
    heads: Vec<Head>,
    automaton: NFA,
    pub(crate) start: StateID,
    /// For each state, how many bytes of a head it has matched.
    depths: Vec<usize>,
}

impl Patterns {
    /// `texts` are sorted, distinct and not empty.
    pub(crate) fn new(texts: Vec<Vec<u8>>) -> Result<Self, TooLarge> {
        let mut heads = heads(&texts);
        let text = |head: &Head| {
            texts.get(head.patterns.start).and_then(|it| it.get(..head.length)).unwrap_or_default()
        };
        let automaton = NFA::builder()
            .prefilter(false)
            .dense_depth(2)
            .build(heads.iter().map(text))
            .map_err(|_| TooLarge)?;
        let start = automaton.start_state(Anchored::No).map_err(|_| TooLarge)?;
        let mut depths = Vec::new();
        for head in &mut heads {
            let mut state = start;
            for (before, &byte) in text(head).iter().enumerate() {
                state = automaton.next_state(Anchored::No, state, byte);
                depths.resize(depths.len().max(state.as_usize() + 1), 0);
                depths.get_mut(state.as_usize()).into_iter().for_each(|depth| *depth = before + 1);
            }
            head.shorter =
                (automaton.match_len(state) > 1).then(|| automaton.match_pattern(state, 1));
        }
        let all =
            texts.into_iter().map(|text| Pattern { text, borders: OnceLock::new() }).collect();
        Ok(Self { all, heads, automaton, start, depths })
    }

    #[inline]
    pub(crate) fn next(&self, state: StateID, byte: u8) -> StateID {
        self.automaton.next_state(Anchored::No, state, byte)
    }

    #[inline]
    pub(crate) fn depth(&self, state: StateID) -> usize {
        self.depths.get(state.as_usize()).copied().unwrap_or(0)
    }

    #[inline]
    pub(crate) fn get(&self, index: usize) -> Option<&Pattern> {
        self.all.get(index)
    }

    /// The heads that end at `state`, the longest first.
    #[inline]
    pub(crate) fn heads_at(&self, state: StateID) -> impl Iterator<Item = &Head> {
        let head = |id: PatternID| self.heads.get(id.as_usize());
        let first = self.automaton.is_match(state).then(|| self.automaton.match_pattern(state, 0));
        std::iter::successors(first.and_then(head), move |longer| head(longer.shorter?))
    }
}
