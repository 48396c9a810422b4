use std::collections::{BTreeMap, BTreeSet};

use serde::Serialize;

use crate::index::Index;
use crate::{Environment, Kind};

/// The services, and which reference which. `host()` makes no edge.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[non_exhaustive]
pub struct Graph {
    /// Each service's kind, by name.
    pub services: BTreeMap<String, Kind>,
    /// The edges between two services that exist, sorted.
    pub edges: Vec<Edge>,
}

/// One service references another.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[non_exhaustive]
pub struct Edge {
    /// The service that holds the reference.
    pub from: String,
    /// The service that it names.
    pub to: String,
}

impl Graph {
    pub(crate) fn of(environment: &Environment, index: &Index) -> Self {
        let services: BTreeMap<String, Kind> = environment
            .services()
            .map(|(name, service)| (name.to_owned(), service.kind.clone()))
            .collect();
        let mut pairs: BTreeSet<(&str, &str)> = BTreeSet::new();
        for (to, holders) in index.edges(environment).filter(|(to, _)| services.contains_key(*to)) {
            let mut shared_keys = BTreeSet::new();
            for holder in holders {
                match holder.service() {
                    Some(from) => pairs.insert((from, to)),
                    None => shared_keys.insert(holder.key()),
                };
            }
            pairs.extend(
                shared_keys
                    .into_iter()
                    .flat_map(|key| environment.heirs(key))
                    .map(|from| (from, to)),
            );
        }
        pairs.retain(|(from, to)| from != to);
        let edges =
            pairs.into_iter().map(|(from, to)| Edge { from: from.to_owned(), to: to.to_owned() });
        Self { edges: edges.collect(), services }
    }
}
