//! What a database reads only when its data directory is first made.

use std::collections::{BTreeMap, BTreeSet};

use varlace::dialect::{Database, Piece};
use varlace::{Kind, Service};

use super::Step;
use crate::state::Slot;
use crate::{Address, Diagnostic, Loaded};

/// What a database may have read under one key.
struct Reading<'a> {
    /// Whether the key has a true value yet.
    has_value: bool,
    /// The draws that the key had before the config was edited. Nothing else says what they were.
    earlier_draws: Vec<&'a Slot>,
}

impl Reading<'_> {
    fn may_be_read(&self) -> bool {
        self.has_value || !self.earlier_draws.is_empty()
    }
}

impl Step<'_> {
    pub(super) fn first_start_changes(&self) -> Vec<Diagnostic> {
        let (project, environment) = (self.before.project, self.before.environment());
        // One that only a pattern declares does not exist before its first write.
        if !self.before.has_state() && !project.config.names().any(|name| name == environment.name)
        {
            return Vec::new();
        }
        let mut refusals = Vec::new();
        for (name, service) in environment.services() {
            let Some(database) = project.engine.dialect().database(service) else { continue };
            for key in self.changed_keys(name, database) {
                refusals.push(refusal(name, service, key));
            }
        }
        refusals
    }

    fn changed_keys<'d>(&self, name: &str, database: &'d Database) -> Vec<&'d String> {
        let renaming = self.draft.renaming;
        let old = values(&self.before, name);
        let new = values(&self.after, renaming.service(name));
        if !self.draft.prune && database.read_once.iter().all(|key| old.get(key) == new.get(key)) {
            return Vec::new();
        }
        let read = |key: &String| reading(&self.before, name, key, old.contains_key(key));
        let is_password = |key: &&String| {
            database.variables.get(*key).is_some_and(|pieces| pieces.contains(&Piece::Password))
        };
        // It cannot start without its password.
        if !database.read_once.iter().filter(is_password).all(|key| read(key).may_be_read()) {
            return Vec::new();
        }
        let is_changed = |key: &&String| {
            let reading = read(key);
            let is_deleted =
                |slot: &&Slot| !self.after.state.entries.contains_key(&renaming.slot(slot));
            reading.may_be_read() && old.get(*key) != new.get(*key)
                || reading.earlier_draws.iter().any(is_deleted)
        };
        database.read_once.iter().filter(is_changed).collect()
    }
}

/// The variables of `service` that resolve, and are not empty.
fn values(loaded: &Loaded<'_>, service: &str) -> BTreeMap<String, String> {
    let mut values = loaded.resolved(service);
    values.retain(|_, value| !value.is_empty());
    values
}

fn reading<'a>(loaded: &'a Loaded<'_>, service: &str, key: &str, resolves: bool) -> Reading<'a> {
    let mut sources = BTreeSet::from([Address::new(Some(service), key)]);
    if let Ok(explanation) = loaded.project.engine.explain(loaded.environment(), service, key) {
        let names = explanation.sources.iter().map(|source| &source.name);
        sources.extend(names.filter_map(|name| loaded.address(&name.service, &name.key)));
    }
    // What a `set` covers was given up then.
    sources.retain(|address| !loaded.is_set(address));
    Reading {
        has_value: resolves && !sources.iter().any(|address| loaded.awaits_a_draw(address)),
        earlier_draws: loaded.orphans().filter(|slot| sources.contains(&slot.address)).collect(),
    }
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
        "note that value, repeat this with --force, and then change it inside the database with {how}"
    ))
}
