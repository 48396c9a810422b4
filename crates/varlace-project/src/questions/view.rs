use std::collections::BTreeMap;

use serde::Serialize;
use varlace_ast::{MASK, Origin, Part};

use crate::scope::Scope;
use crate::{Dialect, Kind, Variable, Variables};

/// An environment for a console. It cannot be stored in place of one.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[non_exhaustive]
pub struct View {
    /// The project's name.
    pub project: String,
    /// The environment's name.
    pub name: String,
    /// Its pattern of host names.
    pub host: Option<String>,
    /// The shared tier.
    pub shared: BTreeMap<String, VariableView>,
    /// The services, by name.
    pub services: BTreeMap<String, ServiceView>,
}

/// A service for a console.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[non_exhaustive]
pub struct ServiceView {
    /// What it is.
    pub kind: Kind,
    /// Its port.
    pub port: Option<u16>,
    /// Its public domains.
    pub domains: Vec<String>,
    /// Its git branch.
    pub branch: Option<String>,
    /// Its own pattern of host name.
    pub host: Option<String>,
    /// The variables of its file.
    pub file: BTreeMap<String, VariableView>,
    /// Its own variables.
    pub variables: BTreeMap<String, VariableView>,
}

/// A variable for a console.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[non_exhaustive]
pub struct VariableView {
    /// The value as it was written, such as `${{ secret(32) }}`, with `***` for text that is marked
    /// secret. `None` while it is required.
    pub written: Option<String>,
    /// Whether it is secret.
    pub secret: bool,
}

impl VariableView {
    /// The view of one variable, with what `dialect` keeps secret hidden.
    pub fn of(dialect: &Dialect, variable: &Variable) -> Self {
        let hides_text = variable.is_marked() || dialect.policy.all_secret;
        let written = variable.value().map(|stored| {
            let parts = stored.to_parts();
            let mut shown: Vec<&str> = Vec::new();
            for part in &parts {
                let is_call =
                    matches!(part, Part::Produced(it) if !matches!(it.origin, Origin::Port(_)));
                match is_call || !hides_text || part.written().is_empty() {
                    true => shown.push(part.written()),
                    false if shown.last() == Some(&MASK) => {}
                    false => shown.push(MASK),
                }
            }
            shown.concat()
        });
        Self { written, secret: dialect.is_secret(variable) }
    }
}

impl View {
    pub(crate) fn of(scope: Scope<'_>) -> Self {
        let Scope { dialect, environment, .. } = scope;
        let tier = |variables: &Variables| {
            variables
                .iter()
                .map(|(key, variable)| (key.clone(), VariableView::of(dialect, variable)))
                .collect()
        };
        let services = environment.services().map(|(name, service)| {
            let view = ServiceView {
                kind: service.kind.clone(),
                port: service.port,
                domains: service.domains.clone(),
                branch: service.branch.clone(),
                host: service.host.clone(),
                file: tier(&service.file),
                variables: tier(&service.variables),
            };
            (name.to_owned(), view)
        });
        Self {
            project: environment.project.clone(),
            name: environment.name.clone(),
            host: environment.host.clone(),
            shared: tier(&environment.shared),
            services: services.collect(),
        }
    }
}
