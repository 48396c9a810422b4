//! The variables that a resolver has reached, and their finished values.

use std::borrow::Cow;
use std::hash::{BuildHasher, Hasher};
use std::ops::{Index, IndexMut};

use foldhash::fast::RandomState;
use hashbrown::HashTable;
use varlace_grammar::find_opener;

use crate::arena::{Arena, Handle};
use crate::{Missing, Resolved, Source, Value};

/// A variable's place in its [`Memo`].
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Id(usize);

pub(crate) struct Node<'a> {
    pub(crate) service: &'a str,
    pub(crate) key: &'a str,
    /// Its stored text, if that has expressions.
    pub(crate) stored: &'a str,
    /// Its value, once it has one.
    pub(crate) value: Handle<'a>,
    /// The references in the longest chain that starts here, once it is finished.
    pub(crate) height: usize,
    pub(crate) secret: bool,
    pub(crate) is_required: bool,
    pub(crate) state: State,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum State {
    /// It has no expression, so it has its value, but that has not been held to the limits.
    Plain,
    Waiting,
    /// On the stack.
    Open,
    Finished,
}

/// The key of a text that is no variable. No reference can spell it.
const NO_KEY: &str = "{text}";
/// Up to this many variables of other services are looked through, and not hashed.
const FEW: usize = 16;
/// Most releases reach fewer variables than this.
const USUAL: usize = 256;

pub(crate) struct Memo<'a> {
    nodes: Vec<Node<'a>>,
    // The released service's variables come first, sorted, so most of a release is never hashed.
    home: Option<&'a str>,
    at_home: usize,
    /// The others, once they are more than a few.
    others: Option<(HashTable<Id>, RandomState)>,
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
        // It is filled in where it stays: to build it elsewhere and move it is measurably slower.
        let node = self.nodes.push_mut(Node {
            service,
            key,
            stored: "",
            value: Handle::borrowed(""),
            height: 0,
            secret: false,
            is_required: false,
            state: State::Plain,
        });
        match *value {
            Value::Stored { text, secret } if find_opener(text).is_some() => {
                (node.stored, node.state) = (text, State::Waiting);
                node.secret = secret || self.all_secret;
            }
            Value::Stored { text, secret } | Value::Plain { text, secret } => {
                node.value = Handle::borrowed(text);
                if secret || self.all_secret {
                    self.arena.conceal(&mut node.value);
                }
            }
            Value::Injected(Cow::Borrowed(text)) => node.value = Handle::borrowed(text),
            Value::Injected(Cow::Owned(ref text)) => node.value = self.arena.copy(text),
            Value::Unset => {
                node.is_required = true;
                self.arena.conceal(&mut node.value);
            }
        }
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
