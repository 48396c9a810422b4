//! Results go to standard output, and all else to standard error.

use std::collections::BTreeSet;
use std::fmt::Display;
use std::io::{self, Write};
use std::sync::Mutex;

use annotate_snippets::{AnnotationKind, Group, Level, Origin, Renderer, Snippet};
use serde::Serialize;
use varlace::{Declaration, Problem, Tier, VariableView};
use varlace_local::{Diagnostic, Hidden, WrittenIn};

/// Longer lines are only named. To lay one out takes many times its size.
const LONGEST_QUOTE: usize = 16 << 10;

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
        rows.iter().filter_map(|row| row.get(column)).map(|cell| cell.chars().count()).max()
    };
    let widths: Vec<usize> = (0..N)
        .map(|column| width(column).filter(|_| column + 1 < N).unwrap_or(0).min(60))
        .collect();
    let mut output = io::BufWriter::new(io::stdout());
    for row in &rows {
        let cells: Vec<String> =
            row.iter().zip(&widths).map(|(cell, width)| format!("{cell:width$}")).collect();
        let line = cells.join("  ");
        let is_last_empty = row.last().is_some_and(String::is_empty);
        writeln!(output, "{}", if is_last_empty { line.trim_end() } else { &line })?;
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

/// A command may read a state several times, and be told the same each time.
pub(crate) fn note_once(note: String) {
    static TOLD: Mutex<BTreeSet<String>> = Mutex::new(BTreeSet::new());
    if TOLD.lock().is_ok_and(|mut told| told.insert(note.clone())) {
        notes([note]);
    }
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

/// Shows a diagnostic as rustc would.
fn diagnostic(level: Level<'_>, diagnostic: &Diagnostic) {
    let mut group = Group::with_title(level.primary_title(&diagnostic.message).id(diagnostic.code));
    if let Some(at) = &diagnostic.location {
        let ((line, column), (lines, span)) = (at.position(), at.lines());
        if diagnostic.may_quote && lines.len() <= LONGEST_QUOTE {
            let snippet = Snippet::source(lines).line_start(line).path(&at.source.name);
            group = group.element(snippet.annotation(AnnotationKind::Primary.span(span)));
        } else {
            group = group.element(Origin::path(&at.source.name).line(line).char_column(column));
        }
    }
    if let Some(help) = &diagnostic.help {
        group = group.element(Level::HELP.message(help));
    }
    if !diagnostic.environments.is_empty() {
        group =
            group.element(Level::NOTE.message(format!("in {}", list(&diagnostic.environments))));
    }
    status(Renderer::styled().render(&[group]));
}

/// Where a value was written, as `list` and `explain` say it.
pub(crate) fn place(tier: Tier, written_in: WrittenIn) -> String {
    let place = match (tier, written_in) {
        (Tier::Shared, WrittenIn::State) => "shared, set",
        (Tier::Shared, WrittenIn::Local) => "shared, local",
        (_, WrittenIn::Local) => "local",
        (Tier::Shared, _) => "shared",
        (Tier::Injected, _) => "injected",
        (_, WrittenIn::State) => "set",
        (_, WrittenIn::File) => "file",
        _ => "config",
    };
    place.to_owned()
}

pub(crate) fn written(variable: &VariableView, declaration: Option<&Declaration>) -> String {
    match (&variable.from, &variable.written) {
        (Some(address), _) => format!("(from {address})"),
        (None, Some(written)) => written.clone(),
        (None, None) => without_value(declaration).to_owned(),
    }
}

pub(crate) fn without_value(declaration: Option<&Declaration>) -> &'static str {
    if declaration.is_some_and(Declaration::is_optional) { "(optional)" } else { "(required)" }
}

/// What a variable is for and what it must be, if anything is said of that.
pub(crate) fn declared(declaration: &Declaration) -> Option<String> {
    let said = [
        declaration.description.clone().filter(|text| !text.is_empty()),
        declaration.value_type.map(|name| name.to_string()),
        declaration.one_of.as_ref().map(|values| format!("one of: {}", list(values))),
        declaration.pattern.as_ref().map(|pattern| format!("pattern: {pattern}")),
        declaration.is_optional().then(|| "optional".to_owned()),
    ];
    let said = Vec::from_iter(said.into_iter().flatten());
    (!said.is_empty()).then(|| said.join("; "))
}

/// Says that one value hides another, and where each is.
pub(crate) fn hidden(Hidden { value, by, .. }: &Hidden) -> String {
    let name = |origin: &varlace_local::Origin| match (origin.written_in, &origin.location) {
        (WrittenIn::State, _) | (_, None) => format!("the `set` of {}", origin.address),
        (_, Some(location)) => format!("{} at {location}", origin.address),
    };
    format!("{} is hidden by {}", name(value), name(by))
}

pub(crate) fn list(items: impl IntoIterator<Item = impl Display>) -> String {
    items.into_iter().map(|item| item.to_string()).collect::<Vec<_>>().join(", ")
}
