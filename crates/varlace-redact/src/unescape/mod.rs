//! Undoes what printers do to a text, chunk by chunk, so that one pattern finds a secret under any of them.
//!
//! It need not know which printer wrote the log, or get the text back exactly: a secret goes through
//! the same steps, and only has to come out the same.

mod escape;
mod filler;
mod folds;
mod origins;

use std::borrow::Cow;
use std::sync::Arc;

use memchr::memchr3_iter;

use self::escape::Meaning;
pub(crate) use self::escape::{BACKSPACE, WRAP};
use self::filler::Filler;
pub(crate) use self::folds::Folds;
use self::origins::Origins;

/// Past this much filler in a row it is kept, so that no match waits for ever.
const MOST_FILLER: usize = 80;

/// A whole text, as a log that holds it reads with its escapes undone.
pub(crate) fn unescaped(text: &[u8]) -> Vec<u8> {
    let mut unescaper = Unescaper::new(None);
    // No escape goes on with this byte, so none is left open.
    let ended = [text, b"\0"].concat();
    let mut text = unescaper.read(&ended).into_owned();
    text.pop();
    text
}

pub(crate) struct Unescaper {
    filler: Filler,
    /// How many bytes in a row were filler.
    dropped: usize,
    /// The start of an escape, at the end of the last chunk.
    pub(crate) open_escape: Vec<u8>,
    /// How much of the log it has read, less that; and how much text it has made of it.
    log_length: u64,
    pub(crate) text_length: u64,
    pub(crate) origins: Origins,
}

impl Unescaper {
    pub(crate) fn new(folds: Option<Arc<Folds>>) -> Self {
        Self {
            filler: Filler::new(folds),
            dropped: 0,
            open_escape: Vec::new(),
            log_length: 0,
            text_length: 0,
            origins: Origins::default(),
        }
    }

    /// The text of the next chunk. It is borrowed if it is the chunk itself.
    /// It sees a [`WRAP`] only if one chunk has all of it.
    pub(crate) fn read<'a>(&mut self, chunk: &'a [u8]) -> Cow<'a, [u8]> {
        if self.open_escape.is_empty() {
            return self.unescape(chunk);
        }
        let mut joined = std::mem::take(&mut self.open_escape);
        joined.extend(chunk);
        Cow::Owned(self.unescape(&joined).into_owned())
    }

    /// Whether the text ends with a line break that it took for a space.
    pub(crate) fn ends_in_fold(&self) -> bool {
        self.filler.ends_in_fold()
    }

    fn unescape<'a>(&mut self, log: &'a [u8]) -> Cow<'a, [u8]> {
        let part = |from: usize, to: usize| log.get(from..to).unwrap_or_default();
        let mut marks = marks(log).into_iter();
        // `text` has what the log became, up to `copied`. From there to `at`, nothing has changed.
        let (mut text, mut copied, mut at) = (Vec::new(), 0, 0);
        while at < log.len() {
            if !(self.filler.drops_indentation && log.get(at) == Some(&b' ')) {
                let mark = marks.find(|&mark| mark >= at).unwrap_or(log.len());
                self.filler.pass(part(at, mark));
                self.dropped = if mark > at { 0 } else { self.dropped };
                at = mark;
            }
            let Some((meaning, length)) = escape::first(part(at, log.len())) else { break };
            if let Some(meant) = self.translate(meaning, part(at, at + length)) {
                text.reserve(log.len() - copied);
                text.extend_from_slice(part(copied, at));
                let start = self.text_length + text.len() as u64;
                text.extend(meant.into_iter().flatten());
                let written = self.log_length + at as u64..self.log_length + (at + length) as u64;
                self.origins.add(written, start..self.text_length + text.len() as u64);
                copied = at + length;
            }
            at += length;
        }
        let text = if copied == 0 && at == log.len() {
            Cow::Borrowed(log)
        } else {
            text.extend_from_slice(part(copied, at));
            self.open_escape = part(at, log.len()).to_vec();
            Cow::Owned(text)
        };
        self.log_length += at as u64;
        self.text_length += text.len() as u64;
        text
    }

    /// The bytes that stand for `written`, unless it stands for itself.
    #[inline]
    fn translate(&mut self, meaning: Meaning, written: &[u8]) -> Option<[Option<u8>; 4]> {
        let mut meant = [None; 4];
        let [first, ..] = &mut meant;
        match meaning {
            Meaning::Byte(byte) => *first = self.filler.keep(byte),
            Meaning::Character(c) => {
                for (kept, byte) in meant.iter_mut().zip(c.encode_utf8(&mut [0; 4]).bytes()) {
                    *kept = self.filler.keep(byte);
                }
            }
            Meaning::Continuation => self.filler.join(),
            Meaning::Nothing => {}
        }
        let [first, ..] = meant;
        self.dropped = if first.is_none() { self.dropped + written.len() } else { 0 };
        let is_itself = matches!(written, &[byte] if first == Some(byte));
        if is_itself || self.dropped > MOST_FILLER {
            self.dropped = 0;
            return None;
        }
        Some(meant)
    }
}

/// The positions of the bytes that may be filler or start an escape, in order.
fn marks(log: &[u8]) -> Vec<usize> {
    let mut marks = Vec::new();
    for at in memchr3_iter(b'\n', b'\r', BACKSPACE, log) {
        let ends_a_wrap = log.get(..=at).is_some_and(|seen| seen.ends_with(WRAP));
        marks.push(if ends_a_wrap { at - 1 } else { at });
    }
    marks.extend(memchr3_iter(b'\\', b'%', b'&', log));
    marks.extend(memchr3_iter(b'\'', b'$', 0x1B, log));
    marks.sort();
    marks
}
