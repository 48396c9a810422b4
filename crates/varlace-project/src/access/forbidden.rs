use varlace_ast::Excerpt;

use super::Resource;
use crate::{Address, ChangeError, Problem};

/// What access does not allow. It is the same whether what was named exists or not.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum Forbidden {
    /// A change to what the caller may not write.
    #[error("you may not write {0}")]
    Write(String),

    /// A question about what they may not read, or a rename of it.
    #[error("you may not read {0}")]
    Read(String),

    /// A reference to what they may not read.
    #[error("reference {nth} names something that you may not read")]
    Reference {
        /// Which of the value's references it is, from 1.
        nth: usize,
    },

    /// `host()` of a service of which they may read nothing.
    #[error("host() names a service that you may not read")]
    Host,

    /// An outside address that they may not use.
    #[error("you may not use this outside address")]
    Address,

    /// A change to a service's injected values.
    #[error("only the platform may give, change or drop a service's injected values")]
    Injected,

    /// A removal that uncovers a file's value which they may not read, or could not have written.
    #[error("this would uncover a value of the service's file, which has what you may not read")]
    UncoversFile,

    /// A removal that uncovers a shared variable which they may not read.
    #[error("this would uncover the shared variable, which you may not read")]
    UncoversShared,

    /// An app that would gain a shared variable which they may not read.
    #[error("{service} would inherit shared variables that you may not read")]
    Inherits {
        /// The app.
        service: Excerpt,
    },
}

impl Forbidden {
    pub(crate) fn help(&self) -> Option<&'static str> {
        match self {
            Self::UncoversFile | Self::UncoversShared => Some("set another value instead"),
            Self::Inherits { .. } => Some("turn its `inherit` off"),
            _ => None,
        }
    }

    pub(crate) fn problem(self) -> Problem {
        Problem::new(ChangeError::Forbidden(self))
    }

    /// The problem of [`Write`](Self::Write) or [`Read`](Self::Read), placed at `resource`.
    pub(crate) fn of(kind: fn(String) -> Self, resource: Resource<'_>) -> Problem {
        match resource {
            Resource::Environment => kind("the environment's own settings".to_owned()).problem(),
            Resource::Service(name) => {
                let what = format!("all of the service {}", Excerpt::from(name));
                kind(what).problem().in_service(name)
            }
            Resource::Variable(_, key) | Resource::Shared(key) => {
                let address = Address::new(resource.service(), key);
                kind("this variable".to_owned()).problem().in_variable(&address)
            }
        }
    }
}
