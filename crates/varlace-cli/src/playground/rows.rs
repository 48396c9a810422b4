//! A service's variables, ready to show. A secret is in them only if it was asked for.

use std::collections::{BTreeMap, BTreeSet};

use serde::Serialize;
use varlace::{Address, Explained, Explanation, Problem, Problems, Resolved, Tier};
use varlace_ide::Context;

use super::face::Face;
use super::faults::Fault;
use super::question::Question;
use super::scene::Saved;
use super::scratch::{Scratch, replaces_secret};
use super::sources::Source;
use crate::print;

#[derive(Serialize)]
pub(super) struct Row {
    key: String,
    /// An edit of it is then of the shared variable.
    is_shared: bool,
    is_edited: bool,
    is_outside: bool,
    declared: Option<String>,
    holds_secret: bool,
    /// For an edit that starts here.
    replaces_secret: bool,
    /// Why its true value is not at hand, though nothing is wrong with it.
    pending: Option<String>,
    masked: Face,
    /// It lies apart, so that the page can drop it with no help.
    revealed: Option<Face>,
    faults: Vec<Fault>,
    /// The variable itself and, if they are asked for, all that it reaches.
    sources: Vec<Source>,
}

/// What a variable resolves to.
struct Value {
    masked: String,
    /// Only if it holds a secret.
    exposed: Option<String>,
}

/// The service whose rows are made.
pub(super) struct Table<'a> {
    pub(super) saved: &'a Saved<'a>,
    pub(super) scratch: &'a Scratch,
    pub(super) context: &'a Context,
    pub(super) service: &'a str,
    pub(super) question: &'a Question,
    /// What a check of the scratch environment finds.
    pub(super) found: Problems,
}

impl Table<'_> {
    /// The rows, and the size of all that they resolve to.
    pub(super) fn rows(&self) -> Result<(Vec<Row>, usize), Problem> {
        let (engine, environment) = (&self.saved.engine, &self.scratch.environment);
        let mut outcomes = BTreeMap::new();
        let commit = self.saved.commit.as_deref();
        let size = engine.resolve_each(environment, self.service, commit, |key, value| {
            outcomes.insert(key.to_owned(), value.map(Value::of));
        })?;
        // An optional one without a value is in no release, and has a row all the same.
        let mut keys = BTreeSet::from_iter(outcomes.keys().cloned());
        if let Some(service) = environment.service(self.service) {
            keys.extend(environment.declared_keys(service).map(str::to_owned));
        }
        let mut rows = Vec::new();
        for key in keys {
            let explanation = engine.explain(environment, self.service, &key)?;
            rows.extend(self.row(&explanation, outcomes.remove(&key)));
        }
        Ok((rows, size))
    }

    fn row(
        &self,
        explanation: &Explanation,
        outcome: Option<Result<Value, Problem>>,
    ) -> Option<Row> {
        let own = explanation.sources.first()?;
        let (key, is_shared) = (own.name.key.as_str(), own.tier == Tier::Shared);
        let mut faults = self.faults(Some(key), is_shared);
        let (mut value, mut pending) = (None, None);
        match outcome {
            Some(Ok(resolved)) => value = Some(resolved),
            Some(Err(problem)) if problem.is_pending() => {
                value = explanation.value.clone().map(|masked| Value { masked, exposed: None });
                pending = Some(problem.fault().to_owned());
            }
            Some(Err(problem)) if !faults.iter().any(|fault| fault.is_error) => {
                let is_own = (problem.service(), problem.key()) == (Some(self.service), Some(key));
                faults.push(Fault::new(&problem, true, problem.span().filter(|_| is_own)));
            }
            _ => {}
        }
        let (masked, exposed) = value.map(|value| (value.masked, value.exposed)).unzip();
        let exposed = exposed.flatten();
        let holds_secret =
            exposed.is_some() || own.variable.secret && own.variable.written.is_some();
        let is_asked_for = self.question.raw || self.question.reveal.iter().any(|each| each == key);
        Some(Row {
            key: key.to_owned(),
            is_shared,
            is_edited: self.is_edited(own),
            is_outside: own.variable.from.is_some(),
            declared: own.declaration.as_ref().and_then(print::declared),
            revealed: (holds_secret && is_asked_for)
                .then(|| self.face(own, exposed.or(masked.clone()), true, &faults)),
            masked: self.face(own, masked, false, &faults),
            sources: self.sources(explanation, key),
            replaces_secret: replaces_secret(
                self.saved.environment,
                &Address::new(Some(self.service), key),
            ),
            holds_secret,
            pending,
            faults,
        })
    }

    fn is_edited(&self, source: &Explained) -> bool {
        let address = self.scratch.environment.address(&source.name.service, &source.name.key);
        address.is_some_and(|address| self.scratch.edited.contains(&address))
    }

    fn sources(&self, explanation: &Explanation, key: &str) -> Vec<Source> {
        let is_open = self.question.open.iter().any(|open| open == key);
        let mut all = Vec::new();
        for source in explanation.sources.iter().take(if is_open { usize::MAX } else { 1 }) {
            let explain = |files: &varlace_local::Loaded<'_>| {
                files.explain(&source.name.service, &source.name.key).ok()
            };
            let saved = self.saved.files.and_then(explain);
            let in_files = saved.as_ref().and_then(|saved| saved.sources.first());
            all.push(Source::new(source, in_files, self.is_edited(source)));
        }
        all
    }
}

impl Value {
    fn of(value: Resolved<'_>) -> Self {
        let exposed = value.holds_secret().then(|| value.expose().to_owned());
        Self { masked: value.masked().into_owned(), exposed }
    }
}
