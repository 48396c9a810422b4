//! Who references what. It is built in one pass, and from then on follows each set of edits.
//!
//! It notes the holder of each reference of each stored value. So a shared value costs it the same
//! however many apps see it, and a hidden value is in it too. [`Readers`] works out who sees them.

mod build;
mod holder;
mod order;
mod readers;
mod references;
mod uses;

use foldhash::fast::RandomState;
use rpds::HashTrieMapSync;
use smol_str::SmolStr;
use varlace_grammar::Syntax;

pub(crate) use self::holder::Holder;
pub(crate) use self::order::ServiceOrder;
pub(crate) use self::readers::Readers;
use self::references::for_each_use;
pub(crate) use self::references::{
    Named, expressions, host_named_by, hosts, lone_reference, names_own_key, references, target,
};
use self::uses::Uses;
use crate::{Address, Edits, Environment, Variable};

/// A clone shares all that neither side changes.
#[derive(Clone, Default, PartialEq)]
pub(crate) struct Index {
    /// The uses of each service that is named, whether it exists or not.
    services: HashTrieMapSync<SmolStr, Uses, RandomState>,
    /// Each `${{ KEY }}` of a shared value, which is a use of whichever app sees that. The opaque
    /// values are here too, under no key.
    heirs: Uses,
}

impl Index {
    /// The index of `after`, if this is that of `before`.
    pub(crate) fn advanced(
        &self,
        syntax: &Syntax,
        before: &Environment,
        after: &Environment,
        edits: &Edits,
    ) -> Self {
        if is_quicker_to_rebuild(before, edits) {
            return Self::of(syntax, after);
        }
        let mut index = self.clone();
        for name in edits.removed.iter().chain(edits.renamed.keys()) {
            for (address, variable) in
                before.service(name).into_iter().flat_map(|service| service.all_stored(name))
            {
                index.remove(syntax, &address, variable);
            }
        }
        for address in edits.addresses() {
            before.stored(address).inspect(|variable| index.remove(syntax, address, variable));
        }
        for name in edits.renamed.values() {
            for (address, variable) in
                after.service(name).into_iter().flat_map(|service| service.all_stored(name))
            {
                index.add(syntax, &address, variable);
            }
        }
        for address in edits.addresses() {
            after.stored(address).inspect(|variable| index.add(syntax, address, variable));
        }
        index
    }

    pub(crate) fn add(&mut self, syntax: &Syntax, address: &Address, variable: &Variable) {
        for_each_use(syntax, address.service(), variable, |wanted| {
            self.edit(wanted.service, |uses| uses.insert(wanted.key, &address.into()));
        });
    }

    fn remove(&mut self, syntax: &Syntax, address: &Address, variable: &Variable) {
        for_each_use(syntax, address.service(), variable, |wanted| {
            self.edit(wanted.service, |uses| uses.remove(wanted.key, &address.into()));
        });
    }

    /// A service that nothing uses has no entry, so that equal environments have equal indexes.
    fn edit(&mut self, service: Option<&str>, edit: impl FnOnce(&mut Uses)) {
        let Some(service) = service else { return edit(&mut self.heirs) };
        if !self.services.contains_key(service) {
            self.services.insert_mut(service.into(), Uses::default());
        }
        let Some(uses) = self.services.get_mut(service) else { return };
        edit(uses);
        if uses.is_empty() {
            self.services.remove_mut(service);
        }
    }

    /// Who references any key of a service, or holds its host name or port. One may come twice.
    pub(crate) fn users_of(&self, service: &str) -> impl Iterator<Item = &Holder> + use<'_> {
        self.services.get(service).into_iter().flat_map(|uses| uses.of(None).chain(uses.of_keys()))
    }

    /// Who holds a service's host name or port.
    pub(crate) fn users_of_host(&self, service: &str) -> impl Iterator<Item = &Holder> + use<'_> {
        self.services.get(service).into_iter().flat_map(|uses| uses.of(None))
    }

    /// Who references a key of `service`. Without one, the shared values that have `${{ KEY }}`.
    pub(crate) fn users_of_key(
        &self,
        service: Option<&str>,
        key: &str,
    ) -> impl Iterator<Item = &Holder> + use<'_> {
        let uses = service.map_or(Some(&self.heirs), |service| self.services.get(service));
        uses.map(|uses| uses.of(Some(key))).into_iter().flatten()
    }

    /// The values that are sealed whole, and so may use anything.
    pub(crate) fn opaque(&self) -> impl Iterator<Item = &Holder> {
        self.heirs.of(None)
    }

    /// The keys that anything asks of `service`, whether it has them or not. One may come twice.
    pub(crate) fn wanted_keys(&self, service: &str) -> impl Iterator<Item = &str> + use<'_> {
        self.services.get(service).into_iter().chain([&self.heirs]).flat_map(Uses::keys)
    }

    /// Each service that is referenced, with the holders that are shared or that their service sees.
    pub(crate) fn edges<'a>(
        &'a self,
        environment: &'a Environment,
    ) -> impl Iterator<Item = (&'a str, impl Iterator<Item = &'a Holder>)> {
        let is_seen = |holder: &&Holder| !holder.is_hidden(environment);
        self.services
            .iter()
            .map(move |(service, uses)| (service.as_str(), uses.of_keys().filter(is_seen)))
    }
}

/// Whether most services are new, or so many variables change that one pass beats an edit for each.
fn is_quicker_to_rebuild(before: &Environment, edits: &Edits) -> bool {
    const MANY: usize = 10_000;
    let moved =
        edits.removed.iter().chain(edits.renamed.keys()).filter_map(|name| before.service(name));
    let variables =
        moved.map(|service| service.file.len() + service.variables.len()).sum::<usize>();
    let is_mostly_new = before.services().take(edits.added.len()).count() < edits.added.len();
    is_mostly_new || variables + edits.deleted.len() + edits.put.len() >= MANY
}
