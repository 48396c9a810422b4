//! What the checks of a change set's end state need to know of the way there.

use std::collections::{BTreeMap, HashMap, HashSet};

use crate::environment::Owner;
use crate::references::Named;

#[derive(Default)]
pub(super) struct Log {
    pub(super) writes: BTreeMap<Owner, BTreeMap<String, Write>>,
    /// Services whose host name or port may have changed, or all of them.
    pub(super) moved: HashSet<String>,
    pub(super) all_moved: bool,
    /// Services that could not be added as asked, whose keys nobody can know.
    pub(super) unknowable: HashSet<String>,
    pub(super) renames: Renames,
}

#[derive(Clone, Copy)]
pub(super) struct Write {
    pub(super) change: usize,
    pub(super) refused: bool,
}

impl Log {
    pub(super) fn write(&self, owner: &Owner, key: &str) -> Option<Write> {
        self.writes.get(owner)?.get(key).copied()
    }

    pub(super) fn remove_service(&mut self, name: &str) {
        self.writes.remove(&Owner::Service(name.to_owned()));
        self.writes.remove(&Owner::File(name.to_owned()));
        self.renames.services.remove(name);
        self.renames.keys.remove(name);
    }

    pub(super) fn rename_service(&mut self, from: &str, to: &str) {
        for owner in [Owner::Service, Owner::File] {
            if let Some(writes) = self.writes.remove(&owner(from.to_owned())) {
                self.writes.insert(owner(to.to_owned()), writes);
            }
        }
        if let Some(keys) = self.renames.keys.remove(from) {
            self.renames.keys.insert(to.to_owned(), keys);
        }
        rename(&mut self.renames.services, from, to);
        self.moved.insert(to.to_owned());
    }

    /// `seers` are the services that see the variable.
    pub(super) fn rename_key<'a>(
        &mut self,
        owner: &Owner,
        seers: impl Iterator<Item = &'a String>,
        from: &str,
        to: &str,
    ) {
        if let Some(writes) = self.writes.get_mut(owner)
            && let Some(write) = writes.remove(from)
        {
            writes.insert(to.to_owned(), write);
        }
        seers.for_each(|service| {
            rename(self.renames.keys.entry(service.clone()).or_default(), from, to)
        });
    }
}

/// From names of the end state to those that they had before the change set.
#[derive(Default)]
pub(crate) struct Renames {
    services: HashMap<String, String>,
    keys: HashMap<String, HashMap<String, String>>,
}

fn rename(formers: &mut HashMap<String, String>, from: &str, to: &str) {
    let former = formers.remove(from).unwrap_or_else(|| from.to_owned());
    if former != to {
        formers.insert(to.to_owned(), former);
    }
}

impl Renames {
    pub(crate) fn former_service<'a>(&'a self, service: &'a str) -> &'a str {
        self.services.get(service).map_or(service, String::as_str)
    }

    pub(crate) fn former<'a>(&'a self, (service, key): Named<'a>) -> Named<'a> {
        let former_key = self.keys.get(service).and_then(|keys| keys.get(key));
        (self.former_service(service), former_key.map_or(key, String::as_str))
    }

    /// The former names of services, and of variables.
    pub(super) fn vacated(&self) -> (HashSet<&str>, HashSet<Named<'_>>) {
        let variables = self.keys.iter().flat_map(|(service, keys)| {
            keys.values().map(|key| (self.former_service(service), key.as_str()))
        });
        (self.services.values().map(String::as_str).collect(), variables.collect())
    }
}
