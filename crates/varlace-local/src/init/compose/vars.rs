//! The group that takes the place of `.env`: one variable for each line of that, and for each `${NAME}`.

use std::collections::{BTreeMap, BTreeSet};

use varlace::Address;

use super::files::Files;
use crate::Result;
use crate::compose::{COMPOSE_GROUP, from_shell};
use crate::init::interpolation::{self, Operation, Part, Use};
use crate::init::piece::{Fallback, Piece};
use crate::init::scope::{Binding, Scope};
use crate::init::sketch::{Content, Sketch, Variable};

/// What a name that has no value is to be.
enum Lacking<'a> {
    Required,
    /// Each use has this default, which so becomes its value.
    Defaulted(&'a [Part]),
    Optional,
    /// `.env` gives it empty text, and each use takes that.
    Empty,
}

/// Adds the group's variables. Gives the scope in which the other files are read.
pub(super) fn define(files: &Files, sketch: &mut Sketch) -> Result<Scope> {
    let at = |name: &str| Address::new(Some(COMPOSE_GROUP), name);
    let mut uses: BTreeMap<&str, Vec<&Use>> = BTreeMap::new();
    for used in files.uses() {
        uses.entry(&used.name).or_default().push(used);
    }
    let lines = files.project.iter().filter(|entry| entry.value.is_some());
    // The `$word` of a password is no variable, unless something says so.
    uses.retain(|name, uses| {
        files.defined.contains(*name)
            || uses.iter().any(|used| used.is_braced)
            || from_shell(name).is_some()
    });

    let bare_keys = files.bare_keys();
    let (mut scope, mut defaulted) = (Scope::default(), Vec::new());
    let mut lack = |name: &str, is_set: bool, scope: &mut Scope| {
        let lacking =
            lacking(uses.get(name).map_or(&[], Vec::as_slice), is_set, bare_keys.contains(name));
        let value = Binding::Value(vec![Piece::reference(at(name))]);
        let (content, binding) = match lacking {
            Lacking::Required => (Content::Required, value),
            Lacking::Optional => {
                (Content::Optional, Binding::Absent { variable: Some(at(name)), is_set })
            }
            Lacking::Empty => (Content::Value(Vec::new()), value),
            Lacking::Defaulted(parts) => {
                defaulted.push((at(name), parts));
                (Content::Value(Vec::new()), value)
            }
        };
        scope.bindings.insert(name.to_owned(), binding);
        content
    };
    for name in uses.keys().filter(|name| !files.defined.contains(**name)) {
        sketch.insert(COMPOSE_GROUP, name, Variable::new(lack(name, false, &mut scope)));
    }
    // A line sees only those above it.
    for entry in lines {
        let pieces = scope.pieces(entry.value.as_deref().unwrap_or_default(), &at(&entry.key))?;
        let content = if pieces.is_empty() && entry.is_last {
            lack(&entry.key, true, &mut scope)
        } else {
            let binding = Binding::of_line(&pieces, entry.is_last.then(|| at(&entry.key)));
            scope.bindings.insert(entry.key.clone(), binding);
            Content::Value(pieces)
        };
        if entry.is_last {
            let description = entry.description.clone();
            sketch.insert(
                COMPOSE_GROUP,
                &entry.key,
                Variable { description, ..Variable::new(content) },
            );
        }
    }
    for (address, parts) in defaulted {
        let description = sketch.get(&address).and_then(|variable| variable.description.clone());
        let content = Content::Value(scope.pieces(parts, &address)?);
        sketch.insert(
            COMPOSE_GROUP,
            &address.key,
            Variable { description, ..Variable::new(content) },
        );
    }
    for name in uses.keys() {
        if let Some(variable) = sketch.get_mut(&at(name)) {
            variable.local =
                from_shell(name).filter(|text| Some(text.as_str()) != variable.literal());
        }
    }
    Ok(scope)
}

/// Drops each name that only ever meant an earlier line of an `env_file`. One that only Compose itself
/// takes from the shell, such as `${PWD}` in a volume, stays the shell's.
pub(super) fn drop_unused(files: &Files, sketch: &mut Sketch) {
    let mut needed = BTreeSet::from_iter(files.project.iter().map(|entry| entry.key.clone()));
    let for_compose = interpolation::uses(&files.others).into_iter().map(|used| used.name.clone());
    needed.extend(for_compose.filter(|name| from_shell(name).is_none()));
    for reference in sketch.references_mut() {
        let default = match &reference.default {
            Some(Fallback::Variable(other)) => Some(other),
            _ => None,
        };
        let targets = default.into_iter().chain([&reference.target]);
        needed.extend(
            targets
                .filter(|target| target.service() == Some(COMPOSE_GROUP))
                .map(|target| target.key.clone()),
        );
    }
    if let Some(group) = sketch.services.get_mut(COMPOSE_GROUP) {
        group.variables.retain(|key, _| needed.contains(key));
    }
}

fn lacking<'a>(uses: &[&'a Use], is_set: bool, stands_alone: bool) -> Lacking<'a> {
    let counts = |used: &Use| !is_set || used.minds_empty;
    let default_of = |used: &'a Use| match &used.operation {
        Operation::Default(parts) if counts(used) && !parts.is_empty() => Some(parts.as_slice()),
        _ => None,
    };
    let first = uses.first().and_then(|&used| default_of(used));
    match first {
        _ if uses.iter().any(|used| used.operation == Operation::Required && counts(used)) => {
            Lacking::Required
        }
        Some(parts) if !stands_alone && uses.iter().all(|used| default_of(used) == first) => {
            Lacking::Defaulted(parts)
        }
        _ if is_set && uses.iter().all(|used| !used.minds_empty) => Lacking::Empty,
        _ => Lacking::Optional,
    }
}
