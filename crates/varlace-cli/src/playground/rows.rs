//! A service's variables, ready to show. Secrets are hidden here, and not by the page.

use std::collections::{BTreeMap, BTreeSet};

use serde::Serialize;
use varlace::ast::{Name, Segment, Span};
use varlace::{Explained, Problem, Problems, Resolved, Tier};

use super::Scene;
use super::answer::Question;
use super::scene::Scratch;
use crate::print;

#[derive(Serialize)]
pub(super) struct Row {
    key: String,
    tier: Tier,
    replaces_injected: bool,
    /// As it was written. It is absent while required, and for an edit, whose text the page has.
    written: Option<String>,
    /// Whether `written` has `***` in it, so that it cannot be edited as it stands.
    is_hidden: bool,
    pieces: Vec<Piece>,
    value: Option<String>,
    holds_secret: bool,
    faults: Vec<Fault>,
    sources: Vec<Explained>,
}

/// The next stretch of the written text.
#[derive(Serialize)]
struct Piece {
    /// In UTF-16 units, as the page counts.
    length: usize,
    is_expression: bool,
    is_faulty: bool,
    target: Option<Name>,
}

#[derive(Serialize)]
struct Fault {
    message: String,
    is_error: bool,
    #[serde(skip)]
    span: Option<Span>,
}

/// A value as the page may see it.
struct Shown {
    text: String,
    holds_secret: bool,
}

/// The service whose rows are made.
struct Table<'a> {
    scratch: &'a Scratch,
    service: &'a str,
    question: &'a Question,
    may_reveal: bool,
}

/// The rows, and the size of all that they resolve to.
pub(super) fn rows(
    scene: &Scene,
    scratch: &Scratch,
    service: &str,
    question: &Question,
) -> Result<(Vec<Row>, usize), Problems> {
    let table = Table { scratch, service, question, may_reveal: scene.notes.is_empty() };
    let mut outcomes = Vec::new();
    let size = scratch.engine.resolve_each(
        &scratch.environment,
        service,
        scene.commit.as_deref(),
        |key, value| {
            outcomes.push((key.to_owned(), value.map(|value| table.shown(key, value))));
        },
    )?;
    let mut faults = table.faults();
    let mut rows = Vec::new();
    for (key, outcome) in outcomes {
        let faults = faults.remove(&key).unwrap_or_default();
        rows.extend(table.row(key, outcome, faults)?);
    }
    Ok((rows, size))
}

impl Table<'_> {
    fn is_revealed(&self, key: &str) -> bool {
        self.may_reveal
            && (self.question.raw || self.question.reveal.iter().any(|asked| asked == key))
    }

    fn is_edited(&self, key: &str) -> bool {
        self.question.edits.iter().any(|edit| edit.service == self.service && edit.key == key)
    }

    fn shown(&self, key: &str, value: Resolved<'_>) -> Shown {
        let text =
            if self.is_revealed(key) { value.expose().into() } else { value.masked().into() };
        Shown { text, holds_secret: value.holds_secret() }
    }

    /// By key, the faults of the edits, and what a check finds in the other values.
    fn faults(&self) -> BTreeMap<String, Vec<Fault>> {
        let of_edits = &self.scratch.faults;
        let unevaluated: BTreeSet<_> =
            of_edits.iter().map(|fault| (fault.service(), fault.key())).collect();
        let mut found = self.scratch.engine.check(&self.scratch.environment);
        for problems in [&mut found.errors, &mut found.warnings] {
            problems.retain(|problem| !unevaluated.contains(&(problem.service(), problem.key())));
        }
        let mut faults: BTreeMap<String, Vec<Fault>> = BTreeMap::new();
        for (problems, is_error) in
            [(of_edits, true), (&found.errors, true), (&found.warnings, false)]
        {
            for problem in problems.iter().filter(|problem| problem.service() == Some(self.service))
            {
                let Some(key) = problem.key() else { continue };
                let fault =
                    Fault { message: problem.message().to_owned(), is_error, span: problem.span() };
                faults.entry(key.to_owned()).or_default().push(fault);
            }
        }
        faults
    }

    fn row(
        &self,
        key: String,
        outcome: Result<Shown, Problem>,
        mut faults: Vec<Fault>,
    ) -> Result<Option<Row>, Problem> {
        let explanation =
            self.scratch.engine.explain(&self.scratch.environment, self.service, &key)?;
        let Some(own) = explanation.sources.first().cloned() else { return Ok(None) };
        let (value, holds_secret) = match outcome {
            Ok(shown) => (Some(shown.text), shown.holds_secret),
            Err(problem) if problem.is_pending() => (explanation.value, true),
            Err(problem) => {
                if !faults.iter().any(|fault| fault.is_error) {
                    faults.push(fault_of(&problem, self.service, &key));
                }
                (None, own.variable.secret)
            }
        };
        let (written, is_hidden) = self.written(&key, &own);
        let pieces = match &written {
            Some(text) if own.tier != Tier::Injected => {
                pieces(self.scratch, self.service, text, if is_hidden { &[] } else { &faults })
            }
            _ => Vec::new(),
        };
        Ok(Some(Row {
            written: if own.tier == Tier::Injected {
                value.clone()
            } else {
                written.filter(|_| !self.is_edited(&key))
            },
            replaces_injected: own.shadows.iter().any(|hidden| hidden.tier == Tier::Injected),
            sources: if self.question.open.contains(&key) {
                explanation.sources
            } else {
                Vec::new()
            },
            tier: own.tier,
            key,
            is_hidden,
            pieces,
            value,
            holds_secret,
            faults,
        }))
    }

    /// A variable's text, and whether a secret in it is hidden.
    fn written(&self, key: &str, own: &Explained) -> (Option<String>, bool) {
        if own.variable.from.is_some() {
            return (Some(print::written(&own.variable, None)), true);
        }
        let masked = own.variable.written.clone();
        let variable =
            self.scratch.environment.variable(self.service, key).map(|(_, variable)| variable);
        let Some(whole) =
            variable.and_then(|variable| variable.outline()).map(|outline| outline.written())
        else {
            return (masked, false);
        };
        let may_show =
            own.variable.pending.is_none() && (self.is_edited(key) || self.is_revealed(key));
        if may_show || masked.as_ref() == Some(&whole) {
            (Some(whole), false)
        } else {
            (masked, true)
        }
    }
}

/// Why a variable does not resolve. The span counts only if the fault is its own.
fn fault_of(problem: &Problem, service: &str, key: &str) -> Fault {
    let is_own = (problem.service(), problem.key()) == (Some(service), Some(key));
    Fault {
        message: problem.message().to_owned(),
        is_error: true,
        span: problem.span().filter(|_| is_own),
    }
}

fn pieces(scratch: &Scratch, service: &str, text: &str, faults: &[Fault]) -> Vec<Piece> {
    let faulty: BTreeSet<usize> =
        faults.iter().filter_map(|fault| Some(fault.span?.start)).collect();
    let syntax = &scratch.engine.dialect().syntax;
    let piece = |segment: Segment<'_>| {
        let span = segment.source().span();
        let target = match segment {
            Segment::Expression(expression) => {
                syntax.references(&expression).next().map(|reference| {
                    Name::new(
                        reference.service.map_or(service, |named| named.text),
                        reference.key.text,
                    )
                })
            }
            _ => None,
        };
        let is_faulty = faulty.range(span.start..span.end).next().is_some();
        Piece {
            length: segment.source().text.encode_utf16().count(),
            is_expression: !matches!(segment, Segment::Text(_)),
            target: target.filter(|target| scratch.environment.service(&target.service).is_some()),
            is_faulty,
        }
    };
    syntax.parse(text).map(piece).collect()
}
