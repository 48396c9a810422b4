use std::cmp::Reverse;
use std::collections::{BinaryHeap, VecDeque};
use std::fmt;

use crate::Redactor;
use crate::finder::Finder;

const MASK: &[u8] = b"***";
/// A larger chunk is taken in pieces, so that what is noted about it stays small.
const LARGEST_PIECE: usize = 16 << 10;

/// One log on its way through a [`Redactor`]. It does no I/O, so it suits async hosts.
///
/// Dropping it discards the bytes that it holds back, since they may be the start of a secret.
#[must_use = "a stream holds bytes back until `finish`"]
pub struct Stream {
    finder: Finder,
    /// The start and the end of each secret that is not in the output yet, the earliest on top.
    to_mask: BinaryHeap<Reverse<(u64, u64)>>,
    /// The bytes from `settled` on that earlier chunks brought.
    held: VecDeque<u8>,
    /// How much of the input is in the output, as itself or as a mask.
    settled: u64,
    ends_in_mask: bool,
}

impl Stream {
    pub(crate) fn new(redactor: Redactor) -> Self {
        Self {
            finder: Finder::new(redactor),
            to_mask: BinaryHeap::new(),
            held: VecDeque::new(),
            settled: 0,
            ends_in_mask: false,
        }
    }

    /// Reads the next chunk, and appends to `output` all that cannot be part of a later secret.
    pub fn push(&mut self, chunk: &[u8], output: &mut Vec<u8>) {
        for piece in chunk.chunks(LARGEST_PIECE) {
            self.finder.read(piece);
            self.settle(piece, self.finder.decided(), output);
        }
    }

    /// Appends what a person should not have to wait for, such as the end of a prompt. Call it when
    /// a log on a terminal has gone quiet.
    ///
    /// If a secret does go on after the pause, its start has shown: at most 7 bytes, and under a third.
    pub fn pause(&mut self, output: &mut Vec<u8>) {
        self.finder.stop_waiting();
        self.settle(&[], self.finder.safe_to_show(), output);
    }

    /// Appends all that was held back, as [`finish`](Self::finish) does, and yet lets the log go on.
    /// The rest of a secret that goes on is still masked.
    pub fn flush(&mut self, output: &mut Vec<u8>) {
        self.finder.find_at_end();
        self.settle(&[], self.finder.position(), output);
    }

    /// Ends the log, and appends what was held back. If that is 8 bytes or more of a secret, it is masked.
    pub fn finish(mut self, output: &mut Vec<u8>) {
        self.flush(output);
    }

    /// The secrets that it has found so far, by their position in the list that [`Redactor::new`] got.
    /// Text that several of them share counts for the first, and one may go unnamed inside another.
    /// With none, the output is the input.
    pub fn found(&self) -> impl Iterator<Item = usize> {
        self.finder.found.secrets.iter().copied()
    }

    /// Writes out what lies before `decided`, and each secret that starts there.
    fn settle(&mut self, mut chunk: &[u8], decided: u64, output: &mut Vec<u8>) {
        let found = self.finder.found.stretches.drain(..);
        self.to_mask.extend(found.map(|secret| Reverse((secret.start, secret.end))));
        while let Some(&Reverse((start, end))) = self.to_mask.peek()
            && start <= decided
        {
            self.to_mask.pop();
            self.advance(&mut chunk, start, Some(output));
            if !self.ends_in_mask && end > self.settled {
                output.extend(MASK);
            }
            self.advance(&mut chunk, end, None);
        }
        self.advance(&mut chunk, decided, Some(output));
        self.held.extend(chunk);
    }

    /// Settles the input up to `end`: copied to `output`, or else masked.
    fn advance(&mut self, chunk: &mut &[u8], end: u64, output: Option<&mut Vec<u8>>) {
        let count = usize::try_from(end.saturating_sub(self.settled)).unwrap_or(usize::MAX);
        if count == 0 {
            return;
        }
        let held = self.held.drain(..count.min(self.held.len()));
        let fresh = chunk.split_off(..count - held.len()).unwrap_or_default();
        (self.settled, self.ends_in_mask) = (end, output.is_none());
        if let Some(output) = output {
            output.extend(held);
            output.extend_from_slice(fresh);
        }
    }
}

impl fmt::Debug for Stream {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Stream").finish_non_exhaustive()
    }
}
