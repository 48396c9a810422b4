//! Values that lie over all that is committed: one person's own, and those of one run.

mod file;

use std::collections::BTreeMap;

use varlace::{Address, Environment, Variable};

pub(crate) use self::file::LocalFile;
use crate::load::{has_place, with_current_hosts};
use crate::{Loaded, Location, Result};

#[derive(Debug)]
pub(crate) struct Overrides {
    pub(crate) values: BTreeMap<Address, Variable>,
    /// Where the local ones are kept.
    pub(crate) location: Option<Location>,
    /// The environment with these values.
    pub(crate) environment: Environment,
}

impl Loaded<'_> {
    /// With the user's own values over all else.
    pub fn with_local(self) -> Result<Self> {
        let file = LocalFile::read(self.project, &self.state.environment)?;
        let values = file.values(&self.state);
        if values.is_empty() {
            return Ok(self);
        }
        let environment = self.overlaid(&values).map_err(|error| {
            error.with_help("this is a local value, so set it again with --local, or unset it")
        })?;
        let overrides = Overrides { values, location: file.location, environment };
        Ok(Self { overrides: Some(overrides), ..self })
    }

    /// The variables that have a local value.
    pub fn local(&self) -> impl Iterator<Item = &Address> {
        self.overrides.iter().flat_map(|overrides| overrides.values.keys())
    }

    /// Whether a local value is what `address` gets.
    pub fn has_local(&self, address: &Address) -> bool {
        self.override_of(address).is_some()
    }

    /// Names the local values that count for nothing, since their service is not there.
    pub fn idle_local_note(&self) -> Option<String> {
        let idle = self.local().filter(|address| !has_place(&self.committed, address));
        let names = Vec::from_iter(idle.map(Address::to_string)).join(", ");
        (!names.is_empty()).then(|| {
            format!("your local values of {names} belong to no service; `unset --local` drops one")
        })
    }

    /// The override that gives `address` its value, if one does.
    pub(crate) fn override_of(&self, address: &Address) -> Option<(&Address, &Variable)> {
        let values = &self.overrides.as_ref()?.values;
        let service = address.service().and_then(|name| self.committed.service(name));
        let shared = || values.get_key_value(&Address::new(None, &address.key));
        let inherited = || shared().filter(|_| service.is_some_and(|service| service.inherits()));
        values.get_key_value(address).or_else(inherited)
    }

    /// The committed environment with these values. A shared one hides each app's own too.
    pub(crate) fn overlaid(&self, values: &BTreeMap<Address, Variable>) -> Result<Environment> {
        let mut environment = self.committed.clone();
        // The shared ones come first.
        for (address, variable) in values {
            if address.service.is_none() {
                for (app, _) in self.committed.services().filter(|(_, app)| app.inherits()) {
                    environment.take(&Address::new(Some(app), &address.key));
                    environment.take(&Address::in_file(app, &address.key));
                }
            }
            environment.put(address, variable.clone());
        }
        with_current_hosts(self.project, environment, values.values())
    }
}
