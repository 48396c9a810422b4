//! Which tables of the config apply to an environment, and in which order.

use std::ptr;

use toml::Spanned;
use varlace::ast::Choices;
use wildmatch::WildMatch;

use super::declared::fault;
use super::tables::Layer;
use super::{Config, is_environment_name};
use crate::{Diagnostic, Location, Result};

const LONGEST_CHAIN: usize = 16;

impl Config {
    /// The layers of an environment, the weakest first: the base, those of what it extends, its own.
    pub(super) fn layers<'a>(&'a self, name: &'a str) -> Result<Vec<&'a Layer>> {
        let mut chain = vec![name];
        let mut tables = vec![self.tables_of(name)];
        while let Some(parent) = self.parent(&chain, tables.last().unwrap_or(&Vec::new()))? {
            chain.push(parent);
            tables.push(self.tables_of(parent));
        }
        let mut layers = vec![&self.base];
        for table in tables.into_iter().rev().flatten() {
            // A pattern that matches both stays beneath the environment that is extended.
            if !layers.iter().any(|&layer| ptr::eq(layer, table)) {
                layers.push(table);
            }
        }
        Ok(layers)
    }

    /// The tables that match a name: patterns by length, and then its own.
    fn tables_of(&self, name: &str) -> Vec<&Layer> {
        let applies = |pattern: &str| match is_environment_name(name) {
            true => WildMatch::new(pattern).matches(name),
            false => pattern == name,
        };
        let mut tables: Vec<(&String, &Layer)> =
            self.environments.iter().filter(|(pattern, _)| applies(pattern)).collect();
        tables.sort_by_key(|(pattern, _)| (!pattern.contains('*'), pattern.len()));
        tables.into_iter().map(|(_, table)| table).collect()
    }

    /// What the last environment of `chain` extends, as the most specific of its `tables` says.
    fn parent<'a>(&self, chain: &[&str], tables: &[&'a Layer]) -> Result<Option<&'a str>> {
        let Some(extends) = tables.iter().rev().find_map(|table| table.extends.as_ref()) else {
            return Ok(None);
        };
        let parent = extends.get_ref().as_str();
        let own_table = self.environments.get(parent).and_then(|table| table.extends.as_ref());
        // `pr-*` may extend `pr-base`, which it matches too.
        if chain.last() == Some(&parent) && own_table.is_none() {
            return Ok(None);
        }
        match self.fault_of(extends, chain) {
            Some(fault) => Err(fault.at(Location::new(&self.source, extends.span())).into()),
            None => Ok(Some(parent)),
        }
    }

    fn fault_of(&self, extends: &Spanned<String>, chain: &[&str]) -> Option<Diagnostic> {
        let parent = extends.get_ref().as_str();
        if !is_environment_name(parent) || !self.declares(parent) {
            let hint = self.names().collect::<Choices>().hint(Some(parent));
            Some(fault("there is no such environment to extend").with_hint(hint))
        } else if chain.contains(&parent) {
            Some(fault(format!("{parent} would extend itself")))
        } else if chain.len() > LONGEST_CHAIN {
            Some(fault(format!("`extends` may lead through at most {LONGEST_CHAIN} environments")))
        } else {
            None
        }
    }

    /// The spans of the texts of `extends` that name this environment.
    pub(crate) fn extensions_of(&self, name: &str) -> impl Iterator<Item = (usize, usize)> {
        let all = self.environments.values().filter_map(|table| table.extends.as_ref());
        let naming_it = all.filter(move |extends| extends.get_ref() == name);
        naming_it.map(|extends| (extends.span().start, extends.span().end))
    }

    /// Whether the service exists where these layers apply.
    pub(super) fn is_enabled(&self, layers: &[&Layer], service: &Spanned<String>) -> bool {
        let mut said = layers.iter().filter_map(|layer| layer.services.get(service)?.enabled);
        self.has_every_service || said.next_back().unwrap_or(true)
    }
}
