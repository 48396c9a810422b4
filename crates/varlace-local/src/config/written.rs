//! A variable as a TOML file has it.

use std::sync::Arc;

use toml::Spanned;
use varlace::{Declaration, OutsideAddress, Tier, Variable};

use super::declared::{Declared, declaration, fault, flag, string};
use super::handling::Handling;
use super::raw::{self, Fields, Raw};
use super::tables::Values;
use crate::{Diagnostic, Error, Location, Result, Source, providers};

/// The fields of a variable's table, beside those of a declaration.
pub(super) const OTHER_FIELDS: [&str; 5] = ["value", "required", "from", "secret", "file"];

/// How specific a value's place is: first by its layer, and within one layer by its tier.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Rank {
    /// 0 is the base.
    pub(crate) depth: usize,
    pub(crate) tier: Tier,
}

#[derive(Clone, Debug)]
pub(crate) struct WrittenValue {
    pub(crate) content: Content,
    pub(crate) rank: Rank,
    pub(crate) key: Location,
    pub(crate) value: Location,
}

#[derive(Clone, Debug)]
pub(crate) enum Content {
    Text(String),
    /// `{ required = true }`.
    Required,
    /// `{ optional = true }`, with no value.
    Optional,
    /// `{ from = "…" }`.
    Outside(OutsideAddress),
}

impl WrittenValue {
    pub(crate) fn text(&self) -> Option<&str> {
        match &self.content {
            Content::Text(text) => Some(text),
            Content::Required | Content::Optional | Content::Outside(_) => None,
        }
    }

    /// Whether it waits for a value, if need be for ever.
    pub(crate) fn awaits_a_value(&self) -> bool {
        matches!(self.content, Content::Required | Content::Optional)
    }

    /// Whether a release must have that value.
    pub(super) fn insists(&self) -> bool {
        matches!(self.content, Content::Required)
    }

    /// If it waits for a value, the rank that this must be above. An optional one takes any of its own layer.
    pub(super) fn hides_up_to(&self) -> Option<Rank> {
        match self.content {
            Content::Required => Some(self.rank),
            Content::Optional => Some(Rank { tier: Tier::Injected, ..self.rank }),
            Content::Text(_) | Content::Outside(_) => None,
        }
    }

    /// The variable as it is typed, with no call evaluated.
    pub(crate) fn variable(&self) -> Variable {
        match &self.content {
            Content::Text(text) => text.as_str().into(),
            Content::Required | Content::Optional => Variable::required(),
            Content::Outside(address) => Variable::from_outside(address.clone()),
        }
    }
}

/// A table of variables.
#[derive(Default)]
pub(super) struct Entries<'a> {
    pub(super) values: Vec<(&'a str, WrittenValue)>,
    pub(super) declared: Vec<(&'a str, Declared)>,
}

/// What is written under one key. A table that only declares has no content.
struct Entry {
    content: Option<Content>,
    declaration: Declaration,
    handling: Handling,
}

impl Entry {
    fn of(content: Content) -> Self {
        let (declaration, handling) = Default::default();
        Self { content: Some(content), declaration, handling }
    }
}

/// Reads a table of variables. A number, a boolean or a date is its text as typed.
pub(super) fn entries<'a>(
    source: &Arc<Source>,
    table: &'a Values,
    rank: Rank,
) -> Result<Entries<'a>> {
    let mut entries = Entries { values: Vec::with_capacity(table.0.len()), declared: Vec::new() };
    let mut errors = Vec::new();
    for (name, raw) in &table.0 {
        let (key, name) = (Location::new(source, name.span()), name.get_ref().as_str());
        let (read, place) = match raw.get_ref() {
            Raw::Table(fields) => {
                (of_table(source, name, fields), fields.value.as_ref().unwrap_or(raw))
            }
            _ => (as_text(source, raw).map(Entry::of), raw),
        };
        let Entry { content, declaration, handling } = match read {
            Ok(read) => read,
            Err(fault) => {
                errors.push(fault.at(key));
                continue;
            }
        };
        if !declaration.is_empty() || !handling.is_empty() {
            let declared = Declared { declaration, handling, rank, key: key.clone() };
            entries.declared.push((name, declared));
        }
        let value = Location::new(source, place.span());
        entries
            .values
            .extend(content.map(|content| (name, WrittenValue { content, rank, key, value })));
    }
    Error::if_any(errors).map(|()| entries)
}

fn as_text(source: &Source, raw: &Spanned<Raw>) -> std::result::Result<Content, Diagnostic> {
    let text = raw::text(&source.text, raw).ok_or_else(no_value)?;
    Ok(Content::Text(text.to_owned()))
}

fn of_table(source: &Source, key: &str, fields: &Fields) -> std::result::Result<Entry, Diagnostic> {
    let declaration = declaration(source, fields, &OTHER_FIELDS)?;
    let handling = Handling::read(fields)?;
    let content = match (&fields.value, string(fields, "from")?, flag(fields, "required")?) {
        (Some(_), ..) if handling.secret == Some(true) => {
            let help = "write { required = true, secret = true }, and give it with `varlace set`";
            return Err(fault("a secret's value cannot be in the config")
                .with_help(help)
                .unquoted());
        }
        (Some(value), None, None) => as_text(source, value)?,
        (None, Some(address), None) => outside(key, &address)?,
        (None, None, Some(true)) if declaration.is_optional() => {
            return Err(fault("a variable cannot be both required and optional"));
        }
        (None, None, Some(true)) => Content::Required,
        (_, _, Some(false)) => {
            return Err(fault("`required` can only be true").with_help("write `optional = true`"));
        }
        (None, None, None) if declaration.is_optional() => Content::Optional,
        (None, None, None) if declaration.is_empty() && handling.is_empty() => {
            return Err(no_value());
        }
        (None, None, None) => return Ok(Entry { content: None, declaration, handling }),
        _ => return Err(fault("a variable has only one of `value`, `required` and `from`")),
    };
    Ok(Entry { content: Some(content), declaration, handling })
}

fn no_value() -> Diagnostic {
    fault("a value is text, a number, a boolean, or a table such as { required = true }")
        .with_help("put a list or JSON in quotes")
}

/// What is no address may be the secret itself, so its line is not shown.
fn outside(key: &str, text: &str) -> std::result::Result<Content, Diagnostic> {
    let invalid = |message: String| {
        Diagnostic::new("invalid_address", format!("{key}: {message}")).unquoted()
    };
    let address = text.parse::<OutsideAddress>().map_err(|error| invalid(error.to_string()))?;
    providers::check(&address).map_err(|rule| invalid(rule.to_owned()))?;
    Ok(Content::Outside(address))
}
