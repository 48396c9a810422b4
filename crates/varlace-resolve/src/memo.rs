//! The variables that a resolver has reached, and their finished values.

use std::hash::{BuildHasher, Hasher};
use std::ops::{Index, IndexMut};

use foldhash::fast::RandomState;
use hashbrown::HashTable;

use crate::arena::Arena;
use crate::node::Node;
use crate::{Missing, Resolved, Source, Value};

/// A variable's place in its [`Memo`].
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Id(usize);

/// The key of a text that is no variable. No reference can spell it.
const NO_KEY: &str = "{text}";
/// Up to this many variables of other services are looked through, and not hashed.
const FEW: usize = 16;
/// Most releases reach fewer variables than this.
const USUAL: usize = 128;

pub(crate) struct Memo<'a> {
    nodes: Vec<Node<'a>>,
    // The released service's variables come first, sorted, so most of a release is never hashed.
    home: Option<&'a str>,
    at_home: usize,
    /// The others, once they are more than a few.
    others: Option<(HashTable<Id>, RandomState)>,
    /// The place of the latest text that is no variable.
    text: Option<Id>,
    all_secret: bool,
    pub(crate) arena: Arena,
}

impl<'a> Memo<'a> {
    #[inline]
    pub(crate) fn new(all_secret: bool) -> Self {
        let (nodes, arena) = (Vec::new(), Arena::default());
        Self { nodes, home: None, at_home: 0, others: None, text: None, all_secret, arena }
    }

    /// Starts an empty memo with all the variables of one service.
    #[inline]
    pub(crate) fn load_home(
        &mut self,
        source: &impl Source<'a>,
        service: &'a str,
    ) -> Result<(), Missing> {
        self.nodes = Vec::with_capacity(USUAL);
        source.variables(
            service,
            #[inline(always)]
            |key, value| _ = self.add(service, key, &value),
        )?;
        (self.home, self.at_home) = (Some(service), self.nodes.len());
        Ok(())
    }

    /// The released service's variables, in the order of their keys.
    #[inline]
    pub(crate) fn home(&self) -> impl ExactSizeIterator<Item = Id> + use<> {
        (0..self.at_home).map(Id)
    }

    /// Every variable that was reached.
    #[inline]
    pub(crate) fn all(&self) -> impl ExactSizeIterator<Item = Id> + use<> {
        (0..self.nodes.len()).map(Id)
    }

    #[inline]
    pub(crate) fn find_at_home(&self, key: &str) -> Option<Id> {
        self.nodes.get(..self.at_home)?.binary_search_by(|node| node.key.cmp(key)).ok().map(Id)
    }

    /// Finds a variable, and reads it from the source if it is new.
    #[inline(always)]
    pub(crate) fn find(
        &mut self,
        source: &impl Source<'a>,
        service: &'a str,
        key: &'a str,
    ) -> Result<Id, Missing> {
        if self.home.is_some_and(|home| same(home, service)) {
            return self.find_at_home(key).ok_or(Missing::Key);
        }
        let is_it = |node: &Node<'a>| same(node.service, service) && same(node.key, key);
        let others = self.nodes.get(self.at_home..).unwrap_or_default();
        let mut hash = None;
        let known = if others.len() < FEW {
            others.iter().position(is_it).map(|at| Id(self.at_home + at))
        } else {
            let nodes = &self.nodes;
            let (table, hasher) = self.others.get_or_insert_with(|| index(nodes, self.at_home));
            let hash = *hash.insert(hash_of(hasher, service, key));
            table.find(hash, |id| nodes.get(id.0).is_some_and(is_it)).copied()
        };
        if let Some(id) = known {
            return Ok(id);
        }
        let id = match &source.get(service, key) {
            Ok(value) => self.add(service, key, value),
            Err(missing) => return Err(*missing),
        };
        if let (Some(hash), Some((table, hasher))) = (hash, &mut self.others) {
            table.insert_unique(hash, id, |&id| rehash(hasher, &self.nodes, id));
        }
        Ok(id)
    }

    /// Adds a text that is no variable. Nothing can reference it, so it replaces the one before.
    #[inline(always)]
    pub(crate) fn add_text(&mut self, service: &'a str, value: &Value<'a>) -> Id {
        let new = self.add(service, NO_KEY, value);
        let id = *self.text.get_or_insert(new);
        if id != new {
            self.nodes.swap_remove(id.0);
        }
        id
    }

    #[inline(always)]
    fn add(&mut self, service: &'a str, key: &'a str, value: &Value<'a>) -> Id {
        if self.nodes.capacity() == 0 {
            self.nodes = Vec::with_capacity(FEW / 2);
        }
        let id = Id(self.nodes.len());
        self.nodes.push_mut(Node::blank(service, key)).fill(
            value,
            self.all_secret,
            &mut self.arena,
        );
        id
    }

    /// The value of a finished variable.
    #[inline(always)]
    pub(crate) fn resolved(&self, id: Id) -> Resolved<'_> {
        self.arena.resolved(&self[id].value)
    }

    pub(crate) fn name(&self, id: Id) -> (&'a str, &'a str) {
        (self[id].service, self[id].key)
    }
}

/// Names mostly differ in their length or their last byte, or are one string, which spares a call.
#[inline(always)]
fn same(a: &str, b: &str) -> bool {
    a.len() == b.len()
        && (a.as_ptr() == b.as_ptr() || a.as_bytes().last() == b.as_bytes().last() && a == b)
}

/// A table of the nodes from `first` on.
fn index(nodes: &[Node<'_>], first: usize) -> (HashTable<Id>, RandomState) {
    let hasher = RandomState::default();
    let mut table = HashTable::with_capacity(first.clamp(2 * FEW, USUAL));
    for id in (first..nodes.len()).map(Id) {
        table.insert_unique(rehash(&hasher, nodes, id), id, |&id| rehash(&hasher, nodes, id));
    }
    (table, hasher)
}

#[inline(always)]
fn hash_of(state: &RandomState, service: &str, key: &str) -> u64 {
    let mut hasher = state.build_hasher();
    hasher.write(service.as_bytes());
    hasher.write(key.as_bytes());
    hasher.finish()
}

#[inline]
fn rehash(hasher: &RandomState, nodes: &[Node<'_>], id: Id) -> u64 {
    nodes.get(id.0).map_or(0, |node| hash_of(hasher, node.service, node.key))
}

#[expect(clippy::indexing_slicing, reason = "only this memo makes an `Id`, and its place stays")]
impl<'a> Index<Id> for Memo<'a> {
    type Output = Node<'a>;

    #[inline]
    fn index(&self, id: Id) -> &Node<'a> {
        &self.nodes[id.0]
    }
}

#[expect(clippy::indexing_slicing, reason = "as for `Index`")]
impl<'a> IndexMut<Id> for Memo<'a> {
    #[inline]
    fn index_mut(&mut self, id: Id) -> &mut Node<'a> {
        &mut self.nodes[id.0]
    }
}
