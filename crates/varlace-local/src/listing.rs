//! Variables as they were written, and where.

use std::collections::BTreeMap;

use serde::Serialize;
use varlace::{Kind, Tier, VariableView};

use crate::{Address, Loaded, Result};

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
}

/// Where a variable was written.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum WrittenIn {
    /// `varlace.toml`, or the database kind that it names.
    Config,
    /// The service's own file.
    File,
    /// The state, by `set` or `import`.
    State,
}

impl Loaded<'_> {
    /// The stored variables that `service` sees, or with `None` those of the shared tier and of every service.
    pub fn list(&self, service: Option<&str>) -> Result<Vec<Listed>> {
        // Any question about a service that is not there fails with the error that suggests one.
        if let Some(service) = service.filter(|name| self.environment().service(name).is_none()) {
            self.project
                .engine
                .dependents(self.environment(), varlace::Subject::Service(service))?;
        }
        let view = self.project.engine.view(self.environment());
        let listed = |owner: Option<&str>,
                      tier: Tier,
                      variables: &BTreeMap<String, VariableView>|
         -> Vec<Listed> {
            let one = |(key, variable): (&String, &VariableView)| {
                let address = Address::new(owner, key);
                let written_in = match tier {
                    Tier::File => WrittenIn::File,
                    _ if self.is_set(&address) => WrittenIn::State,
                    _ => WrittenIn::Config,
                };
                Listed { address, tier, written_in, variable: variable.clone() }
            };
            variables.iter().map(one).collect()
        };
        let shared = listed(None, Tier::Shared, &view.shared);
        let mut all = if service.is_none() { shared.clone() } else { Vec::new() };
        for (name, it) in
            view.services.iter().filter(|(name, _)| service.is_none_or(|service| service == *name))
        {
            let inherited =
                if service.is_some() && it.kind == Kind::App { shared.clone() } else { Vec::new() };
            let tiers = [
                inherited,
                listed(Some(name), Tier::File, &it.file),
                listed(Some(name), Tier::Variables, &it.variables),
            ];
            let seen: BTreeMap<String, Listed> =
                tiers.into_iter().flatten().map(|it| (it.address.key.clone(), it)).collect();
            all.extend(seen.into_values());
        }
        Ok(all)
    }
}
