//! What the checks of a change set's end state need to know of the way there.

use std::collections::{BTreeMap, BTreeSet};

use foldhash::{HashMap, HashSet};

use crate::index::Named;
use crate::{Address, Edits, Environment};

/// Its names are those of the end state.
#[derive(Default)]
pub(crate) struct Log {
    /// By service, with `None` for the shared tier.
    writes: HashMap<Option<String>, HashMap<Address, LoggedWrite>>,
    /// Each name under which a service may differ from before.
    touched: HashSet<String>,
    pub(super) added: HashSet<String>,
    /// The services whose host name or port may have changed.
    pub(super) moved: HashSet<String>,
    pub(super) have_all_moved: bool,
    /// Whether a service or a variable was removed.
    pub(super) has_removed: bool,
    /// The services that a refused change has left without the keys that it meant them to have.
    pub(crate) incomplete: HashSet<String>,
    pub(crate) renames: Renames,
}

#[derive(Clone, Copy)]
pub(crate) struct LoggedWrite {
    /// The position of the change.
    pub(crate) change: usize,
    pub(crate) is_refused: bool,
}

impl Log {
    /// `formers` leads from the services' new names to the old.
    pub(super) fn of_renames(formers: &BTreeMap<&str, &str>) -> Self {
        let mut log = Self::default();
        for (&name, &former) in formers {
            log.touch(name);
            log.touch(former);
            log.renames.services.insert(name.to_owned(), former.to_owned());
        }
        log
    }

    pub(crate) fn write(&self, address: &Address) -> Option<LoggedWrite> {
        self.writes.get(&address.service)?.get(address).copied()
    }

    /// The variables that were written, in the order of the changes.
    pub(crate) fn writes(&self) -> Vec<(usize, &Address)> {
        let all = self.writes.values().flatten();
        let mut all: Vec<(usize, &Address)> =
            all.map(|(address, write)| (write.change, address)).collect();
        all.sort_unstable();
        all
    }

    pub(super) fn note_write(&mut self, address: Address, write: LoggedWrite) {
        self.writes.entry(address.service.clone()).or_default().insert(address, write);
    }

    pub(super) fn forget_write(&mut self, address: &Address) -> Option<LoggedWrite> {
        self.writes.get_mut(&address.service)?.remove(address)
    }

    /// In order, so that one change set always gives the same answer.
    pub(super) fn touched(&self) -> BTreeSet<&String> {
        self.touched.iter().collect()
    }

    pub(super) fn touch(&mut self, service: &str) {
        if !self.touched.contains(service) {
            self.touched.insert(service.to_owned());
        }
    }

    pub(super) fn remove_service(&mut self, name: &str) {
        self.touch(name);
        self.has_removed = true;
        self.added.remove(name);
        self.writes.remove(&Some(name.to_owned()));
        self.renames.services.remove(name);
        self.renames.keys.remove(name);
    }

    pub(super) fn rename_service(&mut self, from: &str, to: &str) {
        self.touch(from);
        self.touch(to);
        if self.added.remove(from) {
            self.added.insert(to.to_owned());
        }
        for (mut address, write) in self.writes.remove(&Some(from.to_owned())).unwrap_or_default() {
            address.service = Some(to.to_owned());
            self.note_write(address, write);
        }
        if let Some(keys) = self.renames.keys.remove(from) {
            self.renames.keys.insert(to.to_owned(), keys);
        }
        note_rename(&mut self.renames.services, from, to);
        self.moved.insert(to.to_owned());
    }

    /// `readers` are the services that see the variable.
    pub(super) fn rename_key(&mut self, from: &Address, to: &Address, readers: &BTreeSet<String>) {
        if let Some(write) = self.forget_write(from) {
            self.note_write(to.clone(), write);
        }
        for service in readers {
            note_rename(self.renames.keys.entry(service.clone()).or_default(), &from.key, &to.key);
        }
    }

    /// The name that a service had before the change set, if it was there and had another.
    pub(super) fn renamed_from(&self, name: &str) -> Option<&str> {
        self.renames.services.get(name).filter(|_| !self.added.contains(name)).map(String::as_str)
    }

    /// Those services, from old name to new.
    pub(super) fn renamed_services(&self) -> BTreeMap<String, String> {
        let names = self.renames.services.keys();
        names.filter_map(|name| Some((self.renamed_from(name)?.to_owned(), name.clone()))).collect()
    }
}

/// From names of the end state to those that they had at first.
#[derive(Default)]
pub(crate) struct Renames {
    services: HashMap<String, String>,
    keys: HashMap<String, HashMap<String, String>>,
    /// The new services that have, or had on the way, the name of an earlier one.
    namesakes: HashSet<String>,
}

/// The former name of a service that was not there. None can have it.
const NO_SERVICE: &str = "\0";

fn note_rename(formers: &mut HashMap<String, String>, from: &str, to: &str) {
    let former = formers.remove(from).unwrap_or_else(|| from.to_owned());
    if former != to {
        formers.insert(to.to_owned(), former);
    }
}

impl Renames {
    pub(crate) fn former_service<'a>(&'a self, service: &'a str) -> &'a str {
        if self.namesakes.contains(service) {
            return NO_SERVICE;
        }
        self.services.get(service).map_or(service, String::as_str)
    }

    /// Keeps each service that `edits` add from being compared with an earlier one of its name.
    pub(crate) fn set_new_apart(&mut self, before: &Environment, edits: &Edits) {
        for name in edits.added.keys() {
            if before.service(self.former_service(name)).is_some() {
                self.namesakes.insert(name.clone());
            }
        }
    }

    /// Whether a rename has taken this key from its service, and no other has brought it back.
    pub(crate) fn is_given_up(&self, (service, key): Named<'_>) -> bool {
        let keys = self.keys.get(service);
        keys.is_some_and(|keys| !keys.contains_key(key) && keys.values().any(|old| old == key))
    }

    /// Each service's name that a rename has given or taken.
    pub(crate) fn services(&self) -> impl Iterator<Item = &str> {
        self.services.keys().map(String::as_str).chain(self.old_services())
    }

    /// The same for keys, each with its service's present name.
    pub(crate) fn keys(&self) -> impl Iterator<Item = Named<'_>> {
        let new_keys = self
            .keys
            .iter()
            .flat_map(|(service, keys)| keys.keys().map(|key| (service.as_str(), key.as_str())));
        new_keys.chain(self.old_keys())
    }

    pub(crate) fn former<'a>(&'a self, (service, key): Named<'a>) -> Named<'a> {
        let former_key = self.keys.get(service).and_then(|keys| keys.get(key));
        (self.former_service(service), former_key.map_or(key, String::as_str))
    }

    /// The names that services have given up.
    pub(crate) fn old_services(&self) -> impl Iterator<Item = &str> {
        self.services.values().map(String::as_str)
    }

    /// The keys that variables have given up, each with its service's present name.
    pub(crate) fn old_keys(&self) -> impl Iterator<Item = Named<'_>> {
        self.keys
            .iter()
            .flat_map(|(service, keys)| keys.values().map(|key| (service.as_str(), key.as_str())))
    }
}
