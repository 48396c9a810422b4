//! Who references what, from one pass over every value.

use std::iter::successors;
use std::ops::Range;

use foldhash::HashMap;
use varlace_ast::Term;

use crate::references::{Keys, Named, expressions, target};
use crate::scope::Scope;

/// Its lists are flat, so that a reference costs no allocation.
#[derive(Default)]
pub(crate) struct Referrers<'a> {
    /// Every service that exists or is referenced. The rest knows one by its position here.
    services: Vec<Node<'a>>,
    positions: HashMap<&'a str, usize>,
    /// Each variable that is referenced, whether it exists or not: its service and its key.
    targets: Vec<(usize, &'a str)>,
    /// For each of those, its last link.
    last_links: HashMap<Named<'a>, (TargetId, usize)>,
    links: Vec<Link<'a>>,
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(crate) struct TargetId(usize);

#[derive(Default)]
struct Node<'a> {
    name: &'a str,
    referenced_keys: Vec<&'a str>,
    /// The references in its values.
    links: Range<usize>,
    /// The most bytes that its values can have, beside what those give.
    own_bytes: usize,
}

/// One reference, in the variable `key` of `service`.
struct Link<'a> {
    service: usize,
    key: &'a str,
    target: TargetId,
    /// The one before with the same target. The first points at itself.
    previous: usize,
}

impl<'a> Referrers<'a> {
    pub(crate) fn of(scope: Scope<'a>) -> Self {
        let mut referrers = Self::default();
        for (name, service) in scope.environment.services() {
            service.prefetch(|key, it| u8::from(key.is_empty() ^ it.is_marked()));
            let (position, first_link) = (referrers.add_service(name), referrers.links.len());
            let mut bytes: usize = 0;
            for (key, variable) in scope.environment.seen(service) {
                let Some(stored) = variable.value() else { continue };
                bytes = bytes.saturating_add(stored.text().len());
                if !stored.has_opener() {
                    continue;
                }
                for expression in expressions(&scope.dialect.syntax, stored.text()) {
                    if !expression.filters.text.is_empty() {
                        bytes = bytes.saturating_add(scope.dialect.policy.limits.expanded);
                    }
                    if let Term::Reference(reference) = expression.term {
                        referrers.add_link(position, key, target(reference, name));
                    }
                }
            }
            if let Some(node) = referrers.services.get_mut(position) {
                (node.links, node.own_bytes) = (first_link..referrers.links.len(), bytes);
            }
        }
        referrers
    }

    fn add_service(&mut self, name: &'a str) -> usize {
        *self.positions.entry(name).or_insert_with(|| {
            self.services.push(Node { name, ..Node::default() });
            self.services.len() - 1
        })
    }

    fn add_target(&mut self, (service, key): Named<'a>) -> TargetId {
        let (id, position) = (TargetId(self.targets.len()), self.add_service(service));
        if let Some(node) = self.services.get_mut(position) {
            node.referenced_keys.push(key);
        }
        self.targets.push((position, key));
        self.last_links.insert((service, key), (id, self.links.len()));
        id
    }

    #[inline]
    fn add_link(&mut self, service: usize, key: &'a str, target: Named<'a>) {
        let link = self.links.len();
        let (target, previous) = match self.last_links.get_mut(&target) {
            Some((id, last)) => (*id, std::mem::replace(last, link)),
            None => (self.add_target(target), link),
        };
        self.links.push(Link { service, key, target, previous });
    }

    /// The variables that reference `target`, once for each reference, the last in order first.
    pub(crate) fn of_variable(&self, target: Named<'a>) -> impl Iterator<Item = Named<'a>> {
        let previous = |&at: &usize| Some(self.links.get(at)?.previous).filter(|&it| it < at);
        let positions = successors(self.last_links.get(&target).map(|&(_, last)| last), previous);
        positions
            .filter_map(|at| self.links.get(at))
            .map(|link| (self.name(link.service), link.key))
    }

    pub(crate) fn of_service(&self, service: &'a str) -> impl Iterator<Item = Named<'a>> {
        let keys = self.node(service).into_iter().flat_map(|node| &node.referenced_keys);
        keys.flat_map(move |key| self.of_variable((service, key)))
    }

    /// The most bytes that a service has beside what its references give, and the target of each.
    pub(crate) fn outline(&self, service: &str) -> Option<(usize, impl Iterator<Item = TargetId>)> {
        let node = self.node(service)?;
        Some((node.own_bytes, self.links.get(node.links.clone())?.iter().map(|link| link.target)))
    }

    /// The positions of a service and another that it references, as often as it does.
    pub(crate) fn edges(&self) -> impl Iterator<Item = (usize, usize)> {
        let edge = |link: &Link<'a>| Some((link.service, self.targets.get(link.target.0)?.0));
        self.links.iter().filter_map(edge).filter(|(from, to)| from != to)
    }

    pub(crate) fn target(&self, id: TargetId) -> Option<Named<'a>> {
        self.targets.get(id.0).map(|&(service, key)| (self.name(service), key))
    }

    pub(crate) fn service_count(&self) -> usize {
        self.services.len()
    }

    pub(crate) fn position(&self, service: &str) -> Option<usize> {
        self.positions.get(service).copied()
    }

    pub(crate) fn name(&self, position: usize) -> &'a str {
        self.services.get(position).map_or("", |node| node.name)
    }

    fn node(&self, service: &str) -> Option<&Node<'a>> {
        self.services.get(self.position(service)?)
    }

    /// `seeds`, and every variable that reaches one of them.
    pub(crate) fn closure(&self, mut seeds: Vec<Named<'a>>) -> Keys<'a> {
        let mut reached = Keys::new();
        while let Some((service, key)) = seeds.pop() {
            if reached.entry(service).or_default().insert(key) {
                seeds.extend(self.of_variable((service, key)));
            }
        }
        reached
    }
}
