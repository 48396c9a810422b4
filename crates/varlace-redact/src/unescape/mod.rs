//! Undoes what printers do to a text, chunk by chunk, so that one pattern finds a secret under any of them.
//!
//! It need not know which printer wrote the log, or get the text back exactly: a secret goes through
//! the same steps, and only has to come out the same.

mod escape;
mod filler;
mod origins;

use std::borrow::Cow;

use memchr::{memchr2_iter, memchr3_iter};

use self::escape::Meaning;
use self::filler::Filler;
use self::origins::Origins;

/// Past this much filler in a row it is kept, so that no match waits for ever.
const MOST_FILLER: usize = 80;

/// A whole text, as a log that holds it reads with its escapes undone.
pub(crate) fn unescaped(text: &[u8]) -> Vec<u8> {
    let mut unescaper = Unescaper::new(true);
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
    pub(crate) fn new(joins_lines: bool) -> Self {
        Self {
            filler: Filler::new(joins_lines),
            dropped: 0,
            open_escape: Vec::new(),
            log_length: 0,
            text_length: 0,
            origins: Origins::default(),
        }
    }

    /// The text of the next chunk. It is borrowed if it is the chunk itself.
    pub(crate) fn read<'a>(&mut self, chunk: &'a [u8]) -> Cow<'a, [u8]> {
        if self.open_escape.is_empty() {
            return self.unescape(chunk);
        }
        let mut joined = std::mem::take(&mut self.open_escape);
        joined.extend(chunk);
        Cow::Owned(self.unescape(&joined).into_owned())
    }

    fn unescape<'a>(&mut self, log: &'a [u8]) -> Cow<'a, [u8]> {
        let part = |from: usize, to: usize| log.get(from..to).unwrap_or_default();
        let mut marks = marks(log).into_iter().peekable();
        // `text` has what the log became, up to `copied`. From there to `at`, nothing has changed.
        let (mut text, mut copied, mut at) = (Vec::new(), 0, 0);
        let mut meant = Vec::new();
        while at < log.len() {
            if !(self.filler.drops_indentation && log.get(at) == Some(&b' ')) {
                while marks.next_if(|&mark| mark < at).is_some() {}
                let mark = marks.peek().copied().unwrap_or(log.len());
                self.pass(part(at, mark));
                at = mark;
            }
            let Some((meaning, length)) = escape::first(part(at, log.len())) else { break };
            let written = part(at, at + length);
            self.translate(written, meaning, &mut meant);
            if meant != written {
                text.extend_from_slice(part(copied, at));
                text.extend_from_slice(&meant);
                copied = at + length;
            }
            at += length;
        }
        if copied == 0 && at == log.len() {
            return Cow::Borrowed(log);
        }
        text.extend_from_slice(part(copied, at));
        self.open_escape = part(at, log.len()).to_vec();
        Cow::Owned(text)
    }

    fn pass(&mut self, plain: &[u8]) {
        if !plain.is_empty() {
            self.filler.pass(plain);
            self.dropped = 0;
            self.log_length += plain.len() as u64;
            self.text_length += plain.len() as u64;
        }
    }

    /// Puts in `meant` the text that stands for `written`.
    fn translate(&mut self, written: &[u8], meaning: Meaning, meant: &mut Vec<u8>) {
        meant.clear();
        match meaning {
            Meaning::Byte(byte) => meant.extend(self.filler.keep(byte)),
            Meaning::Character(c) => {
                for byte in c.encode_utf8(&mut [0; 4]).bytes() {
                    meant.extend(self.filler.keep(byte));
                }
            }
            Meaning::Continuation => self.filler.join(),
            Meaning::Nothing => {}
        }
        self.dropped = if meant.is_empty() { self.dropped + written.len() } else { 0 };
        if self.dropped > MOST_FILLER {
            meant.extend_from_slice(written);
            self.dropped = 0;
        }
        let log = self.log_length..self.log_length + written.len() as u64;
        let text = self.text_length..self.text_length + meant.len() as u64;
        (self.log_length, self.text_length) = (log.end, text.end);
        if meant != written {
            self.origins.add(log, text);
        }
    }
}

/// The positions of the bytes that may be filler or start an escape, in order.
fn marks(log: &[u8]) -> Vec<usize> {
    let mut marks: Vec<usize> = memchr2_iter(b'\n', b'\r', log).collect();
    marks.extend(memchr3_iter(b'\\', b'%', b'&', log));
    marks.extend(memchr3_iter(b'\'', b'$', 0x1B, log));
    marks.sort();
    marks
}
