//! Reads an environment of a history into the model. It knows only the forms that a history writes.

use serde_json::Value;
use varlace::{Engine, Environment};

use super::filters::Filter;
use super::shapes::Declarations;
use super::{Piece, Required, Service, Tier, Variable, World};

impl World {
    pub(crate) fn of(dialect: &'static str, engine: &Engine, environment: &Environment) -> Self {
        let json = serde_json::to_value(environment).unwrap();
        let pattern = json["host"].as_str().unwrap();
        let mut services = std::collections::BTreeMap::new();
        for (name, service) in json["services"].as_object().unwrap() {
            let is_injected = dialect != "nebula" && service["kind"] != "group";
            let mut injected = Tier::new();
            if is_injected {
                injected
                    .insert("HOST".into(), Variable::injected(&pattern.replace("{slug}", name)));
                let port =
                    service["port"].as_u64().or((service["kind"] == "redis").then_some(6379));
                injected.extend(
                    port.map(|port| ("PORT".into(), Variable::injected(&port.to_string()))),
                );
            }
            let read = Service {
                inherits: service["kind"] == "app" && service["inherit"] != false,
                injected,
                gets_commit: is_injected,
                file: tier(&service["file"]),
                variables: tier(&service["variables"]),
                declarations: declarations(service),
            };
            services.insert(name.clone(), read);
        }
        let limits = engine.dialect().policy.limits;
        Self {
            dialect,
            shared: tier(&json["shared"]),
            services,
            declarations: declarations(&json),
            required: Required::Fails,
            is_ahead: true,
            slow_runs: limits.slow_runs,
            depth: limits.depth,
            stored: limits.stored,
            expanded: limits.expanded,
            total: limits.total,
        }
    }
}

fn declarations(owner: &Value) -> Declarations {
    serde_json::from_value::<Option<_>>(owner["declarations"].clone()).unwrap().unwrap_or_default()
}

fn tier(variables: &Value) -> Tier {
    let mut tier = Tier::new();
    for (key, variable) in variables.as_object().into_iter().flatten() {
        let text = variable["value"].as_str();
        let produced =
            variable["parts"].as_array().into_iter().flatten().map(|part| &part["produced"]);
        let salts = produced.filter(|produced| produced["origin"]["draw"] == "salt");
        let read = Variable {
            salts: salts.map(|salt| salt["result"].as_str().unwrap().into()).collect(),
            pieces: text.map(pieces),
            secret: variable["secret"] == true,
            is_injected: false,
            size: text.map(str::len),
        };
        tier.insert(key.clone(), read);
    }
    tier
}

fn pieces(mut text: &str) -> Vec<Piece> {
    let mut pieces = Vec::new();
    while let Some((before, rest)) = text.split_once("${{") {
        let (body, after) = rest.split_once("}}").unwrap();
        pieces.extend([Piece::Text(before.into()), expression(body.trim())]);
        text = after;
    }
    pieces.push(Piece::Text(text.into()));
    pieces
}

fn expression(body: &str) -> Piece {
    if body.starts_with('"') {
        return Piece::Quoted(body.trim_matches('"').into());
    }
    // `urlencode` is only ever given a draw, which it leaves as it is.
    let target = body.split('|').next().unwrap().trim();
    let (service, key) = match target.split_once('.') {
        Some((service, key)) => (Some(service.into()), key.into()),
        None => (None, target.into()),
    };
    let argument = |filter: &str| {
        let (service, key) = body.split_once(filter)?.1.split_once(')')?.0.split_once('.')?;
        Some((service.into(), key.into()))
    };
    let without_argument = [("|hash", Filter::Hash), ("|length", Filter::Length)];
    let without_argument = without_argument.into_iter().find(|(name, _)| body.contains(name));
    Piece::Reference {
        fallback: argument("|default("),
        filter: argument("|with(").map(Filter::With).or(without_argument.map(|(_, filter)| filter)),
        service,
        key,
        default: body.contains("default"),
        json: body.contains("json"),
    }
}
