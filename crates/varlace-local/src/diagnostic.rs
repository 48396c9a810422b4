//! What went wrong, and where in which file.

use std::ops::Range;
use std::sync::Arc;
use std::{fmt, io};

use serde::ser::SerializeMap;
use serde::{Serialize, Serializer};
use varlace::ast::ErrorKind;
use varlace::seal::SealError;
use varlace::{Cause, Problem, Problems};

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
    /// The problem.
    pub message: String,
    /// Its fix.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub help: Option<String>,
    /// Its place in a config, a service's file or a template.
    #[serde(flatten)]
    pub location: Option<Location>,
    /// Whether the text at that place may be shown. If not, it may be a secret.
    #[serde(skip)]
    pub may_quote: bool,
    /// The environments in which it was found.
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
        let before = self.source.text.get(self.line_start()..self.span.start).unwrap_or_default();
        (self.source.line_at(self.span.start), before.chars().count() + 1)
    }

    /// The whole lines that it is on, and its bytes within those.
    pub fn lines(&self) -> (&str, Range<usize>) {
        let (text, start) = (&self.source.text, self.line_start());
        let after = text.get(self.span.end..).unwrap_or_default();
        let end = after.find('\n').map_or(text.len(), |length| self.span.end + length + 1);
        (
            text.get(start..end).unwrap_or_default(),
            self.span.start - start..self.span.end.saturating_sub(start),
        )
    }

    fn line_start(&self) -> usize {
        let before = self.source.text.get(..self.span.start).unwrap_or_default();
        before.rfind('\n').map_or(0, |end| end + 1)
    }

    pub(crate) fn text(&self) -> &str {
        self.source.text.get(self.span.clone()).unwrap_or_default()
    }
}

impl fmt::Display for Location {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}:{}", self.source.name, self.source.line_at(self.span.start))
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
        Self {
            code,
            message: message.into(),
            help: None,
            location: None,
            may_quote: true,
            environments: Vec::new(),
        }
    }

    /// Says how to fix it.
    #[must_use]
    pub fn with_help(self, help: impl Into<String>) -> Self {
        self.with_hint(Some(help.into()))
    }

    pub(crate) fn with_hint(self, help: Option<String>) -> Self {
        Self { help, ..self }
    }

    pub(crate) fn at(self, location: impl Into<Option<Location>>) -> Self {
        Self { location: location.into(), ..self }
    }

    pub(crate) fn unquoted(self) -> Self {
        Self { may_quote: false, ..self }
    }

    pub(crate) fn found_in(mut self, environment: &str) -> Self {
        self.environments.push(environment.to_owned());
        self
    }
}

impl fmt::Display for Diagnostic {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if let Some(location) = &self.location {
            write!(f, "{location}: ")?;
        }
        f.write_str(&self.message)?;
        self.help.iter().try_for_each(|help| write!(f, "; {help}"))
    }
}

impl From<&Problem> for Diagnostic {
    fn from(problem: &Problem) -> Self {
        let diagnostic =
            Self::new(problem.code(), problem.fault()).with_hint(problem.help().map(str::to_owned));
        match problem.cause() {
            Cause::Language(ErrorKind::WrongShape { value, .. }) if value.shown().is_none() => {
                diagnostic.unquoted()
            }
            _ => diagnostic,
        }
    }
}

impl Error {
    /// One fault with no place.
    pub fn new(code: &'static str, message: impl Into<String>) -> Self {
        Diagnostic::new(code, message).into()
    }

    /// Says how to fix each of its faults.
    #[must_use]
    pub fn with_help(self, help: impl Into<String>) -> Self {
        let help = help.into();
        Self(self.0.into_iter().map(|fault| fault.with_help(&help)).collect())
    }

    /// Fails with these faults, if there are any.
    pub(crate) fn if_any(faults: Vec<Diagnostic>) -> Result<()> {
        if faults.is_empty() { Ok(()) } else { Err(Self(faults)) }
    }

    pub(crate) fn found_in(self, environment: &str) -> Self {
        Self(self.0.into_iter().map(|fault| fault.found_in(environment)).collect())
    }

    pub(crate) fn is_from_git(&self) -> bool {
        self.0.iter().any(|fault| fault.code == "git")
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
