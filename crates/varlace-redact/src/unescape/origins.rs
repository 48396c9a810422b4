//! Where the bytes of the unescaped text stood in the log.

use std::collections::VecDeque;
use std::ops::Range;

/// A stretch of the log, and the stretch of the unescaped text that it became, which may be empty.
#[derive(Clone, Default)]
struct Edit {
    log: Range<u64>,
    text: Range<u64>,
}

/// The edits in order. Between two of them, the text is the log byte for byte.
#[derive(Default)]
pub(crate) struct Origins(VecDeque<Edit>);

impl Origins {
    pub(super) fn add(&mut self, log: Range<u64>, text: Range<u64>) {
        self.0.push_back(Edit { log, text });
    }

    /// Where in the text the last edit ends, if there was one.
    pub(crate) fn last_edit(&self) -> Option<u64> {
        self.0.back().map(|edit| edit.text.end)
    }

    /// Where the text's byte at `position` starts in the log.
    pub(crate) fn start(&self, position: u64) -> u64 {
        let edit = self.last_to_start_by(position);
        match position.checked_sub(edit.text.end) {
            Some(after) => edit.log.end + after,
            None => edit.log.start,
        }
    }

    /// The stretch of the log that became this stretch of the text, which is not empty.
    pub(crate) fn stretch(&self, text: Range<u64>) -> Range<u64> {
        let edit = self.last_to_start_by(text.end.saturating_sub(1));
        self.start(text.start)..edit.log.end + text.end.saturating_sub(edit.text.end)
    }

    /// Keeps only what is needed for the text from `position` on.
    pub(crate) fn forget_before(&mut self, position: u64) {
        while self.0.get(1).is_some_and(|second| second.text.start <= position) {
            self.0.pop_front();
        }
    }

    fn last_to_start_by(&self, position: u64) -> Edit {
        let count = self.0.partition_point(|edit| edit.text.start <= position);
        count.checked_sub(1).and_then(|last| self.0.get(last)).cloned().unwrap_or_default()
    }
}
