use varlace_ast::{Choices, ErrorKind, Excerpt, Name};
use varlace_eval::NoRandomness;

use crate::{Forbidden, InvalidAddress};

/// What a [`Problem`](crate::Problem) is.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum Cause {
    /// A fault in a value or in the reference graph.
    #[error(transparent)]
    Language(#[from] ErrorKind),
    /// A fault in a change.
    #[error(transparent)]
    Change(#[from] ChangeError),
    /// A problem that was read back from JSON, which has its code and none of these details.
    #[error("{0}")]
    Reported(&'static str),
}

impl Cause {
    /// The stable code, such as `unknown_key`.
    pub fn code(&self) -> &'static str {
        match self {
            Self::Language(kind) => kind.code(),
            Self::Change(error) => error.code(),
            Self::Reported(code) => code,
        }
    }

    /// The fix, if one is known. `Display` is the fault alone.
    pub fn help(&self) -> Option<String> {
        match self {
            Self::Language(kind) => kind.help(),
            Self::Change(error) => error.help(),
            Self::Reported(_) => None,
        }
    }
}

/// Why a change cannot be made, or is unwise.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum ChangeError {
    /// A key that the dialect does not allow.
    #[error("`{key}` is not a valid key")]
    InvalidKey {
        /// The key, less anything after a `=`.
        key: Excerpt,
        /// What a key looks like.
        rule: String,
    },

    /// A name that a new service cannot have.
    #[error("`{name}` cannot be a service's name")]
    InvalidService {
        /// The name.
        name: Excerpt,
        /// What a name looks like.
        rule: &'static str,
    },

    /// A kind that is neither `app`, `group` nor a database kind.
    #[error("there is no kind of service named {kind}")]
    UnknownKind {
        /// The kind that was asked for.
        kind: Excerpt,
        /// The kinds that there are.
        choices: Choices,
    },

    /// A NUL byte in a domain, a branch or a host pattern.
    #[error("a domain, a branch or a host name cannot hold a NUL byte")]
    NulInSetting,

    /// A NUL byte in the name of the project or the environment.
    #[error("the name of a project or an environment cannot hold a NUL byte")]
    NulInName,

    /// A new name that a service already has.
    #[error("a service named {service} exists already")]
    ServiceExists {
        /// The name.
        service: Excerpt,
    },

    /// A service that only another, unapplied change set creates.
    #[error("{service} is staged in another change set")]
    StagedService {
        /// The service.
        service: Excerpt,
    },

    /// A change to a variable that the service sees and does not hold in that place.
    #[error("the variable is not stored here: it comes from {origin}")]
    StoredElsewhere {
        /// Where it comes from.
        origin: &'static str,
        /// How to change it there.
        fix: Option<&'static str>,
    },

    /// A change to a shared variable that does not exist.
    #[error("there is no such variable")]
    UnknownSharedKey {
        /// The key.
        key: Excerpt,
        /// The shared keys that there are.
        choices: Choices,
    },

    /// The place `file`, with no service.
    #[error("only a service has a file")]
    FileWithoutService,

    /// A setting other than `host`, with no service.
    #[error("only `host` can be set for the whole environment")]
    SettingWithoutService,

    /// A new key that a service which sees the variable already sees.
    #[error("{owner} has a variable {key} already")]
    KeyExists {
        /// The service, or the shared tier.
        owner: String,
        /// The new key.
        key: String,
    },

    /// A reference in a shared value that a rename cannot rewrite for every app.
    #[error(
        "${{{{ {key} }}}} cannot follow the rename, as it must mean the right variable for every app that inherits it"
    )]
    SharedReference {
        /// The old key.
        key: String,
    },

    /// A reference in a service's file to what was renamed.
    #[error("the service's file names {target}, which is renamed")]
    FileNamesOld {
        /// The old name.
        target: Name,
        /// Whether the service was renamed, and not the key.
        is_service: bool,
    },

    /// A sealed value, in an environment where something is renamed or removed. A removal only warns.
    #[error("the value is sealed, and may reference what is renamed or removed")]
    MayReference,

    /// `rotate` of a value without a draw.
    #[error("the value holds no draw to make again")]
    NothingToRotate,

    /// `rotate` of an outside value.
    #[error("the value is kept outside")]
    RotatedOutside,

    /// A `from` that is no address.
    #[error(transparent)]
    InvalidAddress(InvalidAddress),

    /// An outside value in a template, which would have a stranger choose what the host fetches.
    #[error("a template cannot hold an outside value")]
    AddressInTemplate,

    /// A template's input with neither an answer nor a default.
    #[error("the template needs an answer for its input {key}{}", in_brackets(.description))]
    MissingInput {
        /// The input.
        key: Excerpt,
        /// What it is for.
        description: Option<Excerpt>,
    },

    /// An answer that is not what its input is declared to be.
    #[error("the answer to the input {key}{} is not {expected}", in_brackets(.description))]
    WrongAnswer {
        /// The input.
        key: Excerpt,
        /// What it is for.
        description: Option<Excerpt>,
        /// What it must be, such as "an integer".
        expected: String,
    },

    /// A declaration that is past a limit, or that no value could meet.
    #[error("the declaration is not valid: {reason}")]
    InvalidDeclaration {
        /// What is wrong with it.
        reason: String,
    },

    /// `require` of a variable that is declared optional.
    #[error("the variable is declared optional")]
    RequiredOptional,

    /// A service that a template names and does not have.
    #[error("the template has no service {service}, and may name only its own")]
    OutsideTemplate {
        /// The service.
        service: Excerpt,
        /// The template's services.
        choices: Choices,
    },

    /// A template's service with values of the platform's.
    #[error("a template cannot give its services injected values")]
    InjectedInTemplate,

    /// A group with values of the platform's.
    #[error("a group is never deployed, and has no injected values")]
    InjectedInGroup,

    /// What the caller may not do.
    #[error(transparent)]
    Forbidden(Forbidden),

    /// In place of a problem that changes cause in what the caller may not read.
    #[error("the changes would disturb something that you may not read")]
    DisturbsHidden,

    /// In place of a problem that is already there.
    #[error("there is a fault in something that you may not read")]
    FaultInHidden,

    /// A staged change set that would now do something else.
    #[error("the review is out of date: {what}")]
    StaleReview {
        /// What has changed, in words.
        what: String,
    },

    /// A warning: a change that a database which has started will not see.
    #[error("the database reads this only when its data directory is first made")]
    FirstStartOnly,

    /// A warning: a rollback has marked a value that was plain.
    #[error("this was plain, and comes back as a secret, since it replaces one or holds one")]
    KeptSecret,

    /// A warning: a reference that puts reserved characters into a URL's user or password.
    #[error("{target} puts reserved characters into a URL's user or password")]
    RawInUrl {
        /// The reference.
        target: Name,
        /// The filter that encodes them, if the dialect has one.
        filter: Option<&'static str>,
    },

    /// A change that only a later release of the engine can make.
    #[error("this release of the engine does not know that change")]
    UnknownChange,

    /// Nothing can be drawn.
    #[error(transparent)]
    NoRandomness(#[from] NoRandomness),
}

/// A description, to follow the name of its variable.
pub(super) fn in_brackets(description: &Option<Excerpt>) -> String {
    description.as_ref().map(|text| format!(" ({text})")).unwrap_or_default()
}

impl ChangeError {
    /// The stable code, such as `service_exists`.
    pub fn code(&self) -> &'static str {
        match self {
            Self::InvalidKey { .. } => "invalid_key",
            Self::InvalidService { .. } | Self::UnknownKind { .. } => "invalid_service",
            Self::NulInSetting | Self::NulInName => "invalid_value",
            Self::ServiceExists { .. } => "service_exists",
            Self::StagedService { .. } => "staged_service",
            Self::StoredElsewhere { .. } | Self::UnknownSharedKey { .. } => "unknown_key",
            Self::FileWithoutService
            | Self::SettingWithoutService
            | Self::SharedReference { .. }
            | Self::UnknownChange
            | Self::InjectedInTemplate
            | Self::InjectedInGroup
            | Self::AddressInTemplate
            | Self::RotatedOutside
            | Self::RequiredOptional
            | Self::NothingToRotate => "not_allowed_here",
            Self::InvalidAddress(_) => "invalid_address",
            Self::Forbidden(_) => "forbidden",
            Self::DisturbsHidden | Self::FaultInHidden => "hidden",
            Self::StaleReview { .. } => "stale_review",
            Self::KeyExists { .. } => "key_exists",
            Self::MayReference => "sealed",
            Self::FileNamesOld { is_service: false, .. } => "unknown_key",
            Self::FileNamesOld { .. } | Self::OutsideTemplate { .. } => "unknown_service",
            Self::MissingInput { .. } => "missing_input",
            Self::WrongAnswer { .. } => "wrong_shape",
            Self::InvalidDeclaration { .. } => "invalid_declaration",
            Self::FirstStartOnly => "first_start_only",
            Self::KeptSecret => "kept_secret",
            Self::RawInUrl { .. } => "raw_in_url",
            Self::NoRandomness(_) => "no_randomness",
        }
    }
}
