use std::collections::BTreeMap;
use std::ops::Deref;

use serde::{Deserialize, Serialize};
use varlace_ast::{MASK, Origin, Part, Stored};

use crate::scope::Scope;
use crate::{Declarations, Dialect, Pending, Secrecy, Settings, Variable, Variables};

/// An environment for a console. It cannot be stored in place of one.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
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
    /// What is declared for every app that inherits.
    #[serde(default, skip_serializing_if = "Declarations::is_empty")]
    pub declarations: Declarations,
    /// The services, by name.
    pub services: BTreeMap<String, ServiceView>,
}

/// A service for a console. It derefs to its [`Settings`].
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[non_exhaustive]
pub struct ServiceView {
    /// Its settings.
    #[serde(flatten)]
    pub settings: Settings,
    /// The variables of its file.
    pub file: BTreeMap<String, VariableView>,
    /// Its own variables.
    pub variables: BTreeMap<String, VariableView>,
    /// For a caller: the keys that they may read here, and whose shared variable or setting they may not.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub other_keys: Vec<String>,
}

impl Deref for ServiceView {
    type Target = Settings;

    fn deref(&self) -> &Settings {
        &self.settings
    }
}

/// A variable for a console.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[non_exhaustive]
pub struct VariableView {
    /// The value as it was written, such as `${{ secret(32) }}`, with `***` for text that is marked
    /// secret. `None` while it is required.
    pub written: Option<String>,
    /// Whether it is secret.
    pub secret: bool,
    /// Why its value cannot be read, if it is pending.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub pending: Option<Pending>,
    /// Its address, if it is kept outside.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub from: Option<String>,
}

impl VariableView {
    /// Stands for an expression that names what the caller may not read. It is no valid one, so an
    /// edit that keeps it is not taken for the whole value.
    pub const HIDDEN_EXPRESSION: &str = "${{ *** }}";

    /// The view of one variable, with what `dialect` keeps secret hidden.
    pub fn of(dialect: &Dialect, variable: &Variable) -> Self {
        let secrecy = dialect.secrecy(variable);
        let written = variable.outline().map(|outline| match secrecy {
            _ if variable.is_sealed_whole() => MASK.to_owned(),
            Secrecy::Typed => without_typed_text(dialect, outline),
            Secrecy::Plain | Secrecy::Value => outline.written(),
        });
        let from = variable.outside().map(ToString::to_string);
        Self { written, secret: secrecy.is_secret(), pending: variable.pending(), from }
    }
}

/// The calls of a value, with a mask for all else. A call whose arguments may be secret is masked too.
fn without_typed_text(dialect: &Dialect, value: &Stored) -> String {
    let parts = value.to_parts();
    let mut shown: Vec<&str> = Vec::new();
    for part in &parts {
        let is_typed = match part {
            Part::Written(text) => !text.is_empty(),
            Part::Produced(produced) => {
                matches!(produced.origin, Origin::Port(_)) || dialect.has_typed_arguments(produced)
            }
        };
        if !is_typed {
            shown.push(part.written());
        } else if shown.last() != Some(&MASK) {
            shown.push(MASK);
        }
    }
    shown.concat()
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
                settings: service.settings.clone(),
                file: tier(&service.file),
                variables: tier(&service.variables),
                other_keys: Vec::new(),
            };
            (name.to_owned(), view)
        });
        Self {
            project: environment.project.clone(),
            name: environment.name.clone(),
            host: environment.host.clone(),
            shared: tier(&environment.shared),
            declarations: environment.declarations.clone(),
            services: services.collect(),
        }
    }
}
