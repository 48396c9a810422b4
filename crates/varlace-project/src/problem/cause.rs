use varlace_ast::{Choices, ErrorKind, Excerpt};
use varlace_eval::NoRandomness;

/// What a [`Problem`](crate::Problem) is.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum Cause {
    /// A fault in a value or in the reference graph.
    #[error(transparent)]
    Language(#[from] ErrorKind),
    /// A fault in a change.
    #[error(transparent)]
    Change(#[from] ChangeError),
}

impl Cause {
    /// The stable code, such as `unknown_key`.
    pub fn code(&self) -> &'static str {
        match self {
            Self::Language(kind) => kind.code(),
            Self::Change(error) => error.code(),
        }
    }
}

/// Why a change cannot be made.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum ChangeError {
    /// A key that the dialect does not allow.
    #[error("`{key}` is not a valid key; a key is {rule}")]
    InvalidKey {
        /// The key, less anything after a `=`.
        key: Excerpt,
        /// What a key looks like.
        rule: String,
    },

    /// A name that a new service cannot have.
    #[error("`{name}` cannot be a service's name; {rule}")]
    InvalidService {
        /// The name.
        name: Excerpt,
        /// What a name looks like.
        rule: &'static str,
    },

    /// A kind that is neither `app`, `group` nor a database kind.
    #[error("there is no kind of service named {kind}{}", .choices.hint(.kind.shown()))]
    UnknownKind {
        /// The kind that was asked for.
        kind: Excerpt,
        /// The kinds that there are.
        choices: Choices,
    },

    /// A NUL byte in a domain, a branch or a host pattern.
    #[error("a domain, a branch or a host name cannot hold a NUL byte; remove it")]
    NulInSetting,

    /// A new name that a service already has.
    #[error("a service named {service} exists already; choose another name")]
    ServiceExists {
        /// The name.
        service: Excerpt,
    },

    /// A service that only another, unapplied change set creates.
    #[error(
        "{service} is staged in another change set; make this change there, or apply that one first"
    )]
    StagedService {
        /// The service.
        service: Excerpt,
    },

    /// A change to a variable that the service sees and does not hold in that place.
    #[error("the variable is not stored here: it comes from {origin}")]
    StoredElsewhere {
        /// Where it comes from, and how to change it there.
        origin: &'static str,
    },

    /// A change to a shared variable that does not exist.
    #[error("there is no such variable{}", .choices.hint(.key.shown()))]
    UnknownSharedKey {
        /// The key.
        key: Excerpt,
        /// The shared keys that there are.
        choices: Choices,
    },

    /// The place `file`, with no service.
    #[error("only a service has a file; name the service, or choose another place")]
    FileWithoutService,

    /// Nothing can be drawn.
    #[error(transparent)]
    NoRandomness(#[from] NoRandomness),
}

impl ChangeError {
    /// The stable code, such as `service_exists`.
    pub fn code(&self) -> &'static str {
        match self {
            Self::InvalidKey { .. } => "invalid_key",
            Self::InvalidService { .. } | Self::UnknownKind { .. } => "invalid_service",
            Self::NulInSetting => "invalid_value",
            Self::ServiceExists { .. } => "service_exists",
            Self::StagedService { .. } => "staged_service",
            Self::StoredElsewhere { .. } | Self::UnknownSharedKey { .. } => "unknown_key",
            Self::FileWithoutService => "not_allowed_here",
            Self::NoRandomness(_) => "no_randomness",
        }
    }
}
