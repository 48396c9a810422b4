//! An environment as rows: one for each service, and one for each variable.

use std::collections::BTreeSet;

use serde::Serialize;
use varlace::{Edits, Environment, Settings, Variable};

use crate::Row;

/// What such a row holds.
#[derive(Clone, Copy, PartialEq, Serialize)]
#[serde(untagged)]
pub(crate) enum Content<'a> {
    Settings(&'a Settings),
    Variable(&'a Variable),
}

impl<'a> Content<'a> {
    pub(crate) fn at(environment: &'a Environment, row: &Row) -> Option<Self> {
        match row {
            Row::Service(name) => Some(Self::Settings(&environment.service(name)?.settings)),
            Row::Variable(address) => environment.stored(address).map(Self::Variable),
            _ => None,
        }
    }
}

/// A row that comes, goes or is replaced.
pub(crate) struct RowChange<'a> {
    pub(crate) row: Row,
    pub(crate) old: Option<Content<'a>>,
    pub(crate) new: Option<Content<'a>>,
}

impl<'a> RowChange<'a> {
    /// Every row of an environment, as one that comes.
    pub(crate) fn all(environment: &'a Environment) -> impl Iterator<Item = Self> {
        let services = environment
            .services()
            .map(|(name, service)| (Row::Service(name.into()), Content::Settings(service)));
        let variables = environment
            .all_stored()
            .map(|(address, variable)| (Row::Variable(address), Content::Variable(variable)));
        services.chain(variables).map(|(row, new)| Self { row, old: None, new: Some(new) })
    }

    /// The rows that differ, where `edits` lead from `before` to `after`.
    pub(crate) fn between(
        before: &'a Environment,
        after: &'a Environment,
        edits: &Edits,
    ) -> Vec<Self> {
        let mut rows = BTreeSet::new();
        rows.extend(edits.addresses().cloned().map(Row::Variable));
        rows.extend(edits.added.keys().chain(edits.updated.keys()).cloned().map(Row::Service));
        // The edits do not list the variables that go or move with their service.
        for name in edits.moved() {
            rows.insert(Row::Service(name.clone()));
            for service in before.service(name).into_iter().chain(after.service(name)) {
                rows.extend(service.all_stored(name).map(|(address, _)| Row::Variable(address)));
            }
        }
        let change =
            |row| Self { old: Content::at(before, &row), new: Content::at(after, &row), row };
        rows.into_iter().map(change).filter(|change| change.old != change.new).collect()
    }
}
