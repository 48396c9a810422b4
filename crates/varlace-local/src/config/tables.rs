//! The shapes of the TOML files.

use std::collections::BTreeMap;
use std::sync::Arc;

use serde::Deserialize;
use serde::de::DeserializeOwned;
use toml::Spanned;
use varlace::{Kind, Settings};

use super::raw::Raw;
use crate::{Diagnostic, Location, Result, Source};

pub(super) type Named<T> = BTreeMap<Spanned<String>, T>;

/// A table of variables. It is only ever read through, and a list takes half the memory of a map.
#[derive(Debug, Default, Deserialize)]
#[serde(from = "Named<Spanned<Raw>>")]
pub(super) struct Values(pub(super) Vec<(Spanned<String>, Spanned<Raw>)>);

impl From<Named<Spanned<Raw>>> for Values {
    fn from(table: Named<Spanned<Raw>>) -> Self {
        Self(table.into_iter().collect())
    }
}

pub(super) fn parse<T: DeserializeOwned>(source: &Arc<Source>) -> Result<T> {
    toml::from_str(source.text_to_parse()?).map_err(|error: toml::de::Error| {
        let location = Location::new(source, error.span().unwrap_or_default());
        Diagnostic::new("bad_config", error.message().trim_end()).at(location).into()
    })
}

/// For a file that the user named, which may be a file of secrets by mistake. A fault has none of its text.
pub(super) fn parse_unquoted<T: DeserializeOwned>(source: &Arc<Source>) -> Result<T> {
    toml::from_str(source.text_to_parse()?).map_err(|error: toml::de::Error| {
        let said = error.message().trim_end();
        // An error of shape quotes what it found, and one of syntax does not.
        let message = match said.rsplit_once(", expected ") {
            _ if source.text.parse::<toml::Table>().is_err() => format!("this is not TOML: {said}"),
            Some((_, expected)) => format!("this does not belong here: expected {expected}"),
            None if said.starts_with("missing field") => said.to_owned(),
            None => "this does not belong here".to_owned(),
        };
        let location = Location::new(source, error.span().unwrap_or_default());
        Diagnostic::new("bad_config", message).at(location).unquoted().into()
    })
}

/// A port, as a number or as its text.
#[derive(Clone, Copy, Debug, Deserialize)]
#[serde(try_from = "toml::Value")]
struct Port(u16);

impl TryFrom<toml::Value> for Port {
    type Error = &'static str;

    fn try_from(value: toml::Value) -> std::result::Result<Self, Self::Error> {
        let port = match value {
            toml::Value::Integer(number) => u16::try_from(number).ok(),
            toml::Value::String(text) => text.parse().ok(),
            _ => None,
        };
        port.map(Self).ok_or("this is no port, expected a number up to 65535")
    }
}

// The comments on these tables are what an editor shows, through the schema.

/// A varlace project.
#[derive(Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema), schemars(title = "varlace.toml"))]
#[serde(deny_unknown_fields)]
pub(super) struct ConfigTable {
    /// The project's name.
    pub(super) project: String,
    /// The rules of another platform, in place of `standard`.
    #[cfg_attr(test, schemars(default, schema_with = "super::schema::dialect"))]
    pub(super) dialect: Option<Spanned<String>>,
    /// The pattern of host names. `{slug}` and `{environment}` are filled in.
    pub(super) host: Option<String>,
    /// The shared variables, which every app gets.
    #[serde(default)]
    pub(super) env: Values,
    /// The apps, databases and groups, by name.
    #[serde(default)]
    #[cfg_attr(test, schemars(with = "BTreeMap<String, ServiceTable>"))]
    pub(super) services: Named<ServiceTable>,
    /// What differs in each environment. A name may have `*`.
    #[serde(default)]
    #[cfg_attr(test, schemars(with = "BTreeMap<String, Layer>"))]
    pub(super) environments: Named<Layer>,
}

/// What one table lays over those beneath it.
#[derive(Debug, Default, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema), schemars(rename = "Environment"))]
#[serde(default, deny_unknown_fields)]
pub(super) struct Layer {
    /// The environment whose config this one starts from. Its secrets stay its own.
    #[cfg_attr(test, schemars(with = "Option<String>"))]
    pub(super) extends: Option<Spanned<String>>,
    /// The pattern of host names here.
    pub(super) host: Option<String>,
    /// The shared variables that differ here.
    pub(super) env: Values,
    /// The services that differ here.
    #[cfg_attr(test, schemars(with = "BTreeMap<String, ServiceTable>"))]
    pub(super) services: Named<ServiceTable>,
}

/// An app, a database, or a group of variables.
#[derive(Debug, Default, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema), schemars(rename = "Service"))]
#[serde(default, deny_unknown_fields)]
pub(super) struct ServiceTable {
    /// What it is. A database comes with a password and a URL, and a group is never deployed.
    #[cfg_attr(test, schemars(schema_with = "super::schema::kind"))]
    kind: Option<Kind>,
    /// With `false`, it exists only in the environments that say `true`.
    pub(super) enabled: Option<bool>,
    /// An app's `PORT`, or the port that a database's clients use.
    #[cfg_attr(test, schemars(schema_with = "super::schema::port"))]
    port: Option<Port>,
    /// Its public domains. `{slug}` and `{environment}` are filled in.
    domains: Option<Vec<String>>,
    /// The git branch that it is deployed from.
    branch: Option<String>,
    /// Its own host name, in place of the environment's pattern.
    host: Option<String>,
    /// With `false`, an app does not get the shared variables.
    inherit: Option<bool>,
    /// A TOML file of the service's, whose `[env]` it gets too.
    #[cfg_attr(test, schemars(with = "Option<String>"))]
    pub(super) file: Option<Spanned<String>>,
    /// More of its variables, such as a database's name. `env` wins over these.
    pub(super) connection: Values,
    /// Its variables.
    pub(super) env: Values,
}

/// Each setting comes from the last of `tables` that has it.
pub(super) fn settings(tables: &[&ServiceTable]) -> Settings {
    let mut settings = Settings::default();
    for table in tables {
        settings.kind = table.kind.clone().unwrap_or(settings.kind);
        settings.port = table.port.map(|port| port.0).or(settings.port);
        settings.domains = table.domains.clone().unwrap_or(settings.domains);
        settings.branch = table.branch.clone().or(settings.branch);
        settings.host = table.host.clone().or(settings.host);
        settings.inherit = table.inherit.unwrap_or(settings.inherit);
    }
    settings
}

/// A service's own file. Its other tables are for other tools.
#[derive(Deserialize)]
pub(super) struct FileTable {
    #[serde(default)]
    pub(super) env: Values,
}
