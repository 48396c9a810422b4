//! Who references what.

use std::collections::{BTreeMap, BTreeSet};

use foldhash::HashMap;
use varlace_ast::{Expression, Reference, Segment, Span, Term};
use varlace_grammar::Syntax;

use crate::scope::Scope;

/// A service and a key.
pub(crate) type Named<'a> = (&'a str, &'a str);

/// Keys by service. A service may be there with none.
pub(crate) type Keys<'a> = BTreeMap<&'a str, BTreeSet<&'a str>>;

/// The references of `text`, from left to right, each with the span of its expression.
pub(crate) fn references<'a>(
    syntax: &Syntax,
    text: &'a str,
) -> impl Iterator<Item = (Span, Reference<'a>)> {
    expressions(syntax, text).filter_map(|expression| match expression.term {
        Term::Reference(reference) => Some((expression.source.span(), reference)),
        _ => None,
    })
}

pub(crate) fn expressions<'a>(
    syntax: &Syntax,
    text: &'a str,
) -> impl Iterator<Item = Expression<'a>> {
    syntax.parse(text).filter_map(|segment| match segment {
        Segment::Expression(expression) => Some(expression),
        _ => None,
    })
}

/// What `reference` points at, in a value that `owner` sees.
pub(crate) fn target<'a>(reference: Reference<'a>, owner: &'a str) -> Named<'a> {
    (reference.service.map_or(owner, |service| service.text), reference.key.text)
}

/// What one pass over every value finds.
pub(crate) struct Referrers<'a> {
    /// For each service and key that is referenced, whether it exists or not, the variables that do so.
    by_target: HashMap<&'a str, HashMap<&'a str, Vec<Named<'a>>>>,
    /// For each service, the most bytes that its values can have, beside what its references give.
    pub(crate) own_bytes: HashMap<&'a str, usize>,
}

impl<'a> Referrers<'a> {
    pub(crate) fn of(scope: Scope<'a>) -> Self {
        let mut referrers = Self { by_target: HashMap::default(), own_bytes: HashMap::default() };
        for (name, service) in scope.environment.services() {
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
                        let (service, target_key) = target(reference, name);
                        referrers
                            .by_target
                            .entry(service)
                            .or_default()
                            .entry(target_key)
                            .or_default()
                            .push((name, key));
                    }
                }
            }
            referrers.own_bytes.insert(name, bytes);
        }
        referrers
    }

    /// Each target, with the variables that reference it, once for each reference.
    pub(crate) fn targets(&self) -> impl Iterator<Item = (Named<'a>, &[Named<'a>])> {
        let services = self.by_target.iter();
        services.flat_map(|(&service, keys)| {
            keys.iter().map(move |(&key, users)| ((service, key), users.as_slice()))
        })
    }

    pub(crate) fn of_variable(&self, (service, key): Named<'_>) -> &[Named<'a>] {
        self.by_target.get(service).and_then(|keys| keys.get(key)).map_or(&[], Vec::as_slice)
    }

    pub(crate) fn of_service(&self, service: &str) -> impl Iterator<Item = Named<'a>> {
        self.by_target.get(service).into_iter().flat_map(HashMap::values).flatten().copied()
    }

    /// Each pair of a service and another that it references, as often as it does.
    pub(crate) fn edges(&self) -> impl Iterator<Item = (&'a str, &'a str)> {
        let edges = self
            .targets()
            .flat_map(|((to, _), users)| users.iter().map(move |&(from, _)| (from, to)));
        edges.filter(|(from, to)| from != to)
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
