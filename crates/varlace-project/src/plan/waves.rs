use foldhash::HashMap;
use petgraph::algo::kosaraju_scc;
use petgraph::graph::{DiGraph, NodeIndex};

use crate::references::Referrers;

/// Orders the sorted services of `redeploy` into waves, each as early as it can be.
pub(super) fn of<'a>(
    referrers: &Referrers<'a>,
    redeploy: impl Iterator<Item = &'a str>,
) -> Vec<Vec<String>> {
    let mut graph: DiGraph<bool, ()> = DiGraph::default();
    let redeploy: Vec<(&str, NodeIndex)> =
        redeploy.map(|name| (name, graph.add_node(true))).collect();
    if redeploy.len() > 1 {
        // Services that stay as they are belong in the graph too: order holds through them.
        let mut nodes: HashMap<&str, NodeIndex> = redeploy.iter().copied().collect();
        for edge in referrers.edges() {
            let [from, to] = [edge.0, edge.1]
                .map(|name| *nodes.entry(name).or_insert_with(|| graph.add_node(false)));
            graph.add_edge(from, to, ());
        }
    }

    // How many waves must be over before those who reference a service can go.
    let mut waits: HashMap<NodeIndex, usize> = HashMap::default();
    // A component comes after all that it references.
    for component in kosaraju_scc(&graph) {
        let referenced = component.iter().flat_map(|&node| graph.neighbors(node));
        let wave = referenced.filter_map(|node| waits.get(&node).copied()).max().unwrap_or(0);
        let redeploys = component.iter().any(|&node| graph.node_weight(node) == Some(&true));
        waits.extend(component.into_iter().map(|node| (node, wave + usize::from(redeploys))));
    }

    let mut waves = vec![Vec::new(); waits.values().copied().max().unwrap_or(0)];
    for (name, node) in redeploy {
        if let Some(wave) = waits.get(&node).and_then(|wait| waves.get_mut(wait - 1)) {
            wave.push(name.to_owned());
        }
    }
    waves
}
