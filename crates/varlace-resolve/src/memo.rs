//! The variables that a resolver has reached, and their finished values.

use std::collections::hash_map::Entry;
use std::ops::{Index, IndexMut};

use foldhash::HashMap;
use varlace_ast::Span;

use crate::{Missing, Resolved, Source, Value};

/// A variable's place in its [`Memo`].
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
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
    /// It holds no expression, so its text is borrowed from the source.
    Plain {
        masks: Span,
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
    pub(crate) masks: Vec<Span>,
}

impl Buffer {
    /// Adds masks, and says where they went.
    #[inline]
    pub(crate) fn add_masks(&mut self, masks: impl IntoIterator<Item = Span>) -> Span {
        let start = self.masks.len();
        self.masks.extend(masks);
        Span::new(start, self.masks.len())
    }
}

#[derive(Default)]
pub(crate) struct Memo<'a> {
    nodes: Vec<Node<'a>>,
    // The released service's variables come first, sorted, so most of a release is never hashed.
    home: Option<(&'a str, usize)>,
    others: HashMap<(&'a str, &'a str), Id>,
    pub(crate) finished: Buffer,
}

impl<'a> Memo<'a> {
    /// A memo that starts with all the variables of one service.
    pub(crate) fn of_service(service: &'a str, mut variables: Vec<(&'a str, Value<'a>)>) -> Self {
        variables.sort_by_key(|&(key, _)| key);
        variables.dedup_by_key(|&mut (key, _)| key);
        let home = variables.len();
        let mut nodes = Vec::with_capacity(2 * home);
        let waiting = |(key, value)| Node { service, key, value, state: State::Waiting };
        nodes.extend(variables.into_iter().map(waiting));
        Self { nodes, home: Some((service, home)), ..Self::default() }
    }

    /// The released service's variables, in the order of their keys.
    pub(crate) fn home(&self) -> impl ExactSizeIterator<Item = Id> + use<> {
        (0..self.home.map_or(0, |(_, count)| count)).map(Id)
    }

    /// Every variable that was reached.
    pub(crate) fn all(&self) -> impl Iterator<Item = Id> + use<> {
        (0..self.nodes.len()).map(Id)
    }

    #[inline]
    pub(crate) fn find_at_home(&self, key: &str) -> Option<Id> {
        let home = self.nodes.get(..self.home?.1)?;
        home.binary_search_by(|node| node.key.cmp(key)).ok().map(Id)
    }

    /// Finds a variable, and reads it from the source if it is new.
    #[inline]
    pub(crate) fn find(
        &mut self,
        source: &impl Source<'a>,
        service: &'a str,
        key: &'a str,
    ) -> Result<Id, Missing> {
        if self.home.is_some_and(|(home, _)| home == service) {
            return self.find_at_home(key).ok_or(Missing::Key);
        }
        match self.others.entry((service, key)) {
            Entry::Occupied(known) => Ok(*known.get()),
            Entry::Vacant(new) => {
                let (id, value) = (Id(self.nodes.len()), source.get(service, key)?);
                self.nodes.push(Node { service, key, value, state: State::Waiting });
                Ok(*new.insert(id))
            }
        }
    }

    /// Adds a variable that nothing can reference.
    pub(crate) fn add(&mut self, service: &'a str, key: &'a str, value: Value<'a>) -> Id {
        self.nodes.push(Node { service, key, value, state: State::Waiting });
        Id(self.nodes.len() - 1)
    }

    /// The value of a finished variable.
    #[inline]
    pub(crate) fn resolved(&self, id: Id) -> Resolved<'_> {
        let (text, masks) = match self[id].state {
            State::Plain { masks } => (self[id].value.text(), masks),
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
