//! Holds the bytes that a resolver makes, and the work of its filters, to the limits.

use varlace_ast::ErrorKind;

use crate::Limits;

/// The total limit bounds the work of a filter only as far as its output is kept.
const DROPPED_BYTES_PER_RUN: usize = 256 << 10;

/// The limit that some bytes are over.
pub(super) enum Over {
    Stored,
    Expanded,
    Total,
    Work,
}

/// What filters have done that the total limit does not bound.
#[derive(Clone, Copy, Default, PartialEq)]
struct Work {
    slow_runs: usize,
    dropped_bytes: usize,
}

impl Work {
    fn runs(self) -> usize {
        self.slow_runs.saturating_add(self.dropped_bytes / DROPPED_BYTES_PER_RUN)
    }

    fn add(&mut self, more: Self) {
        self.slow_runs = self.slow_runs.saturating_add(more.slow_runs);
        self.dropped_bytes = self.dropped_bytes.saturating_add(more.dropped_bytes);
    }
}

pub(super) struct Meter {
    pub(super) limits: Limits,
    /// The bytes that may still be appended.
    budget: usize,
    /// The bytes of all finished values.
    pub(super) size: usize,
    /// Since the budget was renewed, and in all.
    recent_work: Work,
    all_work: Work,
}

impl Meter {
    #[inline]
    pub(super) fn new(limits: Limits) -> Self {
        Self {
            limits,
            budget: limits.total,
            size: 0,
            recent_work: Work::default(),
            all_work: Work::default(),
        }
    }

    /// Slow filters that really run have one limit for good, or many calls could stall the host.
    #[inline]
    pub(super) fn renew_budget(&mut self, is_rehearsal: bool) {
        self.budget = self.limits.total;
        if is_rehearsal {
            self.recent_work.slow_runs = 0;
        }
    }

    #[inline]
    pub(super) fn forget_dropped_bytes(&mut self) {
        self.recent_work.dropped_bytes = 0;
    }

    #[inline]
    pub(super) fn has_dropped_bytes(&self) -> bool {
        self.recent_work.dropped_bytes > 0
    }

    pub(super) fn run_slowly(&mut self) -> Result<(), Over> {
        self.work(Work { slow_runs: 1, dropped_bytes: 0 })
    }

    pub(super) fn drop_bytes(&mut self, dropped_bytes: usize) -> Result<(), Over> {
        self.work(Work { slow_runs: 0, dropped_bytes })
    }

    fn work(&mut self, more: Work) -> Result<(), Over> {
        self.recent_work.add(more);
        self.all_work.add(more);
        if self.recent_work.runs() > self.limits.slow_runs { Err(Over::Work) } else { Ok(()) }
    }

    #[inline]
    pub(super) fn has_worked(&self) -> bool {
        self.all_work != Work::default()
    }

    /// The limits on a whole release that all it has counted is over.
    pub(super) fn exceeded(&self) -> impl Iterator<Item = ErrorKind> {
        let total = (self.size > self.limits.total).then_some(Over::Total);
        let work = (self.all_work.runs() > self.limits.slow_runs).then_some(Over::Work);
        total.into_iter().chain(work).map(|over| self.error(over))
    }

    /// Lets `more` bytes join a value of `length`, if the limits allow.
    #[inline(always)]
    pub(super) fn spend(&mut self, length: usize, more: usize) -> Result<(), Over> {
        if length + more > self.limits.expanded {
            return Err(Over::Expanded);
        }
        self.budget = self.budget.checked_sub(more).ok_or(Over::Total)?;
        Ok(())
    }

    /// Counts a value that has no expression, if the limits allow.
    #[inline(always)]
    pub(super) fn plain(&mut self, length: usize) -> Result<(), Over> {
        if length > self.limits.stored {
            return Err(Over::Stored);
        }
        self.spend(0, length).map(|()| self.finished(length))
    }

    #[inline(always)]
    pub(super) fn finished(&mut self, length: usize) {
        self.size = self.size.saturating_add(length);
    }

    pub(super) fn error(&self, over: Over) -> ErrorKind {
        match over {
            Over::Stored => ErrorKind::ValueTooLarge { limit: self.limits.stored },
            Over::Expanded => ErrorKind::ExpandedTooLarge { limit: self.limits.expanded },
            Over::Total => ErrorKind::TotalTooLarge { limit: self.limits.total },
            Over::Work => ErrorKind::TooMuchWork { limit: self.limits.slow_runs },
        }
    }
}
