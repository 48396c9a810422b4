//! The resolver's part of a dialect.

use std::collections::BTreeMap;

use varlace_ast::{DEFAULT_VALUE_LIMIT, OnFault};

use crate::Filter;

/// What a release may cost. Sizes are bytes of UTF-8.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Limits {
    /// The largest stored value.
    pub stored: usize,
    /// The largest expanded value, and the largest output of a filter.
    pub expanded: usize,
    /// All the expanded values that one release reaches, each variable counted once.
    pub total: usize,
    /// The most references in a chain. Any number is safe: the resolver does not recurse.
    pub depth: usize,
    /// How often one release may run [slow](Filter::slow) filters. Filters that shorten text count
    /// as one run for each 256 KiB that they drop, and [checks](crate::Source::work_of_check) likewise.
    pub slow_runs: usize,
}

impl Default for Limits {
    fn default() -> Self {
        Self {
            stored: DEFAULT_VALUE_LIMIT,
            expanded: DEFAULT_VALUE_LIMIT,
            total: 1 << 20,
            depth: 64,
            slow_runs: 16,
        }
    }
}

/// How a dialect resolves. Start from a preset and change fields.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Policy {
    /// The limits.
    pub limits: Limits,
    /// The filters, by name. `default` is part of the language, and is not among them.
    pub filters: BTreeMap<String, Filter>,
    /// A malformed expression. If it does not fail, it stays as text.
    pub malformed: OnFault,
    /// A call or an input that no write evaluated. If it does not fail, it stays as text.
    pub unevaluated: OnFault,
    /// A reference to a missing service or key. If it does not fail, it is empty.
    pub missing: OnFault,
    /// Whether a required variable without a value counts as an empty secret, and not as a fault.
    /// That is for checking ahead of a release.
    pub assumes_required: bool,
    /// Whether every stored value is secret, marked or not.
    pub all_secret: bool,
}

impl Policy {
    /// Every fault blocks a release. The filters are `urlencode`, `base64` and `json`.
    pub fn standard() -> Self {
        let filters = [
            ("urlencode", Filter::urlencode()),
            ("base64", Filter::base64()),
            ("json", Filter::json()),
        ];
        Self {
            limits: Limits::default(),
            filters: filters.into_iter().map(|(name, filter)| (name.to_owned(), filter)).collect(),
            malformed: OnFault::Fail,
            unevaluated: OnFault::Fail,
            missing: OnFault::Fail,
            assumes_required: false,
            all_secret: false,
        }
    }

    /// Chains of 5. A missing target blocks a release, and what is no reference is text.
    pub fn nebula() -> Self {
        Self {
            limits: Limits { depth: 5, ..Limits::default() },
            malformed: OnFault::Ignore,
            missing: OnFault::Fail,
            ..Self::railway()
        }
    }

    /// Chains of 63. A missing target is empty, and every stored value is secret.
    pub fn shed() -> Self {
        Self {
            limits: Limits { depth: 63, ..Limits::default() },
            malformed: OnFault::Ignore,
            all_secret: true,
            ..Self::railway()
        }
    }

    /// A missing target is empty, and what is no reference is text, each with a warning.
    pub fn railway() -> Self {
        Self {
            filters: BTreeMap::new(),
            malformed: OnFault::Warn,
            unevaluated: OnFault::Warn,
            missing: OnFault::Warn,
            ..Self::standard()
        }
    }
}
