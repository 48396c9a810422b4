//! `import`: a file's variables, as one change set.

use std::collections::{BTreeMap, BTreeSet};

use varlace::ast::{MASK, Stored};
use varlace::{Pending, Tier, Variable};

use super::gate::Editor;
use super::values::{Changed, Value};
use crate::formats::{Dollars, Pair, Present, has_shell_variable, read};
use crate::load::{apps_requiring, seen};
use crate::secrecy::Said;
use crate::{Address, Loaded, Result, Source};

/// How to import a file.
#[derive(Clone, Copy, Debug, Default)]
pub struct ImportOptions<'a> {
    /// Whether every value is text, whatever it holds.
    pub literal: bool,
    /// Whether `${NAME}` and `$NAME` become references. `literal` wins over it.
    pub expand: bool,
    /// The keys that are no secrets.
    pub plain: &'a [String],
    /// The keys that are secrets, however harmless they look.
    pub secret: &'a [String],
    /// The commit of a release, by which to tell the values that are unchanged.
    pub commit: Option<&'a str>,
}

/// Why a variable of the file was not set.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
#[non_exhaustive]
pub enum Skipped {
    /// It has that value already.
    Unchanged,
    /// It is empty, and would blank a secret, or a variable that is required, optional or has a shape.
    Empty,
    /// The platform gives it.
    Injected,
    /// It is or reaches an outside value, of which the file may hold a copy.
    Outside,
    /// The file has its key alone, or only passes it on.
    NoValue,
}

/// What `import` did.
#[derive(Debug)]
#[non_exhaustive]
pub struct Imported {
    /// Its plan, and what it hides.
    pub changed: Changed,
    /// How many variables it set.
    pub count: usize,
    /// The keys that it made secret.
    pub secret: Vec<String>,
    /// The other keys that it set.
    pub plain: Vec<String>,
    /// The keys that it did not set.
    pub skipped: BTreeMap<Skipped, Vec<String>>,
    /// The keys whose values have `$NAME` or `${NAME}`, which stay text.
    pub unexpanded: Vec<String>,
}

/// What a variable resolves to before the import.
struct Current {
    text: String,
    /// If it holds a secret.
    masked: Option<String>,
    is_injected: bool,
}

impl Editor {
    /// Sets the variables of a `.env` or JSON file in `service`, or with `None` in the shared tier.
    pub fn import(
        self,
        environment: &str,
        service: Option<&str>,
        source: &Source,
        options: ImportOptions<'_>,
    ) -> Result<Imported> {
        let loaded = self.load_to_set(environment)?;
        let (current, outside) = current(&loaded, service, options.commit)?;
        let present = |key: &str| present(&loaded, &Address::new(service, key), current.get(key));
        let dollars = match options {
            ImportOptions { literal: true, .. } => Dollars::Literal,
            ImportOptions { expand: true, .. } => Dollars::Expand { service, present: &present },
            _ => Dollars::Unsaid,
        };
        let file = read(source, self.project().engine.dialect(), &dollars)?;
        let said = Said { plain: options.plain, secret: options.secret };
        said.check(&source.name, |key| file.pairs.contains_key(key))?;

        let mut skipped: BTreeMap<Skipped, Vec<String>> = BTreeMap::new();
        skipped.extend((!file.bare.is_empty()).then_some((Skipped::NoValue, file.bare)));
        let (mut values, mut unexpanded) = (Vec::new(), Vec::new());
        for (key, pair) in &file.pairs {
            let value = Value {
                address: Address::new(service, key),
                text: pair.text.as_str().into(),
                literal: options.literal,
                secret: said.is_secret(key),
            };
            let is_outside = outside.contains(key) && value.secret.is_none();
            let why = why_to_skip(&loaded, &value, current.get(key));
            if let Some(why) = why.or(is_outside.then_some(Skipped::Outside)) {
                skipped.entry(why).or_default().push(key.clone());
                continue;
            }
            check_not_masked(source, pair, current.get(key))?;
            unexpanded
                .extend((!options.literal && has_shell_variable(&pair.text)).then(|| key.clone()));
            values.push(value);
        }

        let (draft, changed) = self.draft_set(environment, &loaded, &values)?;
        drop(loaded);
        self.save(draft)?;
        let (mut secret, mut plain) = (Vec::new(), Vec::new());
        for Value { address, .. } in &values {
            let side = if changed.secret.contains(address) { &mut secret } else { &mut plain };
            side.push(address.key.clone());
        }
        Ok(Imported { changed, count: values.len(), secret, plain, skipped, unexpanded })
    }
}

/// What the service gets now. For the shared tier, it is what the first app that inherits each key gets.
/// Beside that come the keys that reach an outside value.
fn current(
    loaded: &Loaded<'_>,
    service: Option<&str>,
    commit: Option<&str>,
) -> Result<(BTreeMap<String, Current>, BTreeSet<String>)> {
    let environment = loaded.environment();
    let apps = environment.services().filter(|(_, service)| service.inherits());
    let readers: Vec<&str> =
        service.map_or_else(|| apps.map(|(name, _)| name).collect(), |name| vec![name]);
    let mut unread: BTreeSet<&str> = environment.shared.keys().map(String::as_str).collect();
    let (mut current, mut outside) = (BTreeMap::new(), BTreeSet::new());
    for reader in readers {
        loaded.project.engine.resolve_each(environment, reader, commit, |key, resolved| {
            let tier = environment.variable(reader, key).map_or(Tier::Injected, |(tier, _)| tier);
            if service.is_none() && tier > Tier::Shared {
                return;
            }
            unread.remove(key);
            if resolved.as_ref().is_err_and(|problem| problem.code() == Pending::NotSupplied.code())
            {
                outside.insert(key.to_owned());
            }
            if let Ok(value) = resolved {
                current.entry(key.to_owned()).or_insert_with(|| Current {
                    text: value.expose().to_owned(),
                    masked: value.holds_secret().then(|| value.masked().into_owned()),
                    is_injected: tier == Tier::Injected,
                });
            }
        })?;
        if unread.is_empty() {
            break;
        }
    }
    Ok((current, outside))
}

fn present(loaded: &Loaded<'_>, address: &Address, current: Option<&Current>) -> Present {
    let is_there = seen(loaded.environment(), address).is_some();
    let is_declared = loaded.configured.declaration(address.service(), &address.key).is_some();
    let is_required = seen(&loaded.configured, address).map_or(is_declared, Variable::is_required)
        || address.service.is_none()
            && !apps_requiring(&loaded.configured, &address.key).is_empty();
    match current {
        _ if is_required => Present::Precious,
        Some(current) if current.masked.is_some() => Present::Precious,
        Some(_) => Present::Value,
        // What does not resolve may wait for what is required.
        None if is_there => Present::Precious,
        None => Present::Nothing,
    }
}

fn why_to_skip(loaded: &Loaded<'_>, value: &Value, current: Option<&Current>) -> Option<Skipped> {
    let (address, text) = (&value.address, value.text.expose());
    let variable = seen(loaded.environment(), address);
    let blanks = text.is_empty() && current.is_none_or(|current| !current.text.is_empty());
    let declaration = loaded.configured.declaration(address.service(), &address.key);
    let has_shape = declaration.is_some_and(|declaration| declaration.has_shape());
    if blanks && (has_shape || present(loaded, address, current) == Present::Precious) {
        return Some(Skipped::Empty);
    }
    // The user has asked for its mark to change.
    if value.secret.is_some() {
        return None;
    }
    // An app's own `.env` may well name a port. The others describe where the file came from.
    if current.is_some_and(|current| current.is_injected) && address.key != "PORT" {
        return Some(Skipped::Injected);
    }
    let written =
        variable.and_then(Variable::outline).map(Stored::written).filter(|_| !value.literal);
    let is_same =
        current.is_some_and(|current| current.text == text) || written.as_deref() == Some(text);
    is_same.then_some(Skipped::Unchanged)
}

/// Refuses a value as `resolve` shows it without `--format`.
fn check_not_masked(source: &Source, pair: &Pair, current: Option<&Current>) -> Result<()> {
    let is_masked = pair.text == MASK
        || pair.text.contains(&format!(":{MASK}@"))
        || current.is_some_and(|current| current.masked.as_ref() == Some(&pair.text));
    if !is_masked {
        return Ok(());
    }
    let fault = pair.fault(source, &format!("this value has {MASK} in place of a secret"));
    Err(fault.with_help("`resolve --format json` prints true values"))
}
