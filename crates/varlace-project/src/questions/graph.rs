use std::collections::{BTreeMap, BTreeSet};

use serde::Serialize;

use crate::Kind;
use crate::referrers::Referrers;
use crate::scope::Scope;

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
pub struct Edge {
    /// The service that holds the reference.
    pub from: String,
    /// The service that it names.
    pub to: String,
}

impl Graph {
    pub(crate) fn of(scope: Scope<'_>) -> Self {
        let services: BTreeMap<String, Kind> = scope
            .environment
            .services()
            .map(|(name, service)| (name.to_owned(), service.kind.clone()))
            .collect();
        let referrers = Referrers::of(scope);
        let named = referrers.edges().map(|(from, to)| (referrers.name(from), referrers.name(to)));
        let edges: BTreeSet<(&str, &str)> =
            named.filter(|(_, to)| services.contains_key(*to)).collect();
        let edges = edges
            .into_iter()
            .map(|(from, to)| Edge { from: from.to_owned(), to: to.to_owned() })
            .collect();
        Self { services, edges }
    }
}
