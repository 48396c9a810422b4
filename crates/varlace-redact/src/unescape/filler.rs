//! Drops what printers put between the bytes of a text: backslashes, a repeated quote, a line's wrapping.

use std::sync::Arc;

use super::Folds;

/// The columns at which encoders wrap base64.
const BASE64_WIDTHS: [usize; 4] = [60, 64, 72, 76];
const LONGER_THAN_ANY_WIDTH: usize = 77;

pub(super) struct Filler {
    /// `None` for a secret itself, in which every line break counts as a space.
    folds: Option<Arc<Folds>>,
    /// The last two bytes that it kept.
    last: [u8; 2],
    /// How many characters of base64 the line ends with.
    run: usize,
    /// Without a capital, such a run is likelier to be a hash, whose line should not wait for the next.
    run_has_capital: bool,
    pub(super) drops_indentation: bool,
}

impl Filler {
    pub(super) fn new(folds: Option<Arc<Folds>>) -> Self {
        Self { folds, last: [0; 2], run: 0, run_has_capital: false, drops_indentation: false }
    }

    /// What stands for the next byte, unless it is filler.
    #[inline]
    pub(super) fn keep(&mut self, byte: u8) -> Option<u8> {
        let [_, previous] = self.last;
        match byte {
            b'\\' => {
                // YAML marks so a space that is no indentation.
                self.drops_indentation = false;
                None
            }
            b'\r' => None,
            b'\'' | b'$' if byte == previous => None,
            b' ' if self.drops_indentation => None,
            b'\n' if self.run_has_capital && BASE64_WIDTHS.contains(&self.run) => {
                self.join();
                None
            }
            b'\n' if self.folds.as_ref().is_none_or(|folds| folds.has(self.last)) => {
                self.pass(b" ");
                self.join();
                Some(b' ')
            }
            _ => {
                self.pass(&[byte]);
                Some(byte)
            }
        }
    }

    pub(super) fn ends_in_fold(&self) -> bool {
        self.drops_indentation && matches!(self.last, [_, b' '])
    }

    /// Goes on with the next line as if it were part of this one.
    pub(super) fn join(&mut self) {
        (self.run, self.run_has_capital) = (0, false);
        self.drops_indentation = true;
    }

    /// Takes note of text that has no filler.
    #[inline(always)]
    pub(super) fn pass(&mut self, text: &[u8]) {
        self.last = match (self.last, text) {
            (_, []) => return,
            ([_, first], &[second]) | (_, &[.., first, second]) => [first, second],
        };
        self.drops_indentation = false;
        let (mut run, mut has_capital) = (0, false);
        for byte in text.iter().rev().take(LONGER_THAN_ANY_WIDTH) {
            if !byte.is_ascii_alphanumeric() && !matches!(byte, b'+' | b'/' | b'-' | b'_') {
                (self.run, self.run_has_capital) = (run, has_capital);
                return;
            }
            run += 1;
            has_capital |= byte.is_ascii_uppercase();
        }
        self.run = (self.run + run).min(LONGER_THAN_ANY_WIDTH);
        self.run_has_capital |= has_capital;
    }
}
