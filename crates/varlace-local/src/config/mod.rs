//! `varlace.toml`.

mod layers;
pub(crate) mod rewrite;
mod tables;
mod template;

use std::collections::BTreeMap;
use std::sync::Arc;

pub(crate) use layers::Layered;
use tables::{ConfigTable, Layer, parse};
pub use template::read_template;
use varlace::Dialect;
use varlace::ast::Choices;
use wildmatch::WildMatch;

use crate::{DEFAULT_ENVIRONMENT, Diagnostic, Error, Location, Result, Source};

#[derive(Debug)]
pub(crate) struct Config {
    pub(crate) source: Arc<Source>,
    pub(crate) project: String,
    pub(crate) dialect: Dialect,
    base: Layer,
    /// By name or by pattern.
    environments: BTreeMap<String, Layer>,
}

/// A name must be safe as a file's name on any system.
pub(crate) fn is_environment_name(name: &str) -> bool {
    let is_allowed = |c: u8| c.is_ascii_alphanumeric() || b"-_.".contains(&c);
    name.len() <= 128
        && name.starts_with(|c: char| c.is_ascii_alphanumeric())
        && name.bytes().all(is_allowed)
}

/// One name that `pattern` matches. A name without a `*` stays as it is.
pub(crate) fn sample_name(pattern: &str) -> String {
    pattern.replace('*', "0")
}

const NAME_RULE: &str = "an environment's name is at most 128 letters, digits, `-`, `_` and `.`, with a letter or digit first";

impl Config {
    pub(crate) fn parse(source: Source) -> Result<Self> {
        let source = Arc::new(source);
        let ConfigTable { project, dialect, host, env, services, environments } = parse(&source)?;
        let fault = |span, message: String| {
            Error::from(Diagnostic::new("bad_config", message).at(Location::new(&source, span)))
        };
        let dialect = match dialect {
            None => Dialect::standard(),
            Some(name) => Dialect::preset(name.get_ref()).ok_or_else(|| {
                fault(
                    name.span(),
                    format!(
                        "there is no such dialect{}",
                        Choices::from_iter(Dialect::PRESETS).listed(Some(name.get_ref()))
                    ),
                )
            })?,
        };
        for (name, layer) in &environments {
            if !is_environment_name(&sample_name(name.get_ref())) {
                return Err(fault(name.span(), NAME_RULE.to_owned()));
            }
            if let Some(unknown) =
                layer.services.keys().find(|service| !services.contains_key(*service))
            {
                let hint = services
                    .keys()
                    .map(|it| it.get_ref())
                    .collect::<Choices>()
                    .hint(Some(unknown.get_ref()));
                return Err(fault(
                    unknown.span(),
                    format!("this service is not declared under [services]{hint}"),
                ));
            }
        }
        let environments =
            environments.into_iter().map(|(name, layer)| (name.into_inner(), layer)).collect();
        Ok(Self { source, project, dialect, base: Layer { host, env, services }, environments })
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

    /// Fails unless the config declares the environment `name`.
    pub(crate) fn check_declared(&self, name: &str) -> Result<()> {
        if !is_environment_name(name) {
            return Err(Error::new("unknown_environment", NAME_RULE));
        }
        if self.declared().any(|pattern| WildMatch::new(pattern).matches(name)) {
            return Ok(());
        }
        let hint = self.declared().collect::<Choices>().hint(Some(name));
        Err(Error::new(
            "unknown_environment",
            format!("{} has no [environments.{name}]{hint}", self.source.name),
        ))
    }

    /// The layers of an environment, the weakest first: the base, patterns by length, its own name.
    fn layers(&self, name: &str) -> impl Iterator<Item = &Layer> {
        let matching = self
            .environments
            .iter()
            .filter(|(pattern, _)| !name.is_empty() && WildMatch::new(pattern).matches(name));
        let mut layers: Vec<(&String, &Layer)> = matching.collect();
        layers.sort_by_key(|(pattern, _)| (!pattern.contains('*'), pattern.len()));
        [&self.base].into_iter().chain(layers.into_iter().map(|(_, layer)| layer))
    }
}
