//! `varlace.toml`.

mod declared;
mod handling;
mod layers;
mod patterns;
mod raw;
mod required;
pub(crate) mod rewrite;
#[cfg(test)]
mod schema;
mod stack;
mod tables;
mod template;
mod written;

use std::collections::BTreeMap;
use std::sync::Arc;

pub(crate) use layers::Layered;
use tables::{ConfigTable, Layer, parse};
pub use template::read_template;
use varlace::Dialect;
use varlace::ast::Choices;
use wildmatch::WildMatch;
pub(crate) use written::WrittenValue;

use crate::{DEFAULT_ENVIRONMENT, Diagnostic, Error, Location, Result, Source};

/// A JSON Schema of `varlace.toml`, for editors.
pub const CONFIG_SCHEMA: &str = include_str!("schema.json");

#[derive(Debug)]
pub(crate) struct Config {
    pub(crate) source: Arc<Source>,
    pub(crate) project: String,
    pub(crate) dialect: Dialect,
    pub(crate) dialect_name: String,
    base: Layer,
    /// By name or by pattern.
    environments: BTreeMap<String, Layer>,
    /// Whether `enabled = false` is passed over.
    pub(crate) has_every_service: bool,
}

/// A name must be safe as a file's name on any system.
pub(crate) fn is_environment_name(name: &str) -> bool {
    let is_allowed = |c: u8| c.is_ascii_alphanumeric() || b"-_.".contains(&c);
    name.len() <= LONGEST_NAME
        && name.starts_with(|c: char| c.is_ascii_alphanumeric())
        && name.bytes().all(is_allowed)
}

pub(crate) fn check_environment_name(name: &str) -> Result<()> {
    if is_environment_name(name) {
        Ok(())
    } else {
        Err(Error::new("unknown_environment", NAME_RULE))
    }
}

const LONGEST_NAME: usize = 128;
const NAME_RULE: &str = "an environment's name is at most 128 letters, digits, `-`, `_` and `.`, with a letter or digit first";

impl Config {
    pub(crate) fn parse(source: Source) -> Result<Self> {
        let source = Arc::new(source);
        let ConfigTable { project, dialect, host, env, services, environments } = parse(&source)?;
        let fault = |span, message: &str, hint: Option<String>| {
            let fault = Diagnostic::new("bad_config", message).with_hint(hint);
            Error::from(fault.at(Location::new(&source, span)))
        };
        let dialect_name = dialect.as_ref().map_or("standard", |name| name.get_ref()).to_owned();
        let dialect = match dialect {
            None => Dialect::standard(),
            Some(name) => Dialect::preset(name.get_ref()).ok_or_else(|| {
                let hint = Choices::from_iter(Dialect::PRESETS).listed(Some(name.get_ref()));
                fault(name.span(), "there is no such dialect", hint)
            })?,
        };
        for (name, layer) in &environments {
            if !is_environment_name(&name.get_ref().replace('*', "0")) {
                return Err(fault(name.span(), NAME_RULE, None));
            }
            if let Some(unknown) =
                layer.services.keys().find(|service| !services.contains_key(*service))
            {
                let choices: Choices = services.keys().map(|service| service.get_ref()).collect();
                let message = "this service is not declared under [services]";
                let hint = match choices.nearest(unknown.get_ref()) {
                    Some(nearest) => format!("did you mean {nearest}?"),
                    None => "to have it only here, declare it there with `enabled = false`, and \
                             say `enabled = true` here"
                        .to_owned(),
                };
                return Err(fault(unknown.span(), message, Some(hint)));
            }
        }
        let environments =
            environments.into_iter().map(|(name, layer)| (name.into_inner(), layer)).collect();
        let base = Layer { extends: None, host, env, services };
        Ok(Self {
            source,
            project,
            dialect,
            dialect_name,
            base,
            environments,
            has_every_service: false,
        })
    }

    /// The declared names and patterns.
    pub(crate) fn declared(&self) -> impl Iterator<Item = &str> {
        let others = self
            .environments
            .keys()
            .map(String::as_str)
            .filter(|&name| name != DEFAULT_ENVIRONMENT);
        [DEFAULT_ENVIRONMENT].into_iter().chain(others)
    }

    /// The declared names that are no patterns.
    pub(crate) fn names(&self) -> impl Iterator<Item = &str> {
        self.declared().filter(|name| !name.contains('*'))
    }

    pub(crate) fn patterns(&self) -> impl Iterator<Item = &str> {
        self.declared().filter(|name| name.contains('*'))
    }

    /// For each set of patterns that an environment can match, the name of one that does.
    pub(crate) fn overlaps(&self) -> Result<BTreeMap<Vec<&str>, String>> {
        patterns::overlaps(self.declared())
    }

    pub(crate) fn has_table(&self, name: &str) -> bool {
        self.environments.contains_key(name)
    }

    pub(crate) fn declares(&self, name: &str) -> bool {
        self.declared().any(|pattern| WildMatch::new(pattern).matches(name))
    }

    /// Fails unless the config declares the environment `name`.
    pub(crate) fn check_declared(&self, name: &str) -> Result<()> {
        check_environment_name(name)?;
        if self.declares(name) {
            return Ok(());
        }
        let hint = self.declared().collect::<Choices>().hint(Some(name));
        let message = format!("{} has no [environments.{name}]", self.source.name);
        Err(Diagnostic::new("unknown_environment", message).with_hint(hint).into())
    }
}
