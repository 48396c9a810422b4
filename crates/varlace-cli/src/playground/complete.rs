//! What may come next in an expression that is being typed.

use serde::Serialize;
use varlace::ast::{Flaw, Malformed, Segment};
use varlace::grammar::Boundary;

use super::scene::Scratch;

const MOST_OFFERED: usize = 50;

#[derive(Serialize)]
pub(super) struct Completion {
    /// How many UTF-16 units before the caret an option replaces.
    replaces: usize,
    /// Each option's text, and what it is.
    options: Vec<(String, &'static str)>,
}

pub(super) fn complete(scratch: &Scratch, service: &str, typed: &str) -> Option<Completion> {
    let (engine, environment, dialect) =
        (&scratch.engine, &scratch.environment, scratch.engine.dialect());
    let mut syntax = dialect.syntax.clone();
    // Where an open expression is only text, it still gets offers.
    syntax.boundary = Boundary::FirstCloser;
    let Segment::Malformed(Malformed { flaw: Flaw::Unterminated, body, .. }) =
        syntax.parse(typed).last()?
    else {
        return None;
    };
    let start = typed.get(body.start..).filter(|_| !body.text.is_empty()).unwrap_or_default();

    let mut options = Vec::new();
    let mut offer_keys = |service: &str, prefix: &str| {
        engine
            .resolve_each(environment, service, Some(""), |key, _| {
                options.push((format!("{prefix}{key}"), "key"))
            })
            .ok()
    };
    if syntax.own_keys {
        offer_keys(service, "");
    }
    let services: Vec<(&str, String)> = environment
        .services()
        .filter_map(|(name, _)| Some((name, syntax.spell_service(name)? + ".")))
        .collect();
    services
        .iter()
        .filter(|(_, spelt)| start.starts_with(spelt))
        .for_each(|(name, spelt)| _ = offer_keys(name, spelt));
    let functions = dialect
        .rules
        .functions
        .keys()
        .filter(|_| syntax.calls)
        .map(|name| (format!("{name}()"), "function"));

    let all =
        services.into_iter().map(|(_, spelt)| (spelt, "service")).chain(functions).chain(options);
    let matching = all.filter(|(text, _)| {
        text != start && text.to_lowercase().starts_with(&start.to_lowercase())
    });
    Some(Completion {
        replaces: start.encode_utf16().count(),
        options: matching.take(MOST_OFFERED).collect(),
    })
}
