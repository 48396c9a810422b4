//! A project from a Railway template. Its values are kept as they are, in the `railway` dialect.

use std::collections::BTreeSet;

use serde_json::Value;
use varlace::ast::Segment;
use varlace::{AddService, Address, Dialect, Engine, Environment, Kind, Options};

use super::passes::kind_of;
use super::piece::Piece;
use super::sketch::{Content, Service, Sketch, Variable};
use super::{bad_import, comments, listing};
use crate::{Result, Source};

/// The fields around a template in the answers of Railway's API, from the outside in.
const WRAPPERS: [&str; 4] = ["data", "template", "input", "serializedConfig"];
const SERVICE_FIELDS: [&str; 6] = ["name", "variables", "source", "deploy", "networking", "build"];
const SHARED: &str = "shared";

pub(super) fn read(source: &Source) -> Result<Sketch> {
    let json: Value = serde_json::from_str(&source.text).map_err(|error| {
        bad_import(format!("{}:{}: this is not JSON", source.name, error.line()))
    })?;
    let template = WRAPPERS.iter().fold(&json, |outer, name| outer.get(name).unwrap_or(outer));
    let services: Vec<(&str, &Value)> = match template.get("services") {
        Some(Value::Object(by_id)) => {
            by_id.iter().map(|(id, service)| (id.as_str(), service)).collect()
        }
        Some(Value::Array(listed)) => listed.iter().map(|service| ("", service)).collect(),
        _ => Vec::new(),
    };
    if services.is_empty() {
        let fault =
            bad_import(format!("{} has no `services`, as a Railway template does", source.name));
        return Err(fault
            .with_help("for a JSON object of variables, run `varlace init` and `varlace import`"));
    }

    let mut sketch = Sketch::new(Dialect::railway());
    sketch.heading.push(("dialect", "railway"));
    for (id, service) in services {
        let name = text(service, "/name").unwrap_or(id);
        if sketch.services.contains_key(name) || sketch.dialect.syntax.spell_service(name).is_none()
        {
            return Err(bad_import(format!("{name:?} names two services, or cannot name one")));
        }
        add_service(&mut sketch, name, service);
    }
    for shared in ["sharedVariables", SHARED].iter().filter_map(|name| template.get(name)) {
        add_variables(&mut sketch, SHARED, shared);
    }
    if let Some(group) = sketch.services.get_mut(SHARED) {
        group.settings.kind = Kind::Group;
    }
    require_what_is_missing(&mut sketch)?;
    Ok(sketch)
}

fn text<'a>(value: &'a Value, pointer: &str) -> Option<&'a str> {
    value.pointer(pointer)?.as_str()
}

fn fields<'a>(
    value: &'a Value,
    pointer: &str,
) -> impl Iterator<Item = (&'a String, &'a Value)> + use<'a> {
    value.pointer(pointer).and_then(Value::as_object).into_iter().flatten()
}

fn add_service(sketch: &mut Sketch, name: &str, json: &Value) {
    let mut service = Service::default();
    let folders =
        fields(json, "/volumeMounts").filter_map(|(_, volume)| text(volume, "/mountPath"));
    let folders = Vec::from_iter(folders);
    let image = text(json, "/source/image").or(json.get("source").is_none().then_some(name));
    let keys = Vec::from_iter(fields(json, "/variables").map(|(key, _)| key.as_str()));
    service.settings.kind = kind_of(image, &folders, &keys);
    service.settings.branch = text(json, "/source/branch").map(str::to_owned);
    let domains =
        fields(json, "/networking/customDomains").chain(fields(json, "/networking/serviceDomains"));
    for (domain, settings) in domains {
        let port =
            settings.get("port").and_then(Value::as_u64).and_then(|port| port.try_into().ok());
        service.settings.port = service.settings.port.or(port);
        // A template has `<hasDomain>` for one that Railway will make.
        service.settings.domains.extend((!domain.starts_with('<')).then(|| domain.clone()));
    }
    service.commands = text(json, "/deploy/startCommand").unwrap_or_default().to_owned();
    sketch.services.insert(name.to_owned(), service);

    let is_only_variables = !SERVICE_FIELDS.iter().any(|field| json.get(field).is_some());
    let variables = if is_only_variables { Some(json) } else { json.get("variables") };
    if let Some(variables) = variables {
        add_variables(sketch, name, variables);
    }
    let has_variables =
        sketch.services.get(name).is_some_and(|service| !service.variables.is_empty());
    if let Some(folder) = folders.first().filter(|_| has_variables) {
        sketch.insert(name, "RAILWAY_VOLUME_MOUNT_PATH", Variable::text(folder));
    }
    // Railway's own database, with a password of its own making.
    if let Some(service) = sketch.services.get_mut(name) {
        service.is_stock = !has_variables;
    }
}

fn add_variables(sketch: &mut Sketch, service: &str, variables: &Value) {
    for (key, json) in fields(variables, "") {
        let value = match json {
            Value::Object(_) => ["value", "defaultValue", "default"]
                .iter()
                .find_map(|name| json.get(name).filter(|value| !value.is_null())),
            _ => Some(json),
        };
        let written = match value {
            None | Some(Value::Null) => String::new(),
            Some(Value::String(text)) => text.clone(),
            Some(other) => other.to_string(),
        };
        let content = match json.get("isOptional").and_then(Value::as_bool) {
            _ if written.contains("${{") => Content::Value(vec![Piece::Verbatim(written)]),
            _ if !written.is_empty() || json.is_string() => Variable::text(&written).content,
            Some(true) => Content::Optional,
            Some(false) | None => Content::Required,
        };
        let description = text(json, "/description")
            .and_then(|text| comments::cut_short(text.split_whitespace()));
        sketch.insert(service, key, Variable { description, ..Variable::new(content) });
    }
}

/// In this dialect a reference to nothing gives empty text. A required variable in its place stops the release.
fn require_what_is_missing(sketch: &mut Sketch) -> Result<()> {
    let engine = Engine::new(sketch.dialect.clone());
    let services = sketch
        .services
        .iter()
        .map(|(name, service)| AddService::with_settings(name, service.settings.clone()).into());
    let bare =
        engine.evaluate(&Environment::new("sketch", "sketch"), services, Options::default())?;
    let mut given = BTreeSet::new();
    for (name, _) in bare.services() {
        engine.resolve_each(&bare, name, Some("0"), |key, _| {
            _ = given.insert(Address::new(Some(name), key))
        })?;
    }

    let (mut missing, mut proxied) = (BTreeSet::new(), BTreeSet::new());
    for (address, variable) in sketch.all() {
        let mut targets = targets(&sketch.dialect, &address, variable);
        targets.retain(|target| sketch.get(target).is_none() && !given.contains(target));
        if targets.iter().any(|target| target.key.starts_with("RAILWAY_TCP_")) {
            proxied.insert(address);
        } else {
            missing.extend(targets);
        }
    }
    for address in &proxied {
        if let Some(variable) = sketch.get_mut(address) {
            variable.content = Content::Optional;
        }
    }
    for address in &missing {
        let name = address.service().unwrap_or_default();
        let is_new = !sketch.services.contains_key(name);
        sketch.insert(name, &address.key, Variable::new(Content::Required));
        if is_new && let Some(group) = sketch.services.get_mut(name) {
            group.settings.kind = Kind::Group;
        }
    }
    let what = "these need Railway's TCP proxy, so their values are left out";
    sketch.notes.extend(listing(what, proxied));
    let what = "these are referenced, and the template does not give them";
    sketch.notes.extend(listing(what, missing));
    Ok(())
}

fn targets(dialect: &Dialect, address: &Address, variable: &Variable) -> Vec<Address> {
    let [Piece::Verbatim(written)] = variable.pieces() else { return Vec::new() };
    let mut targets = Vec::new();
    for segment in dialect.syntax.parse(written) {
        let Segment::Expression(expression) = segment else { continue };
        for reference in dialect.syntax.references(&expression) {
            let service = reference.service.map(|service| service.text).or(address.service());
            targets.push(Address::new(service, reference.key.text));
        }
    }
    targets
}
