//! The shapes of the TOML files.

use std::collections::BTreeMap;
use std::sync::Arc;

use serde::Deserialize;
use serde::de::DeserializeOwned;
use toml::Spanned;
use varlace::Kind;

use crate::{Diagnostic, Location, Result, Source};

pub(super) type Named<T> = BTreeMap<Spanned<String>, T>;
pub(super) type Values = Named<Spanned<toml::Value>>;

pub(super) fn parse<T: DeserializeOwned>(source: &Arc<Source>) -> Result<T> {
    toml::from_str(&source.text).map_err(|error: toml::de::Error| {
        let location = Location::new(source, error.span().unwrap_or_default());
        Diagnostic::new("bad_config", error.message().trim_end()).at(location).into()
    })
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct ConfigTable {
    pub(super) project: String,
    pub(super) dialect: Option<Spanned<String>>,
    pub(super) host: Option<String>,
    #[serde(default)]
    pub(super) env: Values,
    #[serde(default)]
    pub(super) services: Named<ServiceTable>,
    #[serde(default)]
    pub(super) environments: Named<Layer>,
}

/// The config's base, or what one `[environments]` table lays over it.
#[derive(Debug, Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub(super) struct Layer {
    pub(super) host: Option<String>,
    pub(super) env: Values,
    pub(super) services: Named<ServiceTable>,
}

#[derive(Debug, Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub(super) struct ServiceTable {
    pub(super) kind: Option<Spanned<Kind>>,
    pub(super) port: Option<u16>,
    pub(super) domains: Option<Vec<String>>,
    pub(super) branch: Option<String>,
    pub(super) host: Option<String>,
    pub(super) file: Option<Spanned<String>>,
    pub(super) connection: Values,
    pub(super) env: Values,
}

/// A service's own file. Its other tables are for other tools.
#[derive(Deserialize)]
pub(super) struct FileTable {
    #[serde(default)]
    pub(super) env: Values,
}
