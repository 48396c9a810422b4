use std::collections::BTreeSet;
use std::ops::Range;

/// What a search has found.
#[derive(Default)]
pub(crate) struct Found {
    /// Stretches of the searched text that nobody has taken yet, in no order. They may overlap.
    pub(crate) stretches: Vec<Range<u64>>,
    /// Every secret found so far, by its position in the redactor's list.
    pub(crate) secrets: BTreeSet<usize>,
}

impl Found {
    #[inline]
    pub(crate) fn add(&mut self, stretch: Range<u64>, secret: usize) {
        self.secrets.insert(secret);
        // A secret that repeats itself matches at every byte.
        match self.stretches.last_mut() {
            Some(last) if last.start < stretch.end && stretch.start < last.end => {
                *last = last.start.min(stretch.start)..last.end.max(stretch.end);
            }
            _ => self.stretches.push(stretch),
        }
    }
}
