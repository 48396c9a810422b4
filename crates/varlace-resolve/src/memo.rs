//! The variables that a resolver has reached, and their finished values.

use std::hash::BuildHasher;
use std::ops::{Index, IndexMut};

use foldhash::fast::RandomState;
use hashbrown::hash_table::{Entry, HashTable};
use smallvec::SmallVec;
use varlace_ast::Span;

use crate::{Missing, Resolved, Source, Value};

/// A variable's place in its [`Memo`].
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Id(usize);

pub(crate) struct Node<'a> {
    pub(crate) service: &'a str,
    pub(crate) key: &'a str,
    pub(crate) value: Value<'a>,
    pub(crate) state: State,
}

#[derive(Clone, Copy)]
pub(crate) enum State {
    Waiting,
    /// On the stack.
    Open,
    /// It holds no expression, so its text is borrowed from the source. A secret has one mask, at `mask`.
    Plain {
        mask: Option<usize>,
    },
    /// `height` counts the references in the longest chain that starts here.
    Expanded {
        text: Span,
        masks: Span,
        height: usize,
    },
}

impl State {
    #[inline]
    pub(crate) fn height(self) -> usize {
        if let Self::Expanded { height, .. } = self { height } else { 0 }
    }
}

/// Values end to end, so that none needs an allocation of its own.
#[derive(Default)]
pub(crate) struct Buffer {
    pub(crate) text: String,
    /// Each counts from the start of its own value.
    pub(crate) masks: SmallVec<[Span; 4]>,
}

impl Buffer {
    /// Adds masks, and says where they went.
    #[inline]
    pub(crate) fn add_masks(&mut self, masks: &[Span]) -> Span {
        let start = self.masks.len();
        masks.iter().for_each(|&mask| self.masks.push(mask));
        Span::new(start, self.masks.len())
    }
}

/// Up to this many variables of other services are looked through, and not hashed.
const FEW: usize = 8;

#[derive(Default)]
pub(crate) struct Memo<'a> {
    nodes: Vec<Node<'a>>,
    // The released service's variables come first, sorted, so most of a release is never hashed.
    home: Option<&'a str>,
    at_home: usize,
    /// The others, once they are more than a few.
    others: HashTable<Id>,
    hasher: RandomState,
    pub(crate) finished: Buffer,
}

impl<'a> Memo<'a> {
    /// Starts an empty memo with all the variables of one service.
    #[inline]
    pub(crate) fn load_home(
        &mut self,
        source: &impl Source<'a>,
        service: &'a str,
    ) -> Result<(), Missing> {
        self.nodes.reserve(64);
        source.variables(service, |key, value| {
            self.nodes.push(Node { service, key, value, state: State::Waiting })
        })?;
        (self.home, self.at_home) = (Some(service), self.nodes.len());
        self.finished.text.reserve(32 * self.at_home.min(1 << 10));
        Ok(())
    }

    /// The released service's variables, in the order of their keys.
    pub(crate) fn home(&self) -> impl ExactSizeIterator<Item = Id> + use<> {
        (0..self.at_home).map(Id)
    }

    /// Every variable that was reached.
    pub(crate) fn all(&self) -> impl Iterator<Item = Id> + use<> {
        (0..self.nodes.len()).map(Id)
    }

    #[inline]
    pub(crate) fn find_at_home(&self, key: &str) -> Option<Id> {
        self.nodes.get(..self.at_home)?.binary_search_by(|node| node.key.cmp(key)).ok().map(Id)
    }

    /// Finds a variable, and reads it from the source if it is new.
    #[inline]
    pub(crate) fn find(
        &mut self,
        source: &impl Source<'a>,
        service: &'a str,
        key: &'a str,
    ) -> Result<Id, Missing> {
        if self.home == Some(service) {
            return self.find_at_home(key).ok_or(Missing::Key);
        }
        let Self { nodes, others, hasher, at_home, .. } = self;
        let is_it = |id: &Id| {
            nodes.get(id.0).is_some_and(|node| node.key == key && node.service == service)
        };
        if others.is_empty() && nodes.len() < *at_home + FEW {
            return match (*at_home..nodes.len()).map(Id).find(is_it) {
                Some(id) => Ok(id),
                None => Ok(self.add(service, key, source.get(service, key)?)),
            };
        }
        let rehash =
            |id: &Id| nodes.get(id.0).map_or(0, |node| hasher.hash_one((node.service, node.key)));
        if others.is_empty() {
            others.reserve((*at_home).clamp(2 * FEW, 1 << 10), rehash);
            (*at_home..nodes.len())
                .map(Id)
                .for_each(|id| _ = others.insert_unique(rehash(&id), id, rehash));
        }
        match others.entry(hasher.hash_one((service, key)), is_it, rehash) {
            Entry::Occupied(known) => Ok(*known.get()),
            Entry::Vacant(new) => {
                let value = source.get(service, key)?;
                new.insert(Id(nodes.len()));
                Ok(self.add(service, key, value))
            }
        }
    }

    #[inline]
    pub(crate) fn add(&mut self, service: &'a str, key: &'a str, value: Value<'a>) -> Id {
        self.nodes.reserve(if self.nodes.is_empty() { FEW } else { 1 });
        self.nodes.push(Node { service, key, value, state: State::Waiting });
        Id(self.nodes.len() - 1)
    }

    /// The value of a finished variable.
    #[inline(always)]
    pub(crate) fn resolved(&self, id: Id) -> Resolved<'_> {
        let (text, masks) = match self[id].state {
            State::Plain { mask: None } => {
                return Resolved { text: self[id].value.text(), masks: &[] };
            }
            State::Plain { mask: Some(at) } => (self[id].value.text(), Span::new(at, at + 1)),
            State::Expanded { text, masks, .. } => (text.of(&self.finished.text), masks),
            State::Waiting | State::Open => Default::default(),
        };
        Resolved {
            text,
            masks: self.finished.masks.get(masks.start..masks.end).unwrap_or_default(),
        }
    }

    pub(crate) fn name(&self, id: Id) -> (&'a str, &'a str) {
        (self[id].service, self[id].key)
    }

    /// Drops every finished value.
    pub(crate) fn forget(&mut self) {
        self.finished = Buffer::default();
        self.nodes.iter_mut().for_each(|node| node.state = State::Waiting);
    }
}

#[expect(clippy::indexing_slicing, reason = "only this memo makes an `Id`, and it drops no node")]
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
