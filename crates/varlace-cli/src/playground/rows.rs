//! A service's variables, ready to show. Secrets are hidden here, and not by the page.

use std::collections::{BTreeMap, BTreeSet};

use serde::Serialize;
use varlace::ast::{Expression, Name, Segment, Span, Term};
use varlace::{Explained, Problem, Problems, Tier};

use super::Scene;
use super::answer::Question;
use super::scene::Scratch;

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

/// The rows, and the size of all that they resolve to.
pub(super) fn rows(
    scene: &Scene,
    scratch: &Scratch,
    service: &str,
    question: &Question,
) -> Result<(Vec<Row>, usize), Problems> {
    let (engine, environment) = (&scratch.engine, &scratch.environment);
    let is_revealed = |key: &str| {
        scene.notes.is_empty() && (question.raw || question.reveal.iter().any(|it| it == key))
    };
    let mut values = Vec::new();
    let size =
        engine.resolve_each(environment, service, scene.commit.as_deref(), |key, value| {
            let shown = value.map(|it| {
                (
                    if is_revealed(key) { it.expose().into() } else { it.masked().into_owned() },
                    it.holds_secret(),
                )
            });
            values.push((key.to_owned(), shown));
        })?;

    let found = engine.check(environment);
    let unevaluated: BTreeSet<_> =
        scratch.faults.iter().map(|it| (it.service(), it.key())).collect();
    let checked =
        found.errors.iter().map(|it| (it, true)).chain(found.warnings.iter().map(|it| (it, false)));
    let checked = checked.filter(|(it, _)| !unevaluated.contains(&(it.service(), it.key())));
    let mut faults: BTreeMap<&str, Vec<Fault>> = BTreeMap::new();
    for (problem, is_error) in scratch.faults.iter().map(|it| (it, true)).chain(checked) {
        if let Some(key) = problem.key().filter(|_| problem.service() == Some(service)) {
            faults.entry(key).or_default().push(Fault {
                message: problem.message().to_owned(),
                is_error,
                span: problem.span(),
            });
        }
    }

    let mut rows = Vec::new();
    for (key, outcome) in values {
        let sources = engine.explain(environment, service, &key)?.sources;
        let Some(own) = sources.first().cloned() else { continue };
        let mut faults = faults.remove(key.as_str()).unwrap_or_default();
        if let (Err(problem), false) = (&outcome, faults.iter().any(|it| it.is_error)) {
            faults.push(fault_of(problem, service, &key));
        }
        let is_edited =
            question.edits.iter().any(|edit| edit.service == service && edit.key == key);
        let whole =
            environment.variable(service, &key).and_then(|(_, it)| Some(it.value()?.written()));
        let is_hidden =
            !is_edited && !is_revealed(&key) && whole.is_some() && whole != own.variable.written;
        let written = if is_hidden || whole.is_none() { own.variable.written } else { whole };
        let (value, holds_secret) =
            outcome.map_or((None, own.variable.secret), |(value, secret)| (Some(value), secret));
        rows.push(Row {
            pieces: match &written {
                Some(text) if own.tier != Tier::Injected => {
                    pieces(scratch, service, text, if is_hidden { &[] } else { &faults })
                }
                _ => Vec::new(),
            },
            written: if own.tier == Tier::Injected {
                value.clone()
            } else {
                written.filter(|_| !is_edited)
            },
            replaces_injected: own.shadows.iter().any(|it| it.tier == Tier::Injected),
            sources: if question.open.contains(&key) { sources } else { Vec::new() },
            tier: own.tier,
            key,
            is_hidden,
            value,
            holds_secret,
            faults,
        });
    }
    Ok((rows, size))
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
    let piece = |segment: Segment<'_>| {
        let span = segment.source().span();
        let target = match segment {
            Segment::Expression(Expression { term: Term::Reference(it), .. }) => {
                Some(Name::new(it.service.map_or(service, |service| service.text), it.key.text))
            }
            _ => None,
        };
        let is_faulty = faulty.range(span.start..span.end).next().is_some();
        Piece {
            length: segment.source().text.encode_utf16().count(),
            is_expression: !matches!(segment, Segment::Text(_)),
            target: target.filter(|it| scratch.environment.service(&it.service).is_some()),
            is_faulty,
        }
    };
    scratch.engine.dialect().syntax.parse(text).map(piece).collect()
}
