//! The config of one environment: its layers merged, as a change set that knows its places.

use std::collections::BTreeMap;
use std::sync::Arc;

use toml::Value;
use varlace::{AddService, Change, Place, Problem, Set, Tier};

use super::Config;
use super::tables::{FileTable, ServiceTable, Values, parse};
use crate::files::Files;
use crate::{Address, Diagnostic, Error, Location, Result, Source};

/// A variable as a TOML file has it.
#[derive(Clone, Debug)]
pub(crate) struct WrittenValue {
    /// `None` is `{ required = true }`.
    pub(crate) text: Option<String>,
    key: Location,
    pub(crate) value: Location,
}

/// Reads a table of variables. A number, a boolean or a date is its text as typed.
pub(super) fn values<'a>(
    source: &Arc<Source>,
    table: &'a Values,
) -> Result<Vec<(&'a str, WrittenValue)>> {
    let (mut values, mut errors) = (Vec::new(), Vec::new());
    for (name, raw) in table {
        let (key, value) = (Location::new(source, name.span()), Location::new(source, raw.span()));
        let text = match raw.get_ref() {
            Value::String(text) => Some(text.clone()),
            Value::Table(table)
                if table.len() == 1 && table.get("required") == Some(&Value::Boolean(true)) =>
            {
                None
            }
            Value::Table(_) | Value::Array(_) => {
                let message = "a value is text, a number, a boolean or { required = true }; put a key with a dot in quotes";
                errors.push(Diagnostic::new("bad_config", message).at(key));
                continue;
            }
            _ => Some(value.text().to_owned()),
        };
        values.push((name.get_ref().as_str(), WrittenValue { text, key, value }));
    }
    if errors.is_empty() { Ok(values) } else { Err(Error(errors)) }
}

#[derive(Debug, Default)]
pub(crate) struct Layered {
    pub(crate) changes: Vec<Change>,
    pub(crate) values: BTreeMap<Address, WrittenValue>,
    file_values: BTreeMap<Address, WrittenValue>,
    services: BTreeMap<String, Location>,
}

impl Config {
    /// The environment `name`. The empty name is the base alone.
    pub(crate) fn layered(&self, name: &str, files: &Files) -> Result<Layered> {
        let mut layered = Layered::default();
        layered.changes.push(Change::host_pattern(
            self.layers(name).filter_map(|layer| layer.host.as_deref()).last(),
        ));
        for layer in self.layers(name) {
            layered.values.extend(addressed(None, values(&self.source, &layer.env)?));
        }
        for spanned in self.base.services.keys() {
            let service = spanned.get_ref().as_str();
            let tables: Vec<&ServiceTable> =
                self.layers(name).filter_map(|layer| layer.services.get(spanned)).collect();
            layered
                .services
                .insert(service.to_owned(), Location::new(&self.source, spanned.span()));
            layered.changes.push(add_service(service, &tables, name).into());
            for table in tables.iter().flat_map(|table| [&table.connection, &table.env]) {
                layered.values.extend(addressed(Some(service), values(&self.source, table)?));
            }
            if let Some(path) = tables.iter().rev().find_map(|table| table.file.as_ref()) {
                let missing = || {
                    Diagnostic::new("io", "there is no such file")
                        .at(Location::new(&self.source, path.span()))
                };
                let source = Arc::new(files.read(path.get_ref())?.ok_or_else(missing)?);
                layered.file_values.extend(addressed(
                    Some(service),
                    values(&source, &parse::<FileTable>(&source)?.env)?,
                ));
            }
        }
        for (values, place) in
            [(&layered.file_values, Place::File), (&layered.values, Place::Config)]
        {
            layered.changes.extend(values.iter().map(|(Address { service, key }, value)| {
                match (service, value.text.as_deref()) {
                    (service, None) => {
                        Change::Require { service: service.clone(), key: key.clone() }
                    }
                    (Some(service), Some(text)) => Set::new(service, key, text).place(place).into(),
                    (None, Some(text)) => Set::shared(key, text).place(place).into(),
                }
            }));
        }
        Ok(layered)
    }
}

fn addressed(
    service: Option<&str>,
    values: Vec<(&str, WrittenValue)>,
) -> impl Iterator<Item = (Address, WrittenValue)> {
    values.into_iter().map(move |(key, value)| (Address::new(service, key), value))
}

fn add_service(name: &str, tables: &[&ServiceTable], environment: &str) -> AddService {
    let strongest = || tables.iter().rev();
    let kind = strongest().find_map(|table| table.kind.clone()).map(|kind| kind.into_inner());
    let domains = strongest().find_map(|table| table.domains.as_ref()).into_iter().flatten();
    let mut add = AddService::new(name).kind(kind.unwrap_or_default());
    add = strongest().find_map(|table| table.port).into_iter().fold(add, AddService::port);
    add = strongest()
        .find_map(|table| table.branch.as_ref())
        .into_iter()
        .fold(add, AddService::branch);
    add = strongest().find_map(|table| table.host.as_ref()).into_iter().fold(add, AddService::host);
    domains
        .map(|domain| domain.replace("{environment}", environment).replace("{slug}", name))
        .fold(add, AddService::domain)
}

impl Layered {
    /// Where the config or a service's file has the fault of `problem`.
    pub(crate) fn locate(&self, problem: &Problem) -> Option<Location> {
        let service = problem.service().filter(|_| problem.tier() != Some(Tier::Shared));
        let Some(key) = problem.key() else { return self.services.get(service?).cloned() };
        let address = Address::new(service, key);
        let written = match problem.tier() {
            Some(Tier::File) => self.file_values.get(&address)?,
            Some(_) => self.values.get(&address)?,
            None => {
                return Some(
                    self.values.get(&address).or(self.file_values.get(&address))?.key.clone(),
                );
            }
        };
        // Escapes move a span, so where the string has any, all of it is underlined.
        let exact = written.text.as_ref().zip(problem.span()).and_then(|(text, span)| {
            let start = written.value.span.start + written.value.text().find(text.as_str())?;
            Some(Location::new(&written.value.source, start + span.start..start + span.end))
        });
        exact.or(Some(written.value.clone()))
    }
}
