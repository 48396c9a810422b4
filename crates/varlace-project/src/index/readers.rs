use foldhash::HashSet;

use super::{Index, Named};
use crate::Environment;

/// Follows references back to the variables that services see, for one walk through the graph.
pub(crate) struct Readers<'a> {
    environment: &'a Environment,
    index: &'a Index,
    /// The shared variables whose apps it has given. A walk needs them once, however many of a
    /// value's references it comes back through.
    given: HashSet<&'a str>,
}

impl<'a> Readers<'a> {
    pub(crate) fn new(environment: &'a Environment, index: &'a Index) -> Self {
        Self { environment, index, given: HashSet::default() }
    }

    /// The variables that reference this one, whether it exists or not. They are sorted.
    pub(crate) fn of_variable(&mut self, (service, key): Named<'a>) -> Vec<Named<'a>> {
        let environment = self.environment;
        let mut readers = Vec::new();
        for holder in self.index.users_of_key(Some(service), key) {
            match holder.service() {
                Some(_) if holder.is_hidden(environment) => {}
                Some(owner) => readers.push((owner, holder.key())),
                None if self.given.insert(holder.key()) => {
                    readers
                        .extend(environment.heirs(holder.key()).map(|heir| (heir, holder.key())));
                }
                None => {}
            }
        }
        for holder in self.index.users_of_key(None, key) {
            if environment.service(service).is_some_and(|app| app.inherits_key(holder.key())) {
                readers.push((service, holder.key()));
            }
        }
        readers.sort_unstable();
        readers
    }

    /// The variables that reference any key of `service`.
    pub(crate) fn of_service(&mut self, service: &'a str) -> Vec<Named<'a>> {
        let keys: HashSet<&str> = self.index.wanted_keys(service).collect();
        keys.into_iter().flat_map(|key| self.of_variable((service, key))).collect()
    }
}
