use crate::{Chain, Choices, Excerpt, Pending, Target};

/// What went wrong. `Display` is varlace's own wording, which names the problem and the fix.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum ErrorKind {
    /// An opener with no closer.
    #[error(r#"this "${{{{" has no "}}}}""#)]
    Unterminated,

    /// Nothing between the braces.
    #[error("${{{{ }}}} is empty")]
    EmptyExpression,

    /// None of the dialect's forms.
    #[error("${{{{ {text} }}}} is not a valid expression")]
    InvalidExpression {
        /// What stands between the braces.
        text: Excerpt,
    },

    /// More filters than one expression may have.
    #[error("an expression has at most {limit} filters")]
    TooManyFilters {
        /// The most filters allowed.
        limit: usize,
    },

    /// A dot, but not between a service and a key.
    #[error("${{{{ {text} }}}} is not a valid reference")]
    InvalidReference {
        /// What stands between the braces.
        text: Excerpt,
    },

    /// A call of a function that the dialect lacks.
    #[error("there is no function {name}()")]
    UnknownFunction {
        /// The name that was called.
        name: Excerpt,
        /// The functions that there are.
        choices: Choices,
    },

    /// A filter that the dialect lacks.
    #[error("there is no filter {name}")]
    UnknownFilter {
        /// The name that was used.
        name: Excerpt,
        /// The filters that there are.
        choices: Choices,
    },

    /// Arguments of the wrong number or shape.
    #[error("{name}({arguments}) has the wrong arguments")]
    BadArguments {
        /// The function or filter.
        name: String,
        /// What stands between the parentheses.
        arguments: Excerpt,
        /// How to call it.
        usage: String,
    },

    /// A number outside what the function takes.
    #[error("{name}({arguments}) is out of range")]
    OutOfRange {
        /// The function.
        name: String,
        /// What stands between the parentheses.
        arguments: Excerpt,
        /// How to call it.
        usage: String,
    },

    /// Arguments that a function would take for something else than their writer means.
    #[error("{name}({arguments}) {fault}")]
    MisleadingArguments {
        /// The function.
        name: String,
        /// What stands between the parentheses.
        arguments: Excerpt,
        /// What the function makes of them.
        fault: &'static str,
        /// What to write.
        fix: &'static str,
    },

    /// A filter's argument without quotes, which is text though a variable has that key.
    #[error("the argument {word} is text, and not the variable of that key")]
    KeyAsText {
        /// The argument.
        word: Excerpt,
        /// The service that has such a variable, unless only the shared tier does.
        service: Option<String>,
    },

    /// A filter that cannot work on what it was given.
    #[error("{name} fails: {reason}")]
    FilterFailed {
        /// The filter.
        name: String,
        /// Why. It is fixed text, and so holds none of a secret.
        reason: &'static str,
    },

    /// A value that is not what its variable is declared to be.
    #[error("the value{} is not {expected}", .value.shown().map(|_| format!(" \"{value}\"")).unwrap_or_default())]
    WrongShape {
        /// The resolved value.
        value: Excerpt,
        /// What it must be, such as "an integer".
        expected: String,
    },

    /// A call in text that no write evaluates, such as a service's file.
    #[error("{name}() is not evaluated here")]
    UnevaluatedCall {
        /// The function.
        name: Excerpt,
    },

    /// `inputs.KEY` outside a template.
    #[error("inputs.{key} exists only in a template")]
    InputOutsideTemplate {
        /// The input.
        key: Excerpt,
    },

    /// `inputs.KEY` for an input that the template does not declare.
    #[error("the template has no input {key}")]
    UnknownInput {
        /// The input.
        key: Excerpt,
        /// The inputs that there are.
        choices: Choices,
    },

    /// `default` anywhere but straight after a reference.
    #[error("default() stands in for a missing key")]
    MisplacedDefault,

    /// A reference to a service that does not exist.
    #[error("{target} is referenced, but there is no service {}", .target.service())]
    MissingService {
        /// The reference.
        target: Target,
        /// The services that there are.
        choices: Choices,
    },

    /// A reference to a key that its service lacks.
    #[error("{target} is referenced, but there is no such variable")]
    MissingKey {
        /// The reference.
        target: Target,
        /// The keys that the service has.
        choices: Choices,
    },

    /// `host()` of a service that does not exist.
    #[error("host({service}) names no service")]
    UnknownHost {
        /// The argument.
        service: Excerpt,
        /// The services that there are.
        choices: Choices,
    },

    /// A request about a service that does not exist.
    #[error("there is no service {service}")]
    UnknownService {
        /// The service that was asked for.
        service: Excerpt,
        /// The services that there are.
        choices: Choices,
    },

    /// A request about a variable that does not exist.
    #[error("there is no variable {target}")]
    UnknownKey {
        /// The variable that was asked for.
        target: Target,
        /// The keys that the service has.
        choices: Choices,
    },

    /// A required variable with no value yet.
    #[error("the variable is required and has no value yet")]
    Unset,

    /// A value that is there, and cannot be read yet.
    #[error("the value is {0}")]
    Pending(Pending),

    /// References in a loop.
    #[error("references form a cycle: {chain}")]
    Cycle {
        /// The loop, with its first variable again at the end.
        chain: Chain,
    },

    /// A chain of more references than the limit.
    #[error("references nest deeper than {limit}: {chain}")]
    TooDeep {
        /// The most references in a chain.
        limit: usize,
        /// The chain, up to the first variable that is too deep.
        chain: Chain,
    },

    /// A stored value over the limit.
    #[error("the value is over {limit} bytes")]
    ValueTooLarge {
        /// The most bytes allowed.
        limit: usize,
    },

    /// An expanded value over the limit.
    #[error("the value expands to over {limit} bytes")]
    ExpandedTooLarge {
        /// The most bytes allowed.
        limit: usize,
    },

    /// All that one release reaches, over the limit.
    #[error("the values of the release come to over {limit} bytes")]
    TotalTooLarge {
        /// The most bytes allowed.
        limit: usize,
    },

    /// The filters of one release, over the limit of their work.
    #[error("the filters and patterns of the release come to over {limit} slow runs")]
    TooMuchWork {
        /// The most slow runs allowed.
        limit: usize,
    },

    /// A NUL byte.
    #[error("the value holds a NUL byte, which no environment can")]
    NulByte,

    /// Text that would read as an expression, in a dialect that cannot quote it.
    #[error("this text would read as an expression, and the dialect has no way to quote it")]
    UnsafeText,
}

impl ErrorKind {
    /// The stable code, such as `unknown_key`. Several kinds may share one.
    pub fn code(&self) -> &'static str {
        match self {
            Self::Unterminated => "unterminated",
            Self::EmptyExpression => "empty_expression",
            Self::InvalidExpression { .. } | Self::TooManyFilters { .. } => "invalid_expression",
            Self::InvalidReference { .. } => "invalid_reference",
            Self::UnknownFunction { .. } => "unknown_function",
            Self::UnknownFilter { .. } => "unknown_filter",
            Self::BadArguments { .. } => "bad_arguments",
            Self::MisleadingArguments { .. } | Self::KeyAsText { .. } => "misleading_argument",
            Self::FilterFailed { .. } => "filter_failed",
            Self::WrongShape { .. } => "wrong_shape",
            Self::TooMuchWork { .. } => "too_much_work",
            Self::OutOfRange { .. } => "out_of_range",
            Self::UnevaluatedCall { .. }
            | Self::InputOutsideTemplate { .. }
            | Self::MisplacedDefault => "not_allowed_here",
            Self::UnknownInput { .. } => "unknown_input",
            Self::MissingService { .. }
            | Self::UnknownHost { .. }
            | Self::UnknownService { .. } => "unknown_service",
            Self::MissingKey { .. } | Self::UnknownKey { .. } => "unknown_key",
            Self::Unset => "unset",
            Self::Pending(pending) => pending.code(),
            Self::Cycle { .. } => "cycle",
            Self::TooDeep { .. } => "too_deep",
            Self::ValueTooLarge { .. } => "value_too_large",
            Self::ExpandedTooLarge { .. } => "expanded_too_large",
            Self::TotalTooLarge { .. } => "total_too_large",
            Self::NulByte => "invalid_value",
            Self::UnsafeText => "unsafe_text",
        }
    }

    /// Whether it is a limit on a release as a whole, and so the fault of no one variable.
    pub fn is_of_whole_release(&self) -> bool {
        matches!(self, Self::TotalTooLarge { .. } | Self::TooMuchWork { .. })
    }

    /// Whether a reference points at nothing.
    pub fn is_missing_target(&self) -> bool {
        matches!(self, Self::MissingService { .. } | Self::MissingKey { .. })
    }
}
