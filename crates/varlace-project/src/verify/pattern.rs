//! A declaration's regular expression, and a bound on what it costs.
//!
//! A match takes up to the size of the pattern's program times the length of the value.

use regex_lite::{Regex, RegexBuilder};

const LONGEST_TEXT: usize = 1_024;
const PROGRAM_SIZES: [usize; 8] =
    [1 << 10, 2 << 10, 4 << 10, 8 << 10, 16 << 10, 32 << 10, 64 << 10, 128 << 10];
const LARGEST_TO_DIAGNOSE: usize = 1 << 20;
const HIGHEST_COST: usize = 128 << 20;
/// Up to this, a match costs about as much as reading the pattern does.
const FREE_COST: usize = 1 << 20;
const COST_OF_A_FILTERED_BYTE: usize = 64;

pub(super) struct Pattern {
    regex: Regex,
    /// At least the bytes of its program.
    size: usize,
}

impl Pattern {
    /// Fails with the reason.
    pub(super) fn new(text: &str) -> Result<Self, String> {
        if text.len() > LONGEST_TEXT {
            return Err(format!("it is over {LONGEST_TEXT} bytes"));
        }
        let whole = format!(r"\A(?:{text})\z");
        // The library tells a program's size only by refusing one that is larger.
        for size in PROGRAM_SIZES {
            if let Ok(regex) = build(&whole, size) {
                // Alone too, or `a)|(b` would get out of the group.
                build(text, size)?;
                return Ok(Self { regex, size });
            }
        }
        build(&whole, LARGEST_TO_DIAGNOSE)?;
        Err("it has too many repeats; write `+` or `*` for the largest".to_owned())
    }

    pub(super) fn longest_value(&self) -> usize {
        HIGHEST_COST / self.size
    }

    /// Whether all of `value` matches.
    pub(super) fn matches(&self, value: &str) -> bool {
        self.regex.is_match(value)
    }

    /// The most that this costs, in the bytes that a filter would read in that time.
    pub(super) fn work(&self, value: &str) -> usize {
        let cost = self.size.saturating_mul(value.len());
        if cost <= FREE_COST || cost > HIGHEST_COST { 0 } else { cost / COST_OF_A_FILTERED_BYTE }
    }
}

fn build(text: &str, size: usize) -> Result<Regex, String> {
    RegexBuilder::new(text).size_limit(size).build().map_err(|error| error.to_string())
}
