//! The config of one environment: its layers merged, as a change set that knows its places.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use toml::Spanned;
use varlace::ast::ErrorKind;
use varlace::dialect::domain;
use varlace::{
    AddService, Cause, Change, OutsideAddress, Place, Problem, Problems, Set, Settings, Tier,
};

use super::Config;
use super::declared::Declared;
use super::tables::{FileTable, Layer, ServiceTable, Values, parse_unquoted, settings};
use super::written::{Content, Rank, WrittenValue, entries};
use crate::store::Files;
use crate::{Address, Diagnostic, Error, Location, Result, Source};

#[derive(Debug, Default)]
pub(crate) struct Layered {
    /// The changes that give it its host pattern and its services.
    skeleton: Vec<Change>,
    /// What the config gives each variable.
    pub(crate) values: BTreeMap<Address, WrittenValue>,
    pub(crate) file_values: BTreeMap<Address, WrittenValue>,
    /// What is written for each variable and does not count in this environment.
    pub(crate) overridden: BTreeMap<Address, Vec<WrittenValue>>,
    /// What the config and the services' files declare.
    pub(crate) declared: BTreeMap<Address, Declared>,
    /// The keys that are required anywhere. Most configs have few.
    pub(super) required_keys: BTreeSet<String>,
    pub(crate) services: BTreeMap<String, Location>,
    /// The services that have `enabled = false` here.
    pub(crate) disabled: BTreeSet<String>,
}

/// The tables as they are laid, the weakest of each variable first.
#[derive(Default)]
struct Laid {
    values: Vec<(Address, WrittenValue)>,
    declared: Vec<(Address, Declared)>,
}

impl Config {
    /// The environment `name`. A pattern is the base and its own table, and the empty name the base alone.
    pub(crate) fn layered(&self, name: &str, files: &Files) -> Result<Layered> {
        let layers = self.layers(name)?;
        let (mut layered, mut laid) = (Layered::default(), Laid::default());
        let host = layers.iter().rev().find_map(|layer| layer.host.as_deref());
        layered.skeleton.push(Change::host_pattern(host));
        for (depth, layer) in layers.iter().enumerate() {
            lay(&mut laid, &self.source, None, &layer.env, Rank { depth, tier: Tier::Shared })?;
        }
        let mut services = Vec::new();
        for spanned in self.base.services.keys() {
            let service = spanned.get_ref();
            if !self.is_enabled(&layers, spanned) {
                layered.disabled.insert(service.clone());
                continue;
            }
            layered.services.insert(service.clone(), Location::new(&self.source, spanned.span()));
            let mut settings = self.lay_service(&mut laid, &layers, spanned, files)?;
            for pattern in &mut settings.domains {
                *pattern = domain(pattern, name, service);
            }
            services.push(AddService::with_settings(service, settings));
        }
        let apps = services.iter().filter(|add| add.settings.inherits());
        let apps = BTreeSet::from_iter(apps.map(|add| add.service.as_str()));
        layered.add_up_declarations(laid.declared, &laid.values, |name| apps.contains(name));
        layered.take_strongest(laid.values);
        for add in services {
            layered.honour_required(&add.service, add.settings.inherits());
            layered.skeleton.push(add.into());
        }
        Ok(layered)
    }

    /// Lays a service's tables and its file, and gives its settings.
    fn lay_service(
        &self,
        laid: &mut Laid,
        layers: &[&Layer],
        name: &Spanned<String>,
        files: &Files,
    ) -> Result<Settings> {
        let service = Some(name.get_ref().as_str());
        let mut tables: Vec<&ServiceTable> = Vec::new();
        let mut file = None;
        for (depth, layer) in layers.iter().enumerate() {
            let Some(table) = layer.services.get(name) else { continue };
            let rank = Rank { depth, tier: Tier::Variables };
            lay(laid, &self.source, service, &table.connection, rank)?;
            lay(laid, &self.source, service, &table.env, rank)?;
            file = table.file.as_ref().map(|path| (depth, path)).or(file);
            tables.push(table);
        }
        if let Some((depth, path)) = file {
            let missing = Diagnostic::new("io", "there is no such file")
                .at(Location::new(&self.source, path.span()));
            let source = Arc::new(files.read(path.get_ref())?.ok_or(missing)?);
            let table: FileTable = parse_unquoted(&source)?;
            lay(laid, &source, service, &table.env, Rank { depth, tier: Tier::File })?;
        }
        Ok(settings(&tables))
    }
}

fn lay(
    laid: &mut Laid,
    source: &Arc<Source>,
    service: Option<&str>,
    table: &Values,
    rank: Rank,
) -> Result<()> {
    let entries = entries(source, table, rank)?;
    for (key, value) in entries.values {
        laid.values.push((Address::new(service, key), value));
    }
    for (key, declared) in entries.declared {
        laid.declared.push((Address::new(service, key), declared));
    }
    Ok(())
}

fn change(Address { service, key, .. }: &Address, value: &WrittenValue, place: Place) -> Change {
    match (service, &value.content) {
        (Some(service), Content::Text(text)) => Set::new(service, key, &**text).place(place).into(),
        (None, Content::Text(text)) => Set::shared(key, &**text).place(place).into(),
        (_, Content::Required | Content::Optional) => {
            Change::Require { service: service.clone(), key: key.clone() }
        }
        (_, Content::Outside(address)) => {
            let from = address.as_str().into();
            Change::SetFrom { service: service.clone(), key: key.clone(), from, place }
        }
    }
}

fn missing_service(problem: &Problem) -> Option<&str> {
    let Cause::Language(kind) = problem.cause() else { return None };
    match kind {
        ErrorKind::UnknownService { service, .. } | ErrorKind::UnknownHost { service, .. } => {
            service.shown()
        }
        ErrorKind::MissingService { target, .. } => target.service().shown(),
        _ => None,
    }
}

impl Layered {
    /// The change set that makes the environment from nothing.
    pub(crate) fn changes(&self) -> impl Iterator<Item = Change> {
        let of_files =
            self.file_values.iter().map(|(address, value)| change(address, value, Place::File));
        let own = self.values.iter().map(|(address, value)| change(address, value, Place::Config));
        let declared = self.declared.iter().map(|(address, declared)| Change::Declare {
            service: address.service.clone(),
            key: address.key.clone(),
            declaration: declared.declaration.clone(),
        });
        self.skeleton.iter().cloned().chain(of_files).chain(own).chain(declared)
    }

    fn take_strongest(&mut self, mut laid: Vec<(Address, WrittenValue)>) {
        let required = laid.iter().filter(|(_, value)| value.awaits_a_value());
        self.required_keys = required.map(|(address, _)| address.key.clone()).collect();
        // A service has one file, so nothing in that is overridden.
        self.file_values =
            laid.extract_if(.., |(_, value)| value.rank.tier == Tier::File).collect();
        laid.sort_by(|(first, _), (second, _)| first.cmp(second));
        laid.dedup_by(|(address, stronger), (known, kept)| {
            if address == known {
                let weaker = std::mem::replace(kept, stronger.clone());
                self.overridden.entry(address.clone()).or_default().push(weaker);
            }
            address == known
        });
        self.values = laid.into_iter().collect();
    }

    /// The outside values that count, each with its place.
    pub(crate) fn outside(&self) -> impl Iterator<Item = (&OutsideAddress, &Location)> {
        let all = self.values.values().chain(self.file_values.values());
        all.filter_map(|written| match &written.content {
            Content::Outside(address) => Some((address, &written.value)),
            Content::Text(_) | Content::Required | Content::Optional => None,
        })
    }

    /// All that is written for one variable, whether it counts or not.
    pub(crate) fn written(&self, address: &Address) -> impl Iterator<Item = &WrittenValue> {
        let counted = self.values.get(address).into_iter().chain(self.file_values.get(address));
        counted.chain(self.overridden.get(address).into_iter().flatten())
    }

    /// What is declared at `address`, or else of the shared variable, with which of the two that is.
    pub(crate) fn declared_for(&self, address: &Address) -> Option<(&Address, &Declared)> {
        let of_shared = || self.declared.get_key_value(&Address::new(None, &address.key));
        self.declared.get_key_value(address).or_else(of_shared)
    }

    /// The errors of its change set, each with its place.
    pub(crate) fn located(&self, refused: &Problems) -> Error {
        let located = |problem| self.diagnostic(problem).at(self.locate(problem));
        Error(refused.errors.iter().map(located).collect())
    }

    /// A problem of the engine, which knows nothing of the services that are not enabled.
    pub(crate) fn diagnostic(&self, problem: &Problem) -> Diagnostic {
        let diagnostic = Diagnostic::from(problem);
        match missing_service(problem).filter(|&name| self.disabled.contains(name)) {
            Some(name) => diagnostic.with_help(format!(
                "{name} has `enabled = false` here; enable it, or use it only in the environments that have it"
            )),
            None => diagnostic,
        }
    }

    /// Where the config or a service's file has the fault of `problem`.
    pub(crate) fn locate(&self, problem: &Problem) -> Option<Location> {
        let service = problem.owner();
        let Some(key) = problem.key() else { return self.services.get(service?).cloned() };
        let address = Address::new(service, key);
        let written = match problem.tier() {
            Some(Tier::File) => self.file_values.get(&address),
            Some(_) => self.values.get(&address).or(self.file_values.get(&address)),
            None => self.written(&address).next(),
        };
        let Some(written) = written.filter(|_| problem.code() != "invalid_declaration") else {
            return self.declared_for(&address).map(|(_, declared)| declared.key.clone());
        };
        if problem.tier().is_none() {
            return Some(written.key.clone());
        }
        // Escapes move a span, so where the string has any, all of it is underlined.
        let exact = written.text().zip(problem.span()).and_then(|(text, span)| {
            let start = written.value.span.start + written.value.text().find(text)?;
            Some(Location::new(&written.value.source, start + span.start..start + span.end))
        });
        exact.or(Some(written.value.clone()))
    }
}
