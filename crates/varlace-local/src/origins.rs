//! Where each value of a variable was written, and which hides which.

use std::cmp::Reverse;

use serde::Serialize;
use varlace::ast::Name;
use varlace::{Declaration, Problem, Tier, Variable, VariableView};

use crate::config::WrittenValue;
use crate::load::seen;
use crate::state::Slot;
use crate::{Address, Loaded, Location, Result};

/// Where a variable was written.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum WrittenIn {
    /// `varlace.toml`, or the database kind that it names.
    Config,
    /// The service's own file.
    File,
    /// The state, by `set` or `import`.
    State,
    /// The user's own file, by `set --local`.
    Local,
    /// Nowhere: the platform gives it.
    Injected,
}

/// One value of a variable, and its place.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Origin {
    /// Its service and key. A shared variable has no service.
    #[serde(flatten)]
    pub address: Address,
    /// Its tier.
    pub tier: Tier,
    /// Where to change it.
    pub written_in: WrittenIn,
    /// Its file and line. For a database's own variable, that is where the service is declared.
    #[serde(flatten)]
    pub location: Option<Location>,
    /// Its text, with secrets hidden.
    #[serde(flatten)]
    pub variable: VariableView,
}

/// A value that another hides.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Hidden {
    /// The value that does not count.
    pub value: Origin,
    /// The one that does.
    pub by: Origin,
}

/// Where a variable's value comes from.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Explanation {
    /// The masked value, if it resolves.
    pub value: Option<String>,
    /// Why it does not.
    pub problem: Option<Problem>,
    /// The variable, then each that it reaches: once, depth first.
    pub sources: Vec<Explained>,
}

/// One variable of an [`Explanation`], under the name by which it is reached.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Explained {
    /// The value that counts.
    #[serde(flatten)]
    pub origin: Origin,
    /// What is declared of it.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub declaration: Option<Declaration>,
    /// The values that it hides.
    pub shadows: Vec<Origin>,
    /// What it references, each once.
    pub references: Vec<Name>,
}

impl Loaded<'_> {
    /// Where the value that `service` sees under `key` comes from, file by file.
    pub fn explain(&self, service: &str, key: &str) -> Result<Explanation> {
        let explanation = self.project.engine.explain(self.environment(), service, key)?;
        let mut sources = Vec::new();
        for source in explanation.sources {
            let address = Address::new(Some(&source.name.service), &source.name.key);
            let mut tiers = vec![(source.tier, source.variable)];
            tiers.extend(source.shadows.into_iter().map(|shadow| (shadow.tier, shadow.variable)));
            let injected = tiers.pop().filter(|(tier, _)| *tier == Tier::Injected);
            let injected = injected.map(|(tier, variable)| Origin {
                address: address.clone(),
                tier,
                written_in: WrittenIn::Injected,
                location: None,
                variable,
            });
            let mut origins = self.origins(&address).into_iter().chain(injected);
            if let Some(origin) = origins.next().or_else(|| self.declared_origin(&address)) {
                let origin = Origin { address, ..origin };
                sources.push(Explained {
                    origin,
                    declaration: source.declaration,
                    shadows: origins.collect(),
                    references: source.references,
                });
            }
        }
        Ok(Explanation { value: explanation.value, problem: explanation.problem, sources })
    }

    /// The values of the config and of services' files that would count, but for a `set`.
    pub fn hidden(&self) -> Vec<Hidden> {
        let set = self.state.set_values().map(|(address, _)| address);
        set.filter_map(|address| self.hidden_by(address)).collect()
    }

    /// What the value that is set at `address` hides in the config, and the apps' own values that hide it.
    pub(crate) fn hidden_around(&self, address: &Address) -> Vec<Hidden> {
        let mut hidden = Vec::from_iter(self.hidden_by(address));
        let (None, key) = (&address.service, &address.key) else { return hidden };
        for (name, service) in self.environment().services() {
            if !service.variables.contains_key(key) && !service.file.contains_key(key) {
                continue;
            }
            let is_the_set = |origin: &Origin| {
                origin.address == *address && origin.written_in == WrittenIn::State
            };
            let mut origins = self.origins(&Address::new(Some(name), key)).into_iter();
            let by = origins.next();
            hidden.extend(origins.find(is_the_set).zip(by).map(|(value, by)| Hidden { value, by }));
        }
        hidden
    }

    fn hidden_by(&self, address: &Address) -> Option<Hidden> {
        seen(&self.configured, address)?.outline()?;
        let by = self.set_origin(address).filter(|_| self.is_set(address))?;
        let tier = match &address.service {
            Some(service) => self.configured.variable(service, &address.key)?.0,
            None => Tier::Shared,
        };
        let hidden = if tier == Tier::Shared { &Address::new(None, &address.key) } else { address };
        let values =
            if tier == Tier::File { &self.layered.file_values } else { &self.layered.values };
        Some(Hidden { value: self.config_origin(hidden, values.get(hidden)?), by })
    }

    /// Each value that is written for what is seen at `address`: the one that counts, then those that it hides.
    pub(crate) fn origins(&self, address: &Address) -> Vec<Origin> {
        let local = self.override_of(address).map(|(address, variable)| {
            let location = self.overrides.as_ref().and_then(|local| local.location.as_ref());
            self.origin(address, WrittenIn::Local, location, variable)
        });
        local.into_iter().chain(self.committed_origins(address)).collect()
    }

    fn committed_origins(&self, address: &Address) -> Vec<Origin> {
        let mut origins = self.origins_at(address);
        let Some(name) = &address.service else { return origins };
        if self.committed.service(name).is_some_and(|service| service.inherits()) {
            origins.extend(self.origins_at(&Address::new(None, &address.key)));
        }
        // What is required, or satisfies that, can hide a value of a higher tier.
        let Some((tier, variable)) = self.committed.variable(name, &address.key) else {
            return Vec::new();
        };
        let counts = |origin: &Origin| match variable.outline() {
            Some(_) => origin.tier == tier,
            None => origin.variable.written.is_none(),
        };
        let first = origins.iter().position(counts).unwrap_or(0);
        origins.get_mut(..=first).unwrap_or_default().rotate_right(1);
        origins
    }

    fn origins_at(&self, address: &Address) -> Vec<Origin> {
        let mut written: Vec<&WrittenValue> = self.layered.written(address).collect();
        written.sort_by_key(|value| Reverse((value.rank.tier, value.rank.depth)));
        let mut origins = Vec::from_iter(self.set_origin(address));
        // A database's own variable is written nowhere, but its service is.
        if let Some(variable) = self.configured.stored(address)
            && !variable.is_required()
            && !self.layered.values.contains_key(address)
        {
            let service = address.service.as_ref().and_then(|name| self.layered.services.get(name));
            origins.push(self.origin(address, WrittenIn::Config, service, variable));
        }
        origins.extend(written.into_iter().map(|value| self.config_origin(address, value)));
        origins
    }

    /// For a variable that nothing gives a value, where it is declared.
    pub(crate) fn declared_origin(&self, address: &Address) -> Option<Origin> {
        let (address, declared) = self.layered.declared_for(address)?;
        Some(self.origin_in(declared.rank.tier, address, &declared.key, &Variable::required()))
    }

    fn set_origin(&self, address: &Address) -> Option<Origin> {
        let slot = Slot::set(address.clone());
        let entry = self.state.entries.get(&slot)?;
        let variable = self.committed.stored(address)?;
        let counts = !entry.is_placeholder() || seen(&self.configured, address).is_none();
        counts
            .then(|| self.origin(address, WrittenIn::State, self.state.lines.get(&slot), variable))
    }

    fn config_origin(&self, address: &Address, written: &WrittenValue) -> Origin {
        let counts =
            self.layered.values.get(address).is_some_and(|value| std::ptr::eq(value, written));
        let as_typed = written.variable();
        // Only one that was evaluated says whether it holds a secret.
        let variable = self.configured.stored(address).filter(|_| counts).unwrap_or(&as_typed);
        self.origin_in(written.rank.tier, address, &written.key, variable)
    }

    /// In the config, or in a service's file.
    fn origin_in(
        &self,
        tier: Tier,
        address: &Address,
        key: &Location,
        variable: &Variable,
    ) -> Origin {
        let written_in = if tier == Tier::File { WrittenIn::File } else { WrittenIn::Config };
        Origin { tier, ..self.origin(address, written_in, Some(key), variable) }
    }

    fn origin(
        &self,
        address: &Address,
        written_in: WrittenIn,
        location: Option<&Location>,
        variable: &Variable,
    ) -> Origin {
        Origin {
            address: address.clone(),
            tier: if address.service.is_some() { Tier::Variables } else { Tier::Shared },
            written_in,
            location: location.cloned(),
            variable: VariableView::of(self.project.engine.dialect(), variable),
        }
    }
}
