//! What went wrong, and where in which file.

use std::ops::Range;
use std::sync::Arc;
use std::{fmt, io};

use serde::ser::SerializeMap;
use serde::{Serialize, Serializer};
use varlace::seal::SealError;
use varlace::{Problem, Problems};

use crate::Source;

/// The outcome of work on a project.
pub type Result<T> = std::result::Result<T, Error>;

/// One or more faults. `Display` is one a line.
#[derive(Clone, Debug, thiserror::Error)]
#[error("{}", .0.iter().map(Diagnostic::to_string).collect::<Vec<_>>().join("\n"))]
pub struct Error(pub Vec<Diagnostic>);

/// One fault or warning. It holds no text of a secret.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Diagnostic {
    /// A stable code: one of the engine's, or one about files and keys.
    pub code: &'static str,
    /// The problem and its fix.
    pub message: String,
    /// Its place in a config, a service's file or a template.
    #[serde(flatten)]
    pub location: Option<Location>,
    /// The environments in which a check found it.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub environments: Vec<String>,
}

/// Bytes of a file.
#[derive(Clone, Debug)]
pub struct Location {
    /// The file.
    pub source: Arc<Source>,
    /// The bytes of its text.
    pub span: Range<usize>,
}

impl Location {
    pub(crate) fn new(source: &Arc<Source>, span: Range<usize>) -> Self {
        Self { source: Arc::clone(source), span }
    }

    /// The line and the column at which it starts, from 1.
    pub fn position(&self) -> (usize, usize) {
        let before = self.source.text.get(..self.span.start).unwrap_or_default();
        (
            before.matches('\n').count() + 1,
            before.chars().rev().take_while(|&c| c != '\n').count() + 1,
        )
    }

    pub(crate) fn text(&self) -> &str {
        self.source.text.get(self.span.clone()).unwrap_or_default()
    }
}

impl Serialize for Location {
    fn serialize<S: Serializer>(&self, serializer: S) -> std::result::Result<S::Ok, S::Error> {
        let ((line, column), mut map) = (self.position(), serializer.serialize_map(None)?);
        map.serialize_entry("path", &self.source.name)?;
        map.serialize_entry("line", &line)?;
        map.serialize_entry("column", &column)?;
        map.end()
    }
}

impl Diagnostic {
    /// A diagnostic with no place.
    pub fn new(code: &'static str, message: impl Into<String>) -> Self {
        Self { code, message: message.into(), location: None, environments: Vec::new() }
    }

    pub(crate) fn at(self, location: impl Into<Option<Location>>) -> Self {
        Self { location: location.into(), ..self }
    }
}

impl fmt::Display for Diagnostic {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if let Some(location) = &self.location {
            write!(f, "{}:{}: ", location.source.name, location.position().0)?;
        }
        f.write_str(&self.message)
    }
}

impl From<&Problem> for Diagnostic {
    fn from(problem: &Problem) -> Self {
        Self::new(problem.code(), problem.message())
    }
}

impl Error {
    /// One fault with no place.
    pub fn new(code: &'static str, message: impl Into<String>) -> Self {
        Diagnostic::new(code, message).into()
    }

    pub(crate) fn io(verb: &str, name: &str, error: &io::Error) -> Self {
        Self::new("io", format!("cannot {verb} {name}: {error}"))
    }
}

impl From<Diagnostic> for Error {
    fn from(diagnostic: Diagnostic) -> Self {
        Self(vec![diagnostic])
    }
}

impl From<Problems> for Error {
    fn from(problems: Problems) -> Self {
        Self(problems.errors.iter().map(Diagnostic::from).collect())
    }
}

impl From<Problem> for Error {
    fn from(problem: Problem) -> Self {
        Diagnostic::from(&problem).into()
    }
}

impl From<SealError> for Error {
    fn from(error: SealError) -> Self {
        Self::new("bad_key", error.to_string())
    }
}
