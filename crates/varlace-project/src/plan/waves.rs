use petgraph::algo::kosaraju_scc;
use petgraph::graph::{DiGraph, NodeIndex};

use crate::referrers::Referrers;

#[derive(Default)]
struct Node {
    redeploys: bool,
    /// How many waves must be over before those who reference it can go.
    wait: usize,
}

/// Orders the sorted services of `redeploy` into waves, each as early as it can be.
pub(super) fn of<'a>(
    referrers: &Referrers<'a>,
    redeploy: impl Iterator<Item = &'a str>,
) -> Vec<Vec<String>> {
    // Services that stay as they are belong in the graph too: order holds through them.
    let mut graph: DiGraph<Node, ()> = DiGraph::default();
    (0..referrers.service_count()).for_each(|_| _ = graph.add_node(Node::default()));
    let redeploy: Vec<(&str, NodeIndex)> = redeploy
        .filter_map(|name| Some((name, NodeIndex::new(referrers.position(name)?))))
        .collect();
    redeploy.iter().for_each(|&(_, node)| graph[node].redeploys = true);
    if redeploy.len() > 1 {
        graph.extend_with_edges(
            referrers.edges().map(|(from, to)| (NodeIndex::new(from), NodeIndex::new(to))),
        );
    }

    // A component comes after all that it references.
    for component in kosaraju_scc(&graph) {
        let referenced = component.iter().flat_map(|&node| graph.neighbors(node));
        let wave = referenced.map(|node| graph[node].wait).max().unwrap_or(0);
        let wait = wave + usize::from(component.iter().any(|&node| graph[node].redeploys));
        component.into_iter().for_each(|node| graph[node].wait = wait);
    }

    let mut waves = vec![Vec::new(); graph.node_weights().map(|node| node.wait).max().unwrap_or(0)];
    for (name, node) in redeploy {
        if let Some(wave) = waves.get_mut(graph[node].wait - 1) {
            wave.push(name.to_owned());
        }
    }
    waves
}
