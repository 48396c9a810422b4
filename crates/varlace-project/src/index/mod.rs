//! Who references what. It is built in one pass, and from then on follows each set of edits.
//!
//! It has a link for each reference of each stored value. So a shared value costs it the same
//! however many apps see it, and a hidden value has links too. [`Readers`] works out who sees them.

mod link;
mod links;
mod order;
mod readers;
mod references;

use foldhash::HashMap;
use foldhash::fast::RandomState;
use rpds::HashTrieMapSync;
use smol_str::SmolStr;
use varlace_grammar::Syntax;

pub(crate) use self::link::Link;
use self::link::for_each_link;
use self::links::Links;
pub(crate) use self::order::ServiceOrder;
pub(crate) use self::readers::Readers;
pub(crate) use self::references::{
    Named, expressions, host_named_by, names_own_key, references, target,
};
use crate::{Address, Edits, Environment, Tier, Variable};

/// A clone shares all that neither side changes.
#[derive(Clone, Default, PartialEq)]
pub(crate) struct Index {
    /// By the service that they name, whether it exists or not.
    by_service: HashTrieMapSync<SmolStr, Links, RandomState>,
    /// Each `${{ KEY }}` of a shared value, which names whichever app sees that.
    to_heirs: Links,
}

impl Index {
    pub(crate) fn of(syntax: &Syntax, environment: &Environment) -> Self {
        let mut tiers = vec![(Tier::Shared, "", &environment.shared)];
        for (name, service) in environment.services() {
            tiers.extend([
                (Tier::File, name, &service.file),
                (Tier::Variables, name, &service.variables),
            ]);
        }
        let mut by_service: HashMap<Option<&str>, Vec<Link>> = HashMap::default();
        for (tier, service, variables) in tiers {
            for (key, variable) in variables {
                for_each_link(syntax, tier, service, key, variable, |named, link| {
                    by_service.entry(named).or_default().push(link);
                });
            }
        }
        let mut index = Self::default();
        for (named, links) in by_service {
            match named {
                Some(service) => index.by_service.insert_mut(service.into(), links.into()),
                None => index.to_heirs = links.into(),
            }
        }
        index
    }

    /// The index of `after`, if this is that of `before`.
    pub(crate) fn advanced(
        &self,
        syntax: &Syntax,
        before: &Environment,
        after: &Environment,
        edits: &Edits,
    ) -> Self {
        let mut index = self.clone();
        let leaving = edits.removed.iter().chain(edits.renamed.keys()).chain(edits.added.keys());
        for (address, variable) in variables_of(before, leaving, edits) {
            index.remove(syntax, &address, variable);
        }
        for (address, variable) in variables_of(after, edits.renamed.values(), edits) {
            index.add(syntax, &address, variable);
        }
        index
    }

    pub(crate) fn add(&mut self, syntax: &Syntax, address: &Address, variable: &Variable) {
        let service = address.service().unwrap_or_default();
        for_each_link(syntax, address.tier(), service, &address.key, variable, |named, link| {
            let Some(named) = named else { return self.to_heirs.insert(link) };
            match self.by_service.get_mut(named) {
                Some(links) => links.insert(link),
                None => self.by_service.insert_mut(named.into(), vec![link].into()),
            }
        });
    }

    fn remove(&mut self, syntax: &Syntax, address: &Address, variable: &Variable) {
        let service = address.service().unwrap_or_default();
        for_each_link(syntax, address.tier(), service, &address.key, variable, |named, link| {
            let Some(named) = named else { return self.to_heirs.remove(&link) };
            let Some(links) = self.by_service.get_mut(named) else { return };
            links.remove(&link);
            if links.is_empty() {
                self.by_service.remove_mut(named);
            }
        });
    }

    /// The references to any key of a service, and the stored copies of its host name and port.
    pub(crate) fn to_service(&self, service: &str) -> impl Iterator<Item = &Link> + use<'_> {
        self.by_service.get(service).into_iter().flat_map(Links::iter)
    }

    /// The stored copies of a service's host name and port.
    pub(crate) fn to_host(&self, service: &str) -> impl Iterator<Item = &Link> + use<'_> {
        self.to_service(service).take_while(|link| link.wanted_key().is_none())
    }

    /// The references to a key of `service`. Without one, the `${{ KEY }}` of shared values.
    pub(crate) fn to_key<'a>(
        &'a self,
        service: Option<&str>,
        key: &'a str,
    ) -> impl Iterator<Item = &'a Link> + use<'a> {
        let links = service.map_or(Some(&self.to_heirs), |service| self.by_service.get(service));
        links.into_iter().flat_map(move |links| links.wanting(key))
    }

    /// The keys that anything asks of `service`, whether it has them or not. One may come twice.
    pub(crate) fn wanted_keys(&self, service: &str) -> impl Iterator<Item = &str> + use<'_> {
        self.to_service(service).chain(self.to_heirs.iter()).filter_map(Link::wanted_key)
    }

    /// Each reference to a service that something sees, or that is shared, with that service.
    pub(crate) fn edges<'a>(
        &'a self,
        environment: &'a Environment,
    ) -> impl Iterator<Item = (&'a str, impl Iterator<Item = &'a Link>)> {
        let counts = |link: &&Link| link.wanted_key().is_some() && !link.is_hidden(environment);
        self.by_service
            .iter()
            .map(move |(service, links)| (service.as_str(), links.iter().filter(counts)))
    }
}

/// All the variables of the `whole` services, and those that `edits` put or delete.
fn variables_of<'a>(
    environment: &'a Environment,
    whole: impl Iterator<Item = &'a String>,
    edits: &'a Edits,
) -> impl Iterator<Item = (Address, &'a Variable)> {
    let of_services =
        whole.filter_map(|name| Some(environment.service(name)?.all_stored(name))).flatten();
    let single = edits
        .addresses()
        .filter_map(|address| Some((address.clone(), environment.stored(address)?)));
    of_services.chain(single)
}
