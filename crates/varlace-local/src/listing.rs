//! Variables as they were written, and where.

use std::borrow::Cow;
use std::collections::BTreeSet;

use serde::Serialize;
use varlace::{Declaration, Subject, Tier, VariableView};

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
    /// What is declared of it.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub declaration: Option<Declaration>,
    /// Whether `run` passes it as the path of a file.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub file: bool,
    /// The values that it hides, where either was given with `set`: the config does not show those.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub hides: Vec<Origin>,
}

impl Loaded<'_> {
    /// The stored and the declared variables that `service` sees, or with `None` those of the shared tier and of every service.
    pub fn list(&self, only: Option<&str>) -> Result<Vec<Listed>> {
        let environment = self.environment();
        if let Some(name) = only {
            self.project.engine.find(environment, Subject::Service(name))?;
        }
        let shared =
            BTreeSet::from_iter(environment.shared.keys().chain(environment.declarations.keys()));
        let mut all = Vec::new();
        if only.is_none() {
            all.extend(shared.iter().filter_map(|key| self.listed(&Address::new(None, key))));
        }
        for (name, service) in environment.services() {
            let stored = service.variables.keys().chain(service.file.keys());
            let mut keys: BTreeSet<&String> = stored.chain(service.declarations.keys()).collect();
            match only {
                Some(only) if only != name => continue,
                Some(_) if service.inherits() => keys.extend(&shared),
                _ => {}
            }
            for address in keys.into_iter().map(|key| Address::new(Some(name), key)) {
                let Some(listed) = self.listed(&address) else { continue };
                // Among all services, one that declares a shared key has a row of its own for that.
                let declares = only.is_none() && service.declarations.contains_key(&address.key);
                all.push(if declares { Listed { address, ..listed } } else { listed });
            }
        }
        Ok(all)
    }

    fn listed(&self, address: &Address) -> Option<Listed> {
        let declaration = self.environment().declaration(address.service(), &address.key);
        let file = self.is_file(address);
        let mut origins = self.origins(address).into_iter();
        let without_stored_value = || match address.service() {
            Some(service) => {
                Some(self.explain(service, &address.key).ok()?.sources.into_iter().next()?.origin)
            }
            None => self.declared_origin(address),
        };
        let Origin { address, tier, written_in, variable, .. } =
            origins.next().or_else(without_stored_value)?;
        let is_news = |hidden: &Origin| {
            let is_by_set = matches!(written_in, WrittenIn::State | WrittenIn::Local)
                || hidden.written_in == WrittenIn::State;
            is_by_set && hidden.variable.written.is_some()
        };
        Some(Listed {
            address,
            tier,
            written_in,
            variable,
            declaration: declaration.map(Cow::into_owned),
            file,
            hides: origins.filter(is_news).collect(),
        })
    }
}
