//! The order in which services redeploy.

use std::collections::{BTreeMap, BTreeSet};

use foldhash::HashMap;
use petgraph::algo::kosaraju_scc;
use petgraph::graph::{DiGraph, NodeIndex};
use smol_str::SmolStr;
use varlace_grammar::Syntax;

use super::{Index, references};
use crate::{Address, Edits, Environment};

/// The services in circles: those of one circle all reference each other, directly or not. A circle's
/// number is higher than that of each circle that it references.
pub(crate) struct ServiceOrder {
    circles: HashMap<SmolStr, usize>,
    /// For each circle, the others that reference it, sorted.
    referrers: Vec<Vec<usize>>,
}

impl ServiceOrder {
    pub(crate) fn of(environment: &Environment, index: &Index) -> Self {
        let (mut graph, nodes) = graph(environment, index);
        let circles = kosaraju_scc(&graph);
        for (number, members) in circles.iter().enumerate() {
            members.iter().for_each(|&member| graph[member] = number);
        }
        let mut referrers = vec![Vec::new(); circles.len()];
        for edge in graph.raw_edges() {
            let (from, to) = (graph[edge.source()], graph[edge.target()]);
            if let Some(others) =
                referrers.get_mut(to).filter(|others| from != to && others.last() != Some(&from))
            {
                others.push(from);
            }
        }
        for others in &mut referrers {
            others.sort_unstable();
            others.dedup();
        }
        let circles = nodes.into_iter().map(|(name, node)| (name.into(), graph[node])).collect();
        Self { circles, referrers }
    }

    /// Whether the same services reference each other after `edits` as before.
    pub(crate) fn survives(
        syntax: &Syntax,
        before: &Environment,
        after: &Environment,
        edits: &Edits,
    ) -> bool {
        let inherits = |environment: &Environment, name: &str| {
            environment.service(name).map(|service| service.inherits())
        };
        edits.removed.is_empty()
            && edits.renamed.is_empty()
            && edits.added.is_empty()
            && edits.updated.keys().all(|name| inherits(before, name) == inherits(after, name))
            && edits.addresses().all(|address| {
                named_services(syntax, before, address) == named_services(syntax, after, address)
            })
    }

    /// Puts the sorted `services` in waves, each as early as it can be. Order holds through the
    /// services that stay as they are, but only those between two of these are looked at.
    pub(crate) fn waves<'a>(&self, services: impl Iterator<Item = &'a str>) -> Vec<Vec<String>> {
        let services: Vec<(&str, usize)> =
            services.filter_map(|name| Some((name, *self.circles.get(name)?))).collect();
        let mut waves_of_circles: BTreeMap<usize, usize> =
            services.iter().map(|&(_, circle)| (circle, 0)).collect();
        let last = waves_of_circles.last_key_value().map_or(0, |(&circle, _)| circle);

        let mut earliest = waves_of_circles.clone();
        while let Some((circle, mut wave)) = earliest.pop_first() {
            if let Some(own) = waves_of_circles.get_mut(&circle) {
                *own = wave;
                wave += 1;
            }
            for &referrer in self
                .referrers
                .get(circle)
                .into_iter()
                .flatten()
                .take_while(|&&referrer| referrer <= last)
            {
                let known = earliest.entry(referrer).or_default();
                *known = wave.max(*known);
            }
        }
        let mut waves: BTreeMap<Option<&usize>, Vec<String>> = BTreeMap::new();
        for (name, circle) in services {
            waves.entry(waves_of_circles.get(&circle)).or_default().push(name.to_owned());
        }
        waves.into_values().collect()
    }
}

/// An edge from each service to each that it references, and the node of each service.
fn graph<'a>(
    environment: &'a Environment,
    index: &'a Index,
) -> (DiGraph<usize, ()>, HashMap<&'a str, NodeIndex>) {
    let mut graph = DiGraph::default();
    let nodes: HashMap<&str, NodeIndex> =
        environment.services().map(|(name, _)| (name, graph.add_node(0))).collect();
    // A shared variable is a node between its apps and its targets, so that the two add and do not multiply.
    let mut shared: HashMap<&str, NodeIndex> = HashMap::default();
    for (service, holders) in index.edges(environment) {
        let Some(&to) = nodes.get(service) else { continue };
        holders.for_each(|holder| {
            let from = match holder.service() {
                Some(owner) => nodes.get(owner).copied(),
                None => Some(*shared.entry(holder.key()).or_insert_with(|| graph.add_node(0))),
            };
            if let Some(from) = from.filter(|&from| from != to) {
                graph.add_edge(from, to, ());
            }
        });
    }
    for (key, to) in shared {
        graph.extend_with_edges(
            environment.heirs(key).filter_map(|heir| Some((*nodes.get(heir)?, to))),
        );
    }
    (graph, nodes)
}

/// The services that are named by the variable at `address`, or by whichever is seen in its place.
fn named_services<'a>(
    syntax: &Syntax,
    environment: &'a Environment,
    address: &Address,
) -> BTreeSet<&'a str> {
    let variable = match address.service() {
        Some(service) => environment.variable(service, &address.key).map(|(_, variable)| variable),
        None => environment.stored(address),
    };
    let text = variable.and_then(|variable| variable.outline()).map_or("", |stored| stored.text());
    references(syntax, text).filter_map(|(_, reference)| Some(reference.service?.text)).collect()
}
