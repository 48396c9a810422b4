use std::collections::BTreeMap;
use std::sync::Arc;

use serde::Deserialize;
use toml::Spanned;
use varlace::{Input, Service, Template, Tier};

use super::tables::{Named, ServiceTable, parse_unquoted, settings};
use super::written::{Rank, values};
use crate::{Diagnostic, Location, Result, Source};

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct TemplateTable {
    #[serde(default)]
    inputs: BTreeMap<String, InputTable>,
    services: Named<ServiceTable>,
}

#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
struct InputTable {
    description: Option<String>,
    default: Option<Spanned<toml::Value>>,
    secret: bool,
}

/// Reads a template: `[services]` as a config has them, and `[inputs.KEY]` tables.
pub fn read_template(source: Source) -> Result<Template> {
    let source = Arc::new(source);
    let (tables, mut template) = (parse_unquoted::<TemplateTable>(&source)?, Template::default());
    for (key, table) in tables.inputs {
        let mut input = Input::default();
        let text = |value: Spanned<toml::Value>| {
            value.get_ref().as_str().unwrap_or(Location::new(&source, value.span()).text()).into()
        };
        (input.description, input.default, input.secret) =
            (table.description, table.default.map(text), table.secret);
        template.inputs.insert(key, input);
    }
    for (name, table) in tables.services {
        if let Some(file) = &table.file {
            let refusal =
                Diagnostic::new("bad_config", "a template cannot name a file of the project");
            return Err(refusal.at(Location::new(&source, file.span())).into());
        }
        let mut service = Service::from(settings(&[&table]));
        let rank = Rank { depth: 0, tier: Tier::Variables };
        for (key, value) in
            [values(&source, &table.connection, rank)?, values(&source, &table.env, rank)?].concat()
        {
            service.variables.insert(key.to_owned(), value.variable());
        }
        template.services.insert(name.into_inner(), service);
    }
    Ok(template)
}
