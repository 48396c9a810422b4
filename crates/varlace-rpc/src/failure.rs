use serde::Serialize;
use varlace::{DeltaError, Problem, Problems};

/// Why a request gets `errors`.
pub(crate) enum Failure {
    Protocol(ProtocolError),
    Engine(Problems),
}

/// An error of the protocol, and not of the engine.
#[derive(Serialize)]
#[cfg_attr(test, derive(schemars::JsonSchema), schemars(rename = "Failure"))]
pub(crate) struct ProtocolError {
    code: &'static str,
    message: String,
}

impl Failure {
    pub(crate) fn new(code: &'static str, message: impl Into<String>) -> Self {
        Self::Protocol(ProtocolError { code, message: message.into() })
    }

    pub(crate) fn bad_request(message: impl Into<String>) -> Self {
        Self::new("bad_request", message)
    }

    pub(crate) fn only_a_view() -> Self {
        Self::bad_request(
            "a view has no values, and serves only `highlight`, `problems`, `complete` and `target`",
        )
    }
}

impl From<DeltaError> for Failure {
    fn from(error: DeltaError) -> Self {
        Self::new(error.code(), error.to_string())
    }
}

impl From<Problems> for Failure {
    fn from(problems: Problems) -> Self {
        Self::Engine(problems)
    }
}

impl From<Problem> for Failure {
    fn from(problem: Problem) -> Self {
        Self::Engine(problem.into())
    }
}

/// A field that this `op` needs.
pub(crate) fn required<T>(field: Option<T>, name: &str) -> Result<T, Failure> {
    field.ok_or_else(|| Failure::bad_request(format!("missing field `{name}`")))
}
