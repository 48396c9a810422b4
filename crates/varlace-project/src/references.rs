//! Who references what, and so which variables a change can reach.

use std::collections::{BTreeMap, BTreeSet};

use foldhash::HashMap;
use itertools::{EitherOrBoth, Itertools};
use varlace_ast::{Expression, Reference, Segment, Span, Term};
use varlace_grammar::{Syntax, find_opener};
use varlace_resolve::Source;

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
    syntax.parse(text).filter_map(|segment| match segment {
        Segment::Expression(Expression { source, term: Term::Reference(reference), .. }) => {
            Some((source.span(), reference))
        }
        _ => None,
    })
}

/// What `reference` points at, in a value that `owner` sees.
pub(crate) fn target<'a>(reference: Reference<'a>, owner: &'a str) -> Named<'a> {
    (reference.service.map_or(owner, |service| service.text), reference.key.text)
}

/// For each service and key that is referenced, whether it exists or not, the variables that do so.
pub(crate) struct Referrers<'a>(HashMap<&'a str, HashMap<&'a str, Vec<Named<'a>>>>);

impl<'a> Referrers<'a> {
    pub(crate) fn of(scope: Scope<'a>) -> Self {
        let mut referrers = Self(HashMap::default());
        for (name, service) in scope.environment.services() {
            for (key, variable) in scope.environment.seen(service) {
                let Some(stored) = variable.value().filter(|it| find_opener(it.text()).is_some())
                else {
                    continue;
                };
                for (_, reference) in references(&scope.dialect.syntax, stored.text()) {
                    let (service, target_key) = target(reference, name);
                    referrers
                        .0
                        .entry(service)
                        .or_default()
                        .entry(target_key)
                        .or_default()
                        .push((name, key));
                }
            }
        }
        referrers
    }

    pub(crate) fn of_variable(&self, (service, key): Named<'_>) -> &[Named<'a>] {
        self.0.get(service).and_then(|keys| keys.get(key)).map_or(&[], Vec::as_slice)
    }

    pub(crate) fn of_service(&self, service: &str) -> impl Iterator<Item = Named<'a>> {
        self.0.get(service).into_iter().flat_map(HashMap::values).flatten().copied()
    }

    /// Each pair of a service and another that it references, as often as it does.
    pub(crate) fn edges(&self) -> impl Iterator<Item = (&'a str, &'a str)> {
        let edges =
            self.0.keys().flat_map(|&to| self.of_service(to).map(move |(from, _)| (from, to)));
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

/// What differs between two states of an environment.
pub(crate) struct Impact<'a> {
    /// The variables, of either state, that may resolve differently.
    pub(crate) affected: Keys<'a>,
    /// The variables that reference something which is gone.
    pub(crate) dangling: BTreeSet<Named<'a>>,
}

impl<'a> Impact<'a> {
    /// `referrers` are those of `after`.
    pub(crate) fn between(before: Scope<'a>, after: Scope<'a>, referrers: &Referrers<'a>) -> Self {
        let (old, new) = (before.environment, after.environment);
        let mut names: BTreeSet<&str> = old.touched(new).collect();
        if old.shared != new.shared || old.host != new.host {
            names.extend(after.services());
        }
        let (mut seeds, mut dangling, mut added) = (Vec::new(), BTreeSet::new(), Vec::new());
        for name in names {
            if new.service(name).is_none() {
                dangling.extend(referrers.of_service(name));
                continue;
            }
            if old.service(name).is_none() {
                added.push(name);
                seeds.extend(referrers.of_service(name));
            }
            let [old, new] = [before, after]
                .map(|scope| scope.rehearsing(name).variables(name).unwrap_or_default());
            for pair in old.into_iter().merge_join_by(new, |a, b| a.0.cmp(b.0)) {
                match pair {
                    EitherOrBoth::Both(a, b) if a.1 == b.1 => {}
                    EitherOrBoth::Both(_, (key, _)) | EitherOrBoth::Right((key, _)) => {
                        seeds.push((name, key))
                    }
                    EitherOrBoth::Left((key, _)) => {
                        seeds.push((name, key));
                        dangling.extend(referrers.of_variable((name, key)));
                    }
                }
            }
        }
        seeds.extend(&dangling);
        let mut affected = referrers.closure(seeds);
        for name in added {
            affected.entry(name).or_default();
        }
        Self { affected, dangling }
    }
}
