use std::sync::Arc;

use serde::Deserialize;
use varlace::{Input, Service, Template, Tier};

use super::declared::{declaration, fault, flag};
use super::raw::{self, Raw};
use super::tables::{Named, ServiceTable, parse_unquoted, settings};
use super::written::{Content, Rank, entries};
use crate::{Diagnostic, Location, Result, Source};

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct TemplateTable {
    #[serde(default)]
    inputs: Named<Raw>,
    services: Named<ServiceTable>,
}

/// Reads a template: `[services]` as a config has them, and `[inputs.KEY]` tables.
pub fn read_template(source: Source) -> Result<Template> {
    let source = Arc::new(source);
    let (tables, mut template) = (parse_unquoted::<TemplateTable>(&source)?, Template::default());
    for (key, table) in tables.inputs {
        let placed = |fault: Diagnostic| fault.at(Location::new(&source, key.span())).unquoted();
        let input = input(&source, &table).map_err(placed)?;
        template.inputs.insert(key.into_inner(), input);
    }
    for (name, table) in tables.services {
        if let Some(file) = &table.file {
            let refusal =
                Diagnostic::new("bad_config", "a template cannot name a file of the project");
            return Err(refusal.at(Location::new(&source, file.span())).into());
        }
        if table.enabled.is_some() {
            let refusal = fault("a template's service cannot have `enabled`");
            return Err(refusal.at(Location::new(&source, name.span())).into());
        }
        let mut service = Service::from(settings(&[&table]));
        let rank = Rank { depth: 0, tier: Tier::Variables };
        for values in [&table.connection, &table.env] {
            let entries = entries(&source, values, rank)?;
            for (key, value) in entries.values {
                // Its declaration says that, and hides no shared value.
                if !matches!(value.content, Content::Optional) {
                    service.variables.insert(key.to_owned(), value.variable());
                }
            }
            for (key, declared) in entries.declared {
                if !declared.handling.is_empty() {
                    let refusal = fault("a template's variable cannot have `secret` or `file`")
                        .with_help("ask for a secret with an input, and add `file` to the config");
                    return Err(refusal.at(declared.key).unquoted().into());
                }
                service.declarations.insert(key.to_owned(), declared.declaration);
            }
        }
        template.services.insert(name.into_inner(), service);
    }
    Ok(template)
}

fn input(source: &Source, table: &Raw) -> std::result::Result<Input, Diagnostic> {
    let Raw::Table(fields) = table else {
        return Err(fault("an input is a table, such as { description = \"…\" }"));
    };
    let mut input = Input::from(declaration(source, fields, &["default", "secret"])?);
    input.secret = flag(fields, "secret")?.unwrap_or(false);
    if let Some(default) = &fields.default {
        let as_typed = || source.text.get(default.span());
        input.default = raw::text(&source.text, default).or_else(as_typed).map(Into::into);
    }
    Ok(input)
}
