use std::collections::{BTreeMap, BTreeSet};

use serde::{Deserialize, Serialize};

use crate::{Address, Declaration, Environment, Heading, Service, Settings, Variable};

/// What differs between two states of an environment. The edits are made in the order of these
/// fields, and all after `renamed` use the new names.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(default, deny_unknown_fields)]
#[non_exhaustive]
pub struct Edits {
    /// The environment's new names, host pattern and shared declarations, if any of them changes.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub heading: Option<Heading>,
    /// The services that go, with their variables.
    pub removed: BTreeSet<String>,
    /// From old name to new. They move with their variables and all at once, so two can swap.
    pub renamed: BTreeMap<String, String>,
    /// The new services. Their variables are in `put`.
    pub added: BTreeMap<String, Settings>,
    /// The services whose settings change, each with all of its new ones.
    pub updated: BTreeMap<String, Settings>,
    /// The variables that go.
    pub deleted: Vec<Address>,
    /// The variables that are new or replaced.
    pub put: Vec<Put>,
}

/// A variable to store.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(deny_unknown_fields)]
pub struct Put {
    /// Where.
    pub address: Address,
    /// What.
    pub variable: Variable,
}

/// One declaration that comes, goes or changes.
#[doc(hidden)]
#[derive(Clone, Copy, Debug)]
pub struct Redeclared<'a> {
    pub service: Option<&'a str>,
    pub key: &'a str,
    pub old: Option<&'a Declaration>,
    pub new: Option<&'a Declaration>,
}

impl Edits {
    /// Whether the two states are the same.
    pub fn is_empty(&self) -> bool {
        *self == Self::default()
    }

    /// The names under which a service may differ between the two states.
    pub fn services(&self) -> BTreeSet<&str> {
        let with_settings = self.added.keys().chain(self.updated.keys());
        let mut names: BTreeSet<&str> =
            self.moved().chain(with_settings).map(String::as_str).collect();
        names.extend(self.addresses().filter_map(Address::service));
        names
    }

    /// The names of the services that go or move. Their variables are not among the addresses.
    #[doc(hidden)]
    pub fn moved(&self) -> impl Iterator<Item = &String> {
        self.removed.iter().chain(self.renamed.keys()).chain(self.renamed.values())
    }

    /// The variables that are deleted or put.
    pub fn addresses(&self) -> impl Iterator<Item = &Address> {
        self.deleted.iter().chain(self.put.iter().map(|put| &put.address))
    }

    /// The renamed services, from new name to old.
    pub fn former_names(&self) -> BTreeMap<&str, &str> {
        self.renamed.iter().map(|(from, to)| (to.as_str(), from.as_str())).collect()
    }

    /// From a service's name after the edits to the service as it was `before` them, unless it is new.
    #[doc(hidden)]
    pub fn former_services<'a>(
        &'a self,
        before: &'a Environment,
    ) -> impl Fn(&str) -> Option<&'a Service> {
        let formers = self.former_names();
        move |name| {
            let former = formers.get(name).copied().unwrap_or(name);
            before.service(former).filter(|_| !self.added.contains_key(name))
        }
    }

    /// Each variable that differs, as it is in the two states, sorted by address. A renamed service's
    /// variables are compared with those that it had.
    #[doc(hidden)]
    pub fn compared<'a>(
        &'a self,
        before: &'a Environment,
        after: &'a Environment,
    ) -> Vec<(Address, Option<&'a Variable>, Option<&'a Variable>)> {
        let mut pairs = Vec::new();
        for (name, service) in self.removed.iter().filter_map(|name| before.entry(name)) {
            pairs.extend(service.all_stored(name).map(|(address, old)| (address, Some(old), None)));
        }
        let former = self.former_services(before);
        for address in self.addresses() {
            let old = match address.service() {
                Some(name) => {
                    former(name).and_then(|old| old.tier(address.tier()).get(&address.key))
                }
                None => before.stored(address),
            };
            pairs.push((address.clone(), old, after.stored(address)));
        }
        pairs.sort_by(|first, second| first.0.cmp(&second.0));
        pairs
    }

    /// Each declaration that differs, as it is before and after. Those of a removed service are left out.
    #[doc(hidden)]
    pub fn redeclared<'a>(&'a self, before: &'a Environment) -> Vec<Redeclared<'a>> {
        let former = self.former_services(before);
        let shared =
            self.heading.as_ref().map(|new| (None, Some(&before.declarations), &new.declarations));
        let of_services = self.added.iter().chain(&self.updated).map(|(name, new)| {
            (Some(name.as_str()), former(name).map(|old| &old.declarations), &new.declarations)
        });
        let mut all = Vec::new();
        for (service, old, new) in shared.into_iter().chain(of_services) {
            for key in BTreeSet::from_iter(old.into_iter().flatten().chain(new).map(|(key, _)| key))
            {
                let (old, new) = (old.and_then(|old| old.get(key)), new.get(key));
                all.extend((old != new).then_some(Redeclared { service, key, old, new }));
            }
        }
        all
    }

    /// The edits that lead back to `before`.
    #[doc(hidden)]
    pub fn undone(&self, before: &Environment) -> Self {
        let formers = self.former_names();
        let mut undo = Self {
            heading: self.heading.as_ref().map(|_| before.heading()),
            removed: self.added.keys().cloned().collect(),
            renamed: self.renamed.iter().map(|(from, to)| (to.clone(), from.clone())).collect(),
            ..Self::default()
        };
        for (name, service) in self.removed.iter().filter_map(|name| before.entry(name)) {
            undo.added.insert(name.to_owned(), service.settings.clone());
            for (address, variable) in service.all_stored(name) {
                undo.put.push(Put { address, variable: variable.clone() });
            }
        }
        let updated = self.updated.keys().map(|name| formers.get(&**name).copied().unwrap_or(name));
        for (name, service) in updated.filter_map(|former| before.entry(former)) {
            undo.updated.insert(name.to_owned(), service.settings.clone());
        }
        for address in self.addresses() {
            if address.service().is_some_and(|name| self.added.contains_key(name)) {
                continue;
            }
            let address = address.renamed(&formers);
            match before.stored(&address) {
                Some(variable) => undo.put.push(Put { address, variable: variable.clone() }),
                None => undo.deleted.push(address),
            }
        }
        undo
    }

    /// A copy of `before` with these edits, unless one of them does not fit it.
    #[doc(hidden)]
    pub fn made_in(&self, before: &Environment) -> Option<Environment> {
        let mut after = before.clone();
        if let Some(heading) = &self.heading {
            after.set_heading(heading.clone());
        }
        for name in &self.removed {
            after.remove_service(name)?;
        }
        let mut arriving = Vec::new();
        for (from, to) in &self.renamed {
            arriving.push((to, after.remove_service(from)?));
        }
        arriving.extend(self.added.iter().map(|(name, settings)| (name, settings.clone().into())));
        for (name, service) in arriving {
            if after.service(name).is_some() {
                return None;
            }
            after.insert_service(name, service);
        }
        for (name, settings) in &self.updated {
            after.service_mut(name)?.settings.clone_from(settings);
        }
        for address in &self.deleted {
            after.take(address)?;
        }
        let all_fit = self.put.iter().all(|put| after.put(&put.address, put.variable.clone()));
        all_fit.then_some(after)
    }
}
