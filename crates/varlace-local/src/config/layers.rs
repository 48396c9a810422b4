//! The config of one environment: its layers merged, as a change set that knows its places.

use std::collections::BTreeMap;
use std::sync::Arc;

use varlace::dialect::domain;
use varlace::{AddService, Change, Kind, Place, Problem, Set, Tier};

use super::Config;
use super::tables::{FileTable, ServiceTable, Values, parse_unquoted};
use super::written::{Rank, WrittenValue, values};
use crate::store::Files;
use crate::{Address, Diagnostic, Location, Result, Source};

#[derive(Debug, Default)]
pub(crate) struct Layered {
    pub(crate) changes: Vec<Change>,
    /// What the config gives each variable.
    pub(crate) values: BTreeMap<Address, WrittenValue>,
    pub(crate) file_values: BTreeMap<Address, WrittenValue>,
    /// What is written for each variable and does not count in this environment.
    pub(crate) overridden: BTreeMap<Address, Vec<WrittenValue>>,
    pub(crate) services: BTreeMap<String, Location>,
}

impl Config {
    /// The environment `name`. A pattern is the base and its own table, and the empty name the base alone.
    pub(crate) fn layered(&self, name: &str, files: &Files) -> Result<Layered> {
        let layers = self.layers(name);
        let mut layered = Layered::default();
        let host = layers.iter().rev().find_map(|layer| layer.host.as_deref());
        layered.changes.push(Change::host_pattern(host));
        for (depth, layer) in layers.iter().enumerate() {
            layered.lay(&self.source, None, &layer.env, Rank { depth, tier: Tier::Shared })?;
        }
        for spanned in self.base.services.keys() {
            let service = spanned.get_ref().as_str();
            let tables: Vec<(usize, &ServiceTable)> = (0..)
                .zip(&layers)
                .filter_map(|(depth, layer)| Some((depth, layer.services.get(spanned)?)))
                .collect();
            let location = Location::new(&self.source, spanned.span());
            layered.services.insert(service.to_owned(), location);
            for &(depth, table) in &tables {
                let rank = Rank { depth, tier: Tier::Variables };
                layered.lay(&self.source, Some(service), &table.connection, rank)?;
                layered.lay(&self.source, Some(service), &table.env, rank)?;
            }
            let file =
                tables.iter().rev().find_map(|(depth, table)| Some((*depth, table.file.as_ref()?)));
            if let Some((depth, path)) = file {
                let missing = Diagnostic::new("io", "there is no such file")
                    .at(Location::new(&self.source, path.span()));
                let source = Arc::new(files.read(path.get_ref())?.ok_or(missing)?);
                let table: FileTable = parse_unquoted(&source)?;
                layered.lay(
                    &source,
                    Some(service),
                    &table.env,
                    Rank { depth, tier: Tier::File },
                )?;
            }
            let strongest_first: Vec<&ServiceTable> =
                tables.iter().rev().map(|&(_, table)| table).collect();
            let kind = strongest_first.iter().find_map(|table| table.kind.clone());
            let kind = kind.map(|kind| kind.into_inner()).unwrap_or_default();
            layered.honour_required(service, kind == Kind::App);
            layered.changes.push(add_service(service, kind, &strongest_first, name).into());
        }
        for (values, place) in
            [(&layered.file_values, Place::File), (&layered.values, Place::Config)]
        {
            layered
                .changes
                .extend(values.iter().map(|(address, value)| change(address, value, place)));
        }
        Ok(layered)
    }
}

fn change(Address { service, key }: &Address, value: &WrittenValue, place: Place) -> Change {
    match (service, value.text.as_deref()) {
        (service, None) => Change::Require { service: service.clone(), key: key.clone() },
        (Some(service), Some(text)) => Set::new(service, key, text).place(place).into(),
        (None, Some(text)) => Set::shared(key, text).place(place).into(),
    }
}

/// Each setting comes from the first of `tables` that has it.
fn add_service(name: &str, kind: Kind, tables: &[&ServiceTable], environment: &str) -> AddService {
    let mut add = AddService::new(name).kind(kind);
    if let Some(port) = tables.iter().find_map(|table| table.port) {
        add = add.port(port.0);
    }
    if let Some(branch) = tables.iter().find_map(|table| table.branch.as_ref()) {
        add = add.branch(branch);
    }
    if let Some(host) = tables.iter().find_map(|table| table.host.as_ref()) {
        add = add.host(host);
    }
    for pattern in tables.iter().find_map(|table| table.domains.as_ref()).into_iter().flatten() {
        add = add.domain(domain(pattern, environment, name));
    }
    add
}

impl Layered {
    /// Lays a table of variables over those before it.
    fn lay(
        &mut self,
        source: &Arc<Source>,
        service: Option<&str>,
        table: &Values,
        rank: Rank,
    ) -> Result<()> {
        for (key, value) in values(source, table, rank)? {
            let address = Address::new(service, key);
            let tier =
                if rank.tier == Tier::File { &mut self.file_values } else { &mut self.values };
            if let Some(weaker) = tier.insert(address.clone(), value) {
                self.overridden.entry(address).or_default().push(weaker);
            }
        }
        Ok(())
    }

    /// All that is written for one variable, whether it counts or not.
    pub(crate) fn written(&self, address: &Address) -> impl Iterator<Item = &WrittenValue> {
        let counted = self.values.get(address).into_iter().chain(self.file_values.get(address));
        counted.chain(self.overridden.get(address).into_iter().flatten())
    }

    /// Where the config or a service's file has the fault of `problem`.
    pub(crate) fn locate(&self, problem: &Problem) -> Option<Location> {
        let service = problem.service().filter(|_| problem.tier() != Some(Tier::Shared));
        let Some(key) = problem.key() else { return self.services.get(service?).cloned() };
        let address = Address::new(service, key);
        let written = match problem.tier() {
            Some(Tier::File) => self.file_values.get(&address)?,
            Some(_) => self.values.get(&address).or(self.file_values.get(&address))?,
            None => return Some(self.written(&address).next()?.key.clone()),
        };
        // Escapes move a span, so where the string has any, all of it is underlined.
        let exact = written.text.as_ref().zip(problem.span()).and_then(|(text, span)| {
            let start = written.value.span.start + written.value.text().find(text.as_str())?;
            Some(Location::new(&written.value.source, start + span.start..start + span.end))
        });
        exact.or(Some(written.value.clone()))
    }
}
