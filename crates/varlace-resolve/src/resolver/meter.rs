//! Holds the bytes that a resolver makes to the limits.

use varlace_ast::ErrorKind;

use crate::Limits;

/// The limit that some bytes are over.
pub(super) enum Over {
    Stored,
    Expanded,
    Total,
}

pub(super) struct Meter {
    pub(super) limits: Limits,
    /// The bytes that may still be appended.
    budget: usize,
    /// The bytes of all finished values.
    pub(super) size: usize,
}

impl Meter {
    #[inline]
    pub(super) fn new(limits: Limits) -> Self {
        Self { limits, budget: limits.total, size: 0 }
    }

    #[inline]
    pub(super) fn renew_budget(&mut self) {
        self.budget = self.limits.total;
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
        }
    }
}
