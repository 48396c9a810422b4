use std::io;
use std::process::ExitCode;

use serde_json::json;
use varlace::{Problem, Problems};
use varlace_local::Error;

use crate::print;

/// Why a command ends early.
pub(crate) enum Failure {
    /// A problem in the project, or with the code `usage` a wrong call.
    Project(Error),
    Io(io::Error),
}

pub(crate) type Outcome<T = ()> = Result<T, Failure>;

impl Failure {
    pub(crate) fn usage(message: impl Into<String>) -> Self {
        Self::Project(Error::new("usage", message))
    }

    pub(crate) fn usage_with(message: impl Into<String>, help: &str) -> Self {
        Self::Project(Error::new("usage", message).with_help(help))
    }

    pub(crate) fn report(self, as_json: bool) -> ExitCode {
        let (error, status) = match self {
            Self::Io(error) if error.kind() == io::ErrorKind::BrokenPipe => {
                return ExitCode::SUCCESS;
            }
            Self::Io(error) => (Error::new("io", error.to_string()), 1),
            Self::Project(error) if error.0.iter().any(|fault| fault.code == "usage") => (error, 2),
            Self::Project(error) => (error, 1),
        };
        print::errors(&error.0);
        if as_json {
            // The errors are on standard error already, should this fail.
            let _ = print::json(&json!({ "errors": error.0, "warnings": [] }));
        }
        ExitCode::from(status)
    }
}

impl From<io::Error> for Failure {
    fn from(error: io::Error) -> Self {
        Self::Io(error)
    }
}

impl From<Error> for Failure {
    fn from(error: Error) -> Self {
        Self::Project(error)
    }
}

impl From<Problem> for Failure {
    fn from(problem: Problem) -> Self {
        Self::Project(Problems::from(problem).into())
    }
}
