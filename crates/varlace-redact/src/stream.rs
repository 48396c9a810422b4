use std::collections::VecDeque;
use std::fmt;

use crate::Redactor;
use crate::search::Search;

const MASK: &[u8] = b"***";

/// One log on its way through a [`Redactor`]. It does no I/O, so it suits async hosts.
///
/// Dropping it discards the bytes that it holds back, since they may be the start of a secret.
#[must_use = "a stream holds bytes back until `finish`"]
pub struct Stream {
    search: Search,
    /// The bytes from `settled` on that earlier chunks brought.
    held: VecDeque<u8>,
    /// How much of the input is in the output, as itself or as a mask.
    settled: u64,
    ends_in_mask: bool,
}

impl Stream {
    pub(crate) fn new(redactor: Redactor) -> Self {
        Self {
            search: Search::new(redactor),
            held: VecDeque::new(),
            settled: 0,
            ends_in_mask: false,
        }
    }

    /// Reads the next chunk, and appends to `output` all that cannot be part of a later secret.
    pub fn push(&mut self, chunk: &[u8], output: &mut Vec<u8>) {
        self.search.read(chunk);
        self.settle(chunk, self.search.position - self.search.undecided() as u64, output);
    }

    /// Ends the log, and appends what was held back. Call it only if the log is whole: one that
    /// was cut off may end in half a secret.
    pub fn finish(mut self, output: &mut Vec<u8>) {
        self.settle(&[], self.search.position, output);
    }

    /// Writes out what lies before `decided`, where the next secret can start at the earliest.
    fn settle(&mut self, mut chunk: &[u8], decided: u64, output: &mut Vec<u8>) {
        while let Some(secret) = self.search.found.pop_front_if(|secret| secret.start <= decided) {
            self.advance(&mut chunk, secret.start, Some(output));
            if !self.ends_in_mask {
                output.extend(MASK);
            }
            self.advance(&mut chunk, secret.end, None);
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
