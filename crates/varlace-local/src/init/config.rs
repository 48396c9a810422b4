//! A sketch as the text of `varlace.toml`.

use std::path::Path;

use toml_edit::{Key, Value};
use varlace::dialect::{Database, Piece};
use varlace::{Address, Declaration, Kind};

use super::project_name;
use super::sketch::{Content, Service, Sketch, Variable};
use crate::DEFAULT_ENVIRONMENT;
use crate::config::rewrite::{entry, settings_table};

const NEW_PASSWORD: &str = "${{ secret(24) }}";
const WITHHELD: &str =
    "# Its kind or port would add these, which it never had. These lines keep them out.\n";

impl Sketch {
    pub(crate) fn config(&self, root: &Path, environment: &str) -> String {
        let mut text = format!("project = {}\n", Value::from(project_name(root)));
        for (name, value) in &self.heading {
            text += &format!("{name} = {}\n", Value::from(*value));
        }
        let base = self.base.as_deref().unwrap_or(self);
        let added = self.services.iter().filter(|(name, _)| !base.services.contains_key(*name));
        let mut services = Vec::from_iter(base.services.iter().chain(added));
        services.sort_by_key(|(_, service)| {
            (service.settings.kind != Kind::Group, service.settings.kind == Kind::App)
        });
        for (name, service) in services {
            text += &self.service(name, service, base.services.contains_key(name));
        }
        let overrides = self.base.as_ref().map(|base| self.overrides(base, environment));
        let overrides = overrides.unwrap_or_default();
        if environment != DEFAULT_ENVIRONMENT && overrides.is_empty() {
            text += &format!("\n[environments.{}]\n", Key::new(environment));
        }
        text + &overrides
    }

    fn service(&self, name: &str, service: &Service, is_enabled: bool) -> String {
        let comment =
            service.comment.as_ref().map(|text| format!("# {text}\n")).unwrap_or_default();
        let table = format!("services.{}", Key::new(name));
        let mut text = format!("\n{comment}[{table}]\n{}", settings_table(&service.settings));
        if !is_enabled {
            text += "enabled = false\n";
        }
        let (mut lines, mut withheld) = (String::new(), String::new());
        let mut variables = Vec::from_iter(&service.variables);
        variables.sort_by_key(|(key, _)| service.places.get(*key).copied().unwrap_or(usize::MAX));
        for (key, variable) in variables {
            let database = self.dialect.database(&service.settings);
            let Some(value) = value(&Address::new(Some(name), key), variable, database) else {
                continue;
            };
            let list = if matches!(variable.content, Content::Withheld) {
                &mut withheld
            } else {
                &mut lines
            };
            list.push_str(&format!("{} = {value}\n", Key::new(key)));
        }
        if !withheld.is_empty() {
            lines.extend([WITHHELD, &withheld]);
        }
        if !lines.is_empty() {
            text += &format!("\n[{table}.env]\n{lines}");
        }
        text
    }
}

/// `None` if the database's kind says all of it.
pub(super) fn value(
    address: &Address,
    variable: &Variable,
    database: Option<&Database>,
) -> Option<Value> {
    let mut declaration = Declaration::default();
    declaration.description.clone_from(&variable.description);
    let is_the_kinds = database
        .and_then(|kind| kind.variables.get(&address.key))
        .is_some_and(|pieces| pieces == &[Piece::Password]);
    let text = match variable.content {
        Content::Password(_) if is_the_kinds => {
            return (!declaration.is_empty()).then(|| entry(None, declaration, false));
        }
        Content::Password(_) => Some(NEW_PASSWORD.to_owned()),
        Content::Value(_) if !variable.is_secret => variable.written(address),
        Content::Value(_) | Content::Required => None,
        Content::Optional | Content::Withheld => {
            declaration.optional = Some(true);
            None
        }
    };
    let is_secret = variable.is_secret && text.is_none();
    Some(entry(Some(&text), declaration, is_secret))
}
