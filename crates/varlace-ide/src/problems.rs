//! What a write of the text would be told.

use serde::Serialize;
use varlace::{Options, Problem, Set};

use crate::positions::Positions;
use crate::{Field, Range};

/// One problem of an edit.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[non_exhaustive]
pub struct Diagnostic {
    /// Whether it refuses the write.
    pub severity: Severity,
    /// The engine's stable code, such as `unknown_key`.
    pub code: &'static str,
    /// The problem and its fix, in the dialect's words.
    pub message: String,
    /// The text to underline. That is all of it, for a fault of the whole or one that it causes elsewhere.
    pub range: Range,
}

/// Whether a problem refuses the write.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(rename_all = "snake_case")]
pub enum Severity {
    /// It does.
    Error,
    /// The dialect lets it through.
    Warning,
}

impl Field<'_> {
    /// The errors and then the warnings that a `set` of `text` would get, each from left to right.
    /// Without errors, it would be accepted.
    pub fn problems(&self, text: &str) -> Vec<Diagnostic> {
        let (errors, warnings) = self.try_to_set(text);
        let positions = Positions::new(text, self.units);
        let mut all = Vec::new();
        for (severity, problems) in [(Severity::Error, errors), (Severity::Warning, warnings)] {
            for problem in problems {
                let range = match problem.span().filter(|_| self.holds(&problem)) {
                    Some(span) => positions.range(span),
                    None => Range { start: 0, end: self.units.length(text) },
                };
                let (code, message) = (problem.code(), problem.message().to_owned());
                all.push(Diagnostic { severity, code, message, range });
            }
        }
        all.sort_by_key(|each| (each.severity == Severity::Warning, each.range.start));
        all
    }

    fn try_to_set(&self, text: &str) -> (Vec<Problem>, Vec<Problem>) {
        let mut set = Set::shared(self.key, text);
        (set.service, set.secret) = (self.service.map(str::to_owned), self.is_secret);
        let options =
            self.access.map_or(Options::default(), |access| Options::default().access(access));
        match (self.snapshot.apply_with([set.into()], options), self.access) {
            (Ok(plan), Some(access)) => (Vec::new(), plan.summary_for(access).warnings),
            (Ok(plan), None) => (Vec::new(), plan.warnings().to_vec()),
            (Err(refused), _) => (refused.errors, refused.warnings),
        }
    }

    /// Whether a problem's span is in this variable.
    fn holds(&self, problem: &Problem) -> bool {
        (problem.owner(), problem.key()) == (self.service, Some(self.key))
    }
}
