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
    /// Whose form it is, by the position in the redactor's list.
    pub(crate) secret: usize,
    /// For each prefix, its longest proper suffix that is a prefix too. Made when first needed.
    borders: OnceLock<Box<[usize]>>,
}

impl Pattern {
    pub(crate) fn new(text: Vec<u8>, secret: usize) -> Self {
        Self { text, secret, borders: OnceLock::new() }
    }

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

/// Those of the sorted patterns that start with `prefix`.
pub(crate) fn starting_with<'a>(
    sorted: &'a [Pattern],
    prefix: &'a [u8],
) -> impl Iterator<Item = &'a Pattern> {
    let first = sorted.partition_point(|pattern| pattern.text.as_slice() < prefix);
    sorted.iter().skip(first).take_while(move |pattern| pattern.text.starts_with(prefix))
}

/// Splits sorted, distinct texts into runs that share a head.
fn heads(texts: &[Pattern]) -> Vec<Head> {
    let usual = (BYTES_OF_USUAL_HEADS / texts.len().max(1)).clamp(1, LONGEST_USUAL_HEAD);
    let (mut heads, mut runs) = (Vec::new(), vec![(0, texts, 0)]);
    while let Some((mut first, run, length)) = runs.pop() {
        if run.len() <= MOST_PER_HEAD && length >= usual {
            heads.push(Head { length, patterns: first..first + run.len(), shorter: None });
            continue;
        }
        for part in run.chunk_by(|a, b| a.text.get(length) == b.text.get(length)) {
            match part {
                [whole] if whole.text.len() == length => {
                    heads.push(Head { length, patterns: first..first + 1, shorter: None })
                }
                _ => runs.push((first, part, length + 1)),
            }
            first += part.len();
        }
    }
    heads
}

/// What a state of the automaton has matched.
#[derive(Clone, Copy, Default)]
pub(crate) struct Begun {
    pub(crate) length: usize,
    /// One of the patterns that start so.
    pub(crate) pattern: usize,
}

pub(crate) struct Patterns {
    pub(crate) all: Vec<Pattern>,
    heads: Vec<Head>,
    automaton: NFA,
    pub(crate) start: StateID,
    /// For each state.
    begun: Vec<Begun>,
}

impl Patterns {
    /// `all` are sorted, distinct and not empty.
    pub(crate) fn new(all: Vec<Pattern>) -> Result<Self, TooLarge> {
        let mut heads = heads(&all);
        let text = |head: &Head| {
            let first = all.get(head.patterns.start);
            first.and_then(|pattern| pattern.text.get(..head.length)).unwrap_or_default()
        };
        let automaton = NFA::builder()
            .prefilter(false)
            .dense_depth(2)
            .build(heads.iter().map(text))
            .map_err(|_| TooLarge)?;
        let start = automaton.start_state(Anchored::No).map_err(|_| TooLarge)?;
        let mut begun = Vec::new();
        for head in &mut heads {
            let mut state = start;
            for (length, &byte) in (1..).zip(text(head)) {
                state = automaton.next_state(Anchored::No, state, byte);
                begun.resize(begun.len().max(state.as_usize() + 1), Begun::default());
                if let Some(entry) = begun.get_mut(state.as_usize()) {
                    *entry = Begun { length, pattern: head.patterns.start };
                }
            }
            head.shorter =
                (automaton.match_len(state) > 1).then(|| automaton.match_pattern(state, 1));
        }
        Ok(Self { all, heads, automaton, start, begun })
    }

    #[inline]
    pub(crate) fn next(&self, state: StateID, byte: u8) -> StateID {
        self.automaton.next_state(Anchored::No, state, byte)
    }

    #[inline]
    pub(crate) fn begun_at(&self, state: StateID) -> Begun {
        self.begun.get(state.as_usize()).copied().unwrap_or_default()
    }

    /// The heads that end at `state`, the longest first.
    #[inline]
    pub(crate) fn heads_at(&self, state: StateID) -> impl Iterator<Item = &Head> {
        let head = |id: PatternID| self.heads.get(id.as_usize());
        let first = self.automaton.is_match(state).then(|| self.automaton.match_pattern(state, 0));
        std::iter::successors(first.and_then(head), move |longer| head(longer.shorter?))
    }
}
