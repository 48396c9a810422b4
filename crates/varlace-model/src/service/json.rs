//! A service as JSON, with its settings beside its variables.
//!
//! They are listed again here, since `flatten` would keep an error from naming the faulty one.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use super::settings::is_true;
use crate::{Declarations, Kind, Service, Settings, Variables};

#[derive(Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema), schemars(inline))]
#[serde(default, deny_unknown_fields, expecting = "struct Service")]
pub(super) struct Json {
    /// What it is.
    kind: Kind,
    /// The port that it listens on. 0 is none.
    #[serde(skip_serializing_if = "Option::is_none")]
    port: Option<u16>,
    /// Its public domains, the main one first.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    domains: Vec<String>,
    /// The git branch that it is built from.
    #[serde(skip_serializing_if = "Option::is_none")]
    branch: Option<String>,
    /// Its own pattern of host name, over the environment's.
    #[serde(skip_serializing_if = "Option::is_none")]
    host: Option<String>,
    /// Whether it gets the shared tier, if it is an app. By default it does.
    #[serde(skip_serializing_if = "is_true")]
    inherit: bool,
    /// The platform's own values for it, by key.
    #[serde(skip_serializing_if = "BTreeMap::is_empty")]
    injected: BTreeMap<String, String>,
    /// What is declared of its variables, by key.
    #[serde(skip_serializing_if = "Declarations::is_empty")]
    declarations: Declarations,
    /// The variables of the file in its repository.
    #[serde(skip_serializing_if = "Variables::is_empty")]
    file: Variables,
    /// Its own variables.
    variables: Variables,
}

impl Default for Json {
    fn default() -> Self {
        Service::default().into()
    }
}

impl From<Service> for Json {
    fn from(Service { settings, file, variables }: Service) -> Self {
        let Settings { kind, port, domains, branch, host, inherit, injected, declarations } =
            settings;
        Self { kind, port, domains, branch, host, inherit, injected, declarations, file, variables }
    }
}

impl From<Json> for Service {
    fn from(json: Json) -> Self {
        let Json {
            kind,
            port,
            domains,
            branch,
            host,
            inherit,
            injected,
            declarations,
            file,
            variables,
        } = json;
        // Keys that are inserted in order leave a tree half empty. A collected one is full.
        let variables = variables.into_iter().collect();
        Self {
            settings: Settings {
                kind,
                port,
                domains,
                branch,
                host,
                inherit,
                injected,
                declarations,
            },
            file,
            variables,
        }
    }
}
