//! What a database reads only when its data directory is first made.

use std::collections::BTreeSet;

use varlace::dialect::{Database, Piece};
use varlace::{Kind, Service};

use super::Step;
use crate::release::Values;
use crate::state::Slot;
use crate::{Address, Diagnostic, Loaded, Result};

/// A database whose first-start values differ, or whose earlier draws may go.
struct Touched<'a> {
    name: &'a str,
    service: &'a Service,
    database: &'a Database,
    old: Values,
    new: Values,
    differs: bool,
}

/// What a database may have read under one key. An edit to the config can have changed that already.
#[derive(Default)]
struct Reading<'a> {
    /// Whether the key has a true value now.
    has_value: bool,
    /// Whether the state shows that it had one.
    has_traces: bool,
    /// Its draws that the config no longer uses, with their text. Nothing else says what they were.
    earlier_draws: Vec<(&'a Slot, Option<&'a str>)>,
    /// If it has no value now, the one that git's `HEAD` gives it. That may be sealed.
    committed: Option<Option<String>>,
}

impl Reading<'_> {
    fn may_be_read(&self) -> bool {
        self.has_value || self.has_traces || self.committed.is_some()
    }

    /// Whether `new` only gives back the value that it has lost.
    fn is_restored_by(&self, new: Option<&str>) -> bool {
        let mut earlier = self.earlier_draws.iter().map(|&(_, text)| text);
        !self.has_value
            && new.is_some()
            && (self.committed.as_ref().and_then(Option::as_deref) == new
                || earlier.any(|text| text == new))
    }
}

impl Step<'_> {
    pub(super) fn first_start_changes(&self) -> Result<Vec<Diagnostic>> {
        let (project, environment) = (self.before.project, self.before.environment());
        let mut refusals = Vec::new();
        if !self.before.exists() {
            return Ok(refusals);
        }
        let mut touched = Vec::new();
        for (name, service) in environment.services() {
            let Some(database) = project.engine.dialect().database(service) else { continue };
            let old = values(&self.before, name);
            let new = values(&self.after, self.draft.renaming.service(name));
            let differs = database.read_once.iter().any(|key| old.get(key) != new.get(key));
            if differs || self.draft.prune {
                touched.push(Touched { name, service, database, old, new, differs });
            }
        }
        // A state that was removed took its databases with it.
        let asks_git = self.before.has_state() && touched.iter().any(|touched| touched.differs);
        let head = if asks_git { project.at_head()? } else { None };
        let committed = match head.as_ref().map(|head| head.load(&environment.name)) {
            Some(Err(error)) if error.is_from_git() => return Err(error),
            loaded => loaded.and_then(Result::ok),
        };
        for touched in &touched {
            for key in self.changed_keys(touched, committed.as_ref()) {
                refusals.push(refusal(touched.name, touched.service, key));
            }
        }
        Ok(refusals)
    }

    fn changed_keys<'a>(
        &self,
        touched: &Touched<'a>,
        head: Option<&Loaded<'_>>,
    ) -> Vec<&'a String> {
        let &Touched { name, database, ref old, ref new, .. } = touched;
        let renaming = self.draft.renaming;
        let head = head.filter(|head| head.try_release(name).is_ok());
        let mut committed = head.map(|head| values(head, name)).unwrap_or_default();
        let mut changed = Vec::new();
        for key in &database.read_once {
            let mut reading = reading(&self.before, name, key, old);
            reading.committed = committed.remove(key);
            let is_password =
                database.variables.get(key).is_some_and(|pieces| pieces.contains(&Piece::Password));
            if is_password && !reading.may_be_read() {
                // It cannot have started.
                return Vec::new();
            }
            let new_value = new.get(key).and_then(Option::as_deref);
            let is_replaced = old.get(key) != new.get(key)
                && reading.may_be_read()
                && !reading.is_restored_by(new_value);
            let is_forgotten = reading.earlier_draws.iter().any(|&(slot, text)| {
                !self.after.state.entries.contains_key(&renaming.slot(slot)) && text != new_value
            });
            if is_replaced || is_forgotten {
                changed.push(key);
            }
        }
        changed
    }
}

/// The variables of `service` that resolve, and are not empty.
fn values(loaded: &Loaded<'_>, service: &str) -> Values {
    let mut values = loaded.resolved(service);
    values.retain(|_, value| value.as_deref() != Some(""));
    values
}

fn reading<'a>(loaded: &'a Loaded<'_>, service: &str, key: &str, values: &Values) -> Reading<'a> {
    let mut sources = BTreeSet::from([Address::new(Some(service), key)]);
    if let Ok(explanation) = loaded.project.engine.explain(loaded.environment(), service, key) {
        let names = explanation.sources.iter().map(|source| &source.name);
        sources.extend(names.filter_map(|name| loaded.address(&name.service, &name.key)));
    }
    // What a `set` covers was given up then.
    sources.retain(|address| !loaded.is_set(address));

    let mut reading = Reading {
        has_value: values.contains_key(key)
            && !sources.iter().any(|source| loaded.awaits_a_draw(source)),
        // A new variable of an app may hide the shared one that the key meant.
        has_traces: sources.iter().any(|source| {
            source.service.as_deref() != Some(service)
                && loaded.is_set(&Address::new(None, &source.key))
        }),
        ..Reading::default()
    };
    for (slot, entry) in sources.iter().flat_map(|source| loaded.state.draws_of(source)) {
        reading.has_traces = true;
        reading.earlier_draws.extend(loaded.is_orphan(slot).then(|| (slot, entry.text())));
    }
    reading
}

fn refusal(name: &str, service: &Service, key: &str) -> Diagnostic {
    let how = match &service.kind {
        Kind::Database(kind) if kind == "postgres" => "ALTER ROLE or ALTER DATABASE",
        Kind::Database(kind) if kind == "mysql" => "ALTER USER or CREATE DATABASE",
        Kind::Database(kind) if kind == "mongo" => "db.changeUserPassword() or db.createUser()",
        _ => "its own tools",
    };
    let message = format!(
        "{name} reads {key} only at its first start, so a database that has started would keep the old value"
    );
    Diagnostic::new("first_start_only", message).with_help(format!(
        "note that value with `varlace get`, on the config from before any edit to it. Then repeat this \
         with --force, and change it inside the database with {how}"
    ))
}
