//! Drops what printers put between the bytes of a text: backslashes, a repeated quote, a line's wrapping.

/// The columns at which encoders wrap base64.
const BASE64_WIDTHS: [usize; 4] = [60, 64, 72, 76];
const LONGER_THAN_ANY_WIDTH: usize = 77;

#[derive(Clone, Default)]
pub(super) struct Filler {
    /// Whether a line break counts as a space, since YAML folds long text at its spaces.
    joins_lines: bool,
    last: u8,
    /// How many characters of base64 the line ends with.
    run: usize,
    /// Without a capital, such a run is likelier to be a hash, whose line should not wait for the next.
    run_has_capital: bool,
    pub(super) drops_indentation: bool,
}

impl Filler {
    pub(super) fn new(joins_lines: bool) -> Self {
        Self { joins_lines, ..Self::default() }
    }

    /// What stands for the next byte, unless it is filler.
    pub(super) fn keep(&mut self, byte: u8) -> Option<u8> {
        let is_wrap = byte == b'\n' && self.run_has_capital && BASE64_WIDTHS.contains(&self.run);
        match byte {
            b'\\' => {
                // YAML marks so a space that is no indentation.
                self.drops_indentation = false;
                return None;
            }
            b'\r' => return None,
            b'\'' | b'$' if byte == self.last => return None,
            b' ' if self.drops_indentation => return None,
            b'\n' if is_wrap => {
                self.join();
                return None;
            }
            b'\n' if self.joins_lines => {
                self.pass(b" ");
                self.join();
                return Some(b' ');
            }
            _ => self.pass(&[byte]),
        }
        Some(byte)
    }

    /// Goes on with the next line as if it were part of this one.
    pub(super) fn join(&mut self) {
        (self.run, self.run_has_capital) = (0, false);
        self.drops_indentation = true;
    }

    /// Takes note of text that has no filler.
    #[inline]
    pub(super) fn pass(&mut self, text: &[u8]) {
        let Some(&last) = text.last() else { return };
        self.last = last;
        self.drops_indentation = false;
        let is_base64 = |byte: &&u8| byte.is_ascii_alphanumeric() || b"+/-_".contains(byte);
        let ending = text.iter().rev().take(LONGER_THAN_ANY_WIDTH).take_while(is_base64);
        let length = ending.clone().count();
        if length < text.len() {
            (self.run, self.run_has_capital) = (0, false);
        }
        self.run = (self.run + length).min(LONGER_THAN_ANY_WIDTH);
        self.run_has_capital |= ending.clone().any(u8::is_ascii_uppercase);
    }
}
