//! Variables as they were written, and where.

use std::collections::BTreeSet;

use serde::Serialize;
use varlace::{Subject, Tier, VariableView};

use crate::{Address, Loaded, Origin, Result, WrittenIn};

/// One variable of a listing.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Listed {
    /// Its service and key. A shared variable has no service.
    #[serde(flatten)]
    pub address: Address,
    /// Its tier.
    pub tier: Tier,
    /// Where to change it.
    pub written_in: WrittenIn,
    /// Its text, with secrets hidden.
    #[serde(flatten)]
    pub variable: VariableView,
    /// The values that it hides, where either was given with `set`: the config does not show those.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub hides: Vec<Origin>,
}

impl Loaded<'_> {
    /// The stored variables that `service` sees, or with `None` those of the shared tier and of every service.
    pub fn list(&self, only: Option<&str>) -> Result<Vec<Listed>> {
        let environment = self.environment();
        if let Some(name) = only {
            self.project.engine.find(environment, Subject::Service(name))?;
        }
        let mut addresses = Vec::new();
        if only.is_none() {
            addresses.extend(environment.shared.keys().map(|key| Address::new(None, key)));
        }
        for (name, service) in environment.services() {
            let mut keys: BTreeSet<&String> =
                service.variables.keys().chain(service.file.keys()).collect();
            match only {
                Some(only) if only != name => continue,
                Some(_) if service.inherits() => keys.extend(environment.shared.keys()),
                _ => {}
            }
            addresses.extend(keys.into_iter().map(|key| Address::new(Some(name), key)));
        }
        Ok(addresses.iter().filter_map(|address| self.listed(address)).collect())
    }

    fn listed(&self, address: &Address) -> Option<Listed> {
        let mut origins = self.origins(address).into_iter();
        let Origin { address, tier, written_in, variable, .. } = origins.next()?;
        let is_news = |hidden: &Origin| {
            let is_by_set = written_in == WrittenIn::State || hidden.written_in == WrittenIn::State;
            is_by_set && hidden.variable.written.is_some()
        };
        Some(Listed {
            address,
            tier,
            written_in,
            variable,
            hides: origins.filter(is_news).collect(),
        })
    }
}
