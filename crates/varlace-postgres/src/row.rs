//! The name of a row.

use std::fmt;

use varlace::{Address, Tier};

/// One row of an environment, as an error names it.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
#[non_exhaustive]
pub enum Row {
    /// Its own row, in `varlace_environments`.
    Environment,
    /// A service's settings, in `varlace_services`.
    Service(String),
    /// A variable, in `varlace_variables`.
    Variable(Address),
    /// The step to a revision, in `varlace_deltas`.
    Delta(i64),
    /// The audit entry of a revision, in `varlace_audit`.
    Entry(i64),
    /// A staged change set, in `varlace_reviews`.
    Review(i64),
}

impl fmt::Display for Row {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Environment => f.write_str("its own row"),
            Self::Service(name) => write!(f, "the service {}", name.escape_debug()),
            Self::Variable(address) => {
                let kind =
                    if address.tier() == Tier::File { "file's variable" } else { "variable" };
                write!(f, "the {kind} {}", address.to_string().escape_debug())
            }
            Self::Delta(revision) => write!(f, "the delta of revision {revision}"),
            Self::Entry(revision) => write!(f, "the audit entry of revision {revision}"),
            Self::Review(number) => write!(f, "review {number}"),
        }
    }
}
