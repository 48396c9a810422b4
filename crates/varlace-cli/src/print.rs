//! Results go to standard output, and all else to standard error.

use std::fmt::Display;
use std::io::{self, Write};

use annotate_snippets::{AnnotationKind, Group, Level, Renderer, Snippet};
use serde::Serialize;
use varlace::Problem;
use varlace_local::Diagnostic;

pub(crate) fn line(text: impl Display) -> io::Result<()> {
    writeln!(io::stdout(), "{text}")
}

pub(crate) fn json(value: &impl Serialize) -> io::Result<()> {
    line(serde_json::to_string_pretty(value)?)
}

/// A value on one line, with nothing in it that a terminal would obey.
pub(crate) fn inert(text: &str) -> String {
    text.chars()
        .map(|c| if c.is_control() { c.escape_default().collect() } else { String::from(c) })
        .collect()
}

pub(crate) fn table<const N: usize>(rows: impl IntoIterator<Item = [String; N]>) -> io::Result<()> {
    let rows: Vec<[String; N]> = rows.into_iter().map(|row| row.map(|cell| inert(&cell))).collect();
    let width = |column: usize| {
        rows.iter().filter_map(|row| row.get(column)).map(|it| it.chars().count()).max()
    };
    let widths: Vec<usize> = (0..N)
        .map(|column| width(column).filter(|_| column + 1 < N).unwrap_or(0).min(60))
        .collect();
    let mut output = io::BufWriter::new(io::stdout());
    for row in &rows {
        let cells: Vec<String> =
            row.iter().zip(&widths).map(|(cell, width)| format!("{cell:width$}")).collect();
        writeln!(output, "{}", cells.join("  "))?;
    }
    output.flush()
}

/// Says what was done. With standard error closed there is nobody to tell.
pub(crate) fn status(text: impl Display) {
    let _ = writeln!(anstream::stderr(), "{text}");
}

pub(crate) fn notes(notes: impl IntoIterator<Item = String>) {
    notes.into_iter().for_each(|note| status(format_args!("note: {note}")));
}

pub(crate) fn errors(errors: &[Diagnostic]) {
    errors.iter().for_each(|error| diagnostic(Level::ERROR, error));
}

pub(crate) fn warnings(warnings: &[Diagnostic]) {
    warnings.iter().for_each(|warning| diagnostic(Level::WARNING, warning));
}

pub(crate) fn engine_warnings(problems: &[Problem]) {
    problems.iter().for_each(|problem| diagnostic(Level::WARNING, &problem.into()));
}

/// Shows a diagnostic as rustc would. A message names the fault and then, after a semicolon, its fix.
fn diagnostic(level: Level<'_>, it: &Diagnostic) {
    let (fault, fix) = it
        .message
        .split_once("; ")
        .map_or((it.message.as_str(), None), |(fault, fix)| (fault, Some(fix)));
    let snippet = it.location.iter().map(|at| {
        Snippet::source(&at.source.text)
            .path(&at.source.name)
            .annotation(AnnotationKind::Primary.span(at.span.clone()))
    });
    let environments = (!it.environments.is_empty())
        .then(|| Level::NOTE.message(format!("in {}", it.environments.join(", "))));
    let group = Group::with_title(level.primary_title(fault).id(it.code)).elements(snippet);
    status(
        Renderer::styled().render(&[group
            .elements(fix.map(|fix| Level::HELP.message(fix)))
            .elements(environments)]),
    );
}

pub(crate) fn list(items: impl IntoIterator<Item = impl Display>) -> String {
    items.into_iter().map(|item| item.to_string()).collect::<Vec<_>>().join(", ")
}
