//! Edits the config's text, and keeps its comments and layout.

use std::collections::{BTreeMap, BTreeSet};

use toml_edit::{Array, DocumentMut, InlineTable, Item, Key, Table, TableLike, Value, value};
use varlace::{Declaration, Kind, Service, Settings};

use crate::{Error, Result};

fn document(text: &str) -> Result<DocumentMut> {
    text.parse().map_err(|error: toml_edit::TomlError| Error::new("bad_config", error.message()))
}

/// Gives the strings at these spans new texts, in the same quotes where those can hold them.
pub(crate) fn strings(text: &str, edits: &BTreeMap<(usize, usize), String>) -> String {
    let mut text = text.to_owned();
    for (&(start, end), new) in edits.iter().rev() {
        let Some(old) = text.get(start..end) else { continue };
        let quotes = ["\"\"\"\n", "'''\n", "\"\"\"", "'''", "\"", "'"]
            .into_iter()
            .find(|quotes| old.starts_with(quotes));
        let alike = quotes.map(|quotes| format!("{quotes}{new}{}", quotes.trim_end()));
        let alike = alike
            .filter(|string| string.parse::<Value>().is_ok_and(|read| read.as_str() == Some(new)));
        text.replace_range(start..end, &alike.unwrap_or_else(|| Value::from(new).to_string()));
    }
    text
}

/// Renames the entry `from` of the tables at `paths`, in the base and in every environment.
pub(crate) fn keys(text: &str, paths: &[&[&str]], from: &str, to: &str) -> Result<String> {
    let mut document = document(text)?;
    let rename_in = |layer: &mut dyn TableLike| {
        for path in paths {
            let mut table: Option<&mut dyn TableLike> = Some(&mut *layer);
            for name in *path {
                table = table.and_then(|table| table.get_mut(name)?.as_table_like_mut());
            }
            if let Some(table) = table {
                rename(table, from, to);
            }
        }
    };
    rename_in(document.as_table_mut());
    let environments = document.get_mut("environments").and_then(Item::as_table_like_mut);
    for (_, layer) in environments.into_iter().flat_map(|table| table.iter_mut()) {
        if let Some(layer) = layer.as_table_like_mut() {
            rename_in(layer);
        }
    }
    Ok(document.to_string())
}

/// Renames a table of `[environments]`.
pub(crate) fn environment(text: &str, from: &str, to: &str) -> Result<String> {
    let mut document = document(text)?;
    if let Some(environments) = document.get_mut("environments").and_then(Item::as_table_like_mut) {
        rename(environments, from, to);
    }
    Ok(document.to_string())
}

fn rename(table: &mut dyn TableLike, from: &str, to: &str) {
    // Every entry is taken out and put back, since that is the only way to keep their order.
    let keys: Vec<Key> = table.iter().filter_map(|(name, _)| table.key(name).cloned()).collect();
    for mut key in keys {
        let Some(item) = table.remove(key.get()) else { continue };
        if key.get() == from {
            key = Key::new(to)
                .with_leaf_decor(key.leaf_decor().clone())
                .with_dotted_decor(key.dotted_decor().clone());
        }
        table.entry_format(&key).or_insert(item);
    }
}

/// The settings that differ from those of a new app.
pub(crate) fn settings_table(settings: &Settings) -> Table {
    let Settings { kind, port, domains, branch, host, inherit, .. } = settings;
    let fields = [
        ("kind", (*kind != Kind::App).then(|| value(kind.to_string()))),
        ("port", port.map(|port| value(i64::from(port)))),
        ("domains", (!domains.is_empty()).then(|| value(Array::from_iter(domains)))),
        ("branch", branch.as_ref().map(value)),
        ("host", host.as_ref().map(value)),
        ("inherit", (!inherit).then(|| value(false))),
    ];
    fields.into_iter().filter_map(|(name, item)| Some((name, item?))).collect()
}

/// Adds a service with its declarations. Its variables have these texts, or wait for one.
pub(crate) fn add_service(
    text: &str,
    name: &str,
    service: &Service,
    values: BTreeMap<&str, Option<String>>,
) -> Result<String> {
    let mut table = settings_table(service);
    let keys = BTreeSet::from_iter(
        service.declarations.keys().map(String::as_str).chain(values.keys().copied()),
    );
    let mut env = Table::new();
    for key in keys {
        let declaration = service.declarations.get(key).cloned().unwrap_or_default();
        env.insert(key, value(entry(values.get(key), declaration, false)));
    }
    table.extend((!env.is_empty()).then_some(("env", Item::Table(env))));

    let mut document = document(text)?;
    let mut implicit = Table::new();
    implicit.set_implicit(true);
    let services = document.entry("services").or_insert(Item::Table(implicit)).as_table_like_mut();
    services.and_then(|services| services.insert(name, Item::Table(table)));
    Ok(document.to_string())
}

/// `text` is `None` for a variable that is only declared, and holds `None` for one that waits for a value.
pub(crate) fn entry(
    text: Option<&Option<String>>,
    declaration: Declaration,
    is_secret: bool,
) -> Value {
    let first: Option<(&str, Value)> = match text {
        Some(Some(text)) if declaration.is_empty() => return text.into(),
        Some(Some(text)) => Some(("value", text.into())),
        Some(None) if !declaration.is_optional() => Some(("required", true.into())),
        Some(None) | None => None,
    };
    let Declaration { description, optional, value_type, one_of, pattern, .. } = declaration;
    let declared: [(&str, Option<Value>); 6] = [
        ("optional", optional.map(Value::from)),
        ("secret", is_secret.then(|| true.into())),
        ("type", value_type.map(|name| name.to_string().into())),
        ("one_of", one_of.map(Value::from_iter)),
        ("pattern", pattern.map(Value::from)),
        ("description", description.map(Value::from)),
    ];
    let declared = declared.into_iter().filter_map(|(name, value)| Some((name, value?)));
    InlineTable::from_iter(first.into_iter().chain(declared)).into()
}
