//! Declarations, as a table has them and as the layers add them up.

use std::collections::{BTreeMap, BTreeSet};

use varlace::ast::Choices;
use varlace::{Address, Declaration, ValueType};

use super::Layered;
use super::handling::Handling;
use super::raw::{self, Fields};
use super::written::{Rank, WrittenValue};
use crate::{Diagnostic, Location, Source};

/// What one table says of a variable, or all of them together.
#[derive(Clone, Debug)]
pub(crate) struct Declared {
    pub(crate) declaration: Declaration,
    pub(crate) handling: Handling,
    /// The most specific of those tables, and the key in it.
    pub(crate) rank: Rank,
    pub(crate) key: Location,
}

pub(super) const FIELDS: [&str; 5] = ["description", "optional", "type", "one_of", "pattern"];

/// Reads the declaration among `fields`. `more` are the other fields that may be there.
pub(super) fn declaration(
    source: &Source,
    fields: &Fields,
    more: &[&str],
) -> Result<Declaration, Diagnostic> {
    let with_places = [("value", &fields.value), ("default", &fields.default)];
    let given = with_places.into_iter().filter_map(|(name, raw)| raw.as_ref().map(|_| name));
    let mut given = given.chain(fields.others.keys().map(String::as_str));
    if let Some(unknown) = given.find(|name| !FIELDS.contains(name) && !more.contains(name)) {
        let choices: Choices = more.iter().chain(&FIELDS).copied().collect();
        let help = match choices.nearest(unknown) {
            Some(nearest) => format!("did you mean {nearest}?"),
            None => "put a key with a dot in quotes".to_owned(),
        };
        return Err(fault(format!("this table may have only: {choices}")).with_help(help));
    }

    let mut declaration = Declaration::default();
    declaration.description = string(fields, "description")?;
    declaration.pattern = string(fields, "pattern")?;
    declaration.optional = flag(fields, "optional")?;
    if let Some(name) = fields.others.get("type") {
        let unknown = |_| {
            fault("`type` is url, port, integer, boolean, email or json")
                .with_help("leave it out for any text, and put a key with a dot in quotes")
        };
        declaration.value_type = Some(name.clone().try_into::<ValueType>().map_err(unknown)?);
    }
    if let Some(items) = &fields.one_of {
        let texts = items.iter().map(|item| raw::text(&source.text, item).map(str::to_owned));
        let texts = texts.collect::<Option<_>>();
        declaration.one_of =
            Some(texts.ok_or_else(|| fault("`one_of` lists texts, numbers or booleans"))?);
    }
    Ok(declaration)
}

pub(super) fn string(fields: &Fields, name: &str) -> Result<Option<String>, Diagnostic> {
    let Some(value) = fields.others.get(name) else { return Ok(None) };
    value
        .as_str()
        .map(|text| Some(text.to_owned()))
        .ok_or_else(|| fault(format!("`{name}` is a string")))
}

pub(super) fn flag(fields: &Fields, name: &str) -> Result<Option<bool>, Diagnostic> {
    let Some(value) = fields.others.get(name) else { return Ok(None) };
    value
        .as_bool()
        .map(Some)
        .ok_or_else(|| fault(format!("`{name}` is true or false, without quotes")))
}

pub(super) fn fault(message: impl Into<String>) -> Diagnostic {
    Diagnostic::new("bad_config", message)
}

impl Layered {
    /// Gives each variable the fields of its most specific tables. `inherits` is asked of services.
    pub(super) fn add_up_declarations(
        &mut self,
        mut laid: Vec<(Address, Declared)>,
        values: &[(Address, WrittenValue)],
        inherits: impl Fn(&str) -> bool,
    ) {
        if laid.is_empty() {
            return;
        }
        laid.extend(not_optional(&laid, values));
        laid.sort_by_key(|(_, declared)| declared.rank);

        // A requirement holds across tiers by its layer, and so does what lifts it.
        let mut optional: BTreeMap<&Address, (Rank, bool)> = BTreeMap::new();
        for (address, Declared { declaration, rank, .. }) in &laid {
            optional
                .extend(declaration.optional.map(|is_optional| (address, (*rank, is_optional))));
        }
        for (address, stronger) in &laid {
            let mut declared = stronger.clone();
            if let Some(weaker) = self.declared.get(address) {
                declared.declaration = declared.declaration.over(&weaker.declaration);
                declared.handling = declared.handling.over(weaker.handling);
            }
            if let Some(own) =
                optional.get(address).filter(|_| address.service().is_some_and(&inherits))
            {
                let shared = optional.get(&Address::new(None, &address.key)).unwrap_or(own);
                declared.declaration.optional = Some(own.max(shared).1);
            }
            self.declared.insert(address.clone(), declared);
        }

        // `{ secret = true }` alone needs a value as any declaration does, and the engine must hear so.
        let shared = laid.iter().filter(|(address, _)| address.service.is_none());
        let shared = BTreeSet::from_iter(shared.map(|(address, _)| &address.key));
        for (address, declared) in &mut self.declared {
            let yields = address.service().is_some_and(&inherits) && shared.contains(&address.key);
            if declared.declaration.is_empty() && !yields {
                declared.declaration.optional = Some(false);
            }
        }
    }
}

/// What each `required = true` says of a key that another table calls optional.
fn not_optional(
    laid: &[(Address, Declared)],
    values: &[(Address, WrittenValue)],
) -> Vec<(Address, Declared)> {
    let optional = laid.iter().filter(|(_, declared)| declared.declaration.is_optional());
    let keys = BTreeSet::from_iter(optional.map(|(address, _)| &address.key));
    let mut implied = Vec::new();
    for (address, value) in values {
        if value.insists() && keys.contains(&address.key) {
            let declaration = Declaration::default().optional(false);
            let (handling, rank, key) = (Handling::default(), value.rank, value.key.clone());
            implied.push((address.clone(), Declared { declaration, handling, rank, key }));
        }
    }
    implied
}
