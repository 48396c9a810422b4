use std::collections::BTreeMap;

/// How often a property has met each of its cases.
#[derive(Debug, Default)]
pub(crate) struct Tally {
    pub(super) steps: usize,
    counts: BTreeMap<String, usize>,
}

impl Tally {
    pub(crate) fn count(&mut self, case: impl Into<String>) {
        *self.counts.entry(case.into()).or_default() += 1;
    }

    pub(crate) fn count_if(&mut self, case: &str, is_met: bool) {
        if is_met {
            self.count(case);
        }
    }

    /// Fails unless each case was met that many times in 1,000 steps.
    #[track_caller]
    pub(crate) fn assert_floors(&self, floors: &[(&str, usize)]) {
        println!("{self:?}");
        for &(case, floor) in floors {
            let count = self.counts.get(case).unwrap_or(&0);
            assert!(count * 1_000 >= floor * self.steps && *count > 0, "too few of `{case}`");
        }
    }
}
