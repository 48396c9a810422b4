//! All that the page shows.

use std::collections::BTreeSet;

use serde::Serialize;
use varlace::{Graph, Problems};
use varlace_ide::{Context, Offer, Units};
use varlace_local::{Loaded, Result};

use super::Scene;
use super::faults::Fault;
use super::question::{Question, Typing};
use super::rows::{Row, Table};
use super::scene::{Choices, Saved};
use super::scratch::{Effect, Scratch};

#[derive(Serialize)]
pub(super) struct Answer {
    #[serde(flatten)]
    choices: Choices,
    /// It has one of these two.
    error: Option<String>,
    shown: Option<Shown>,
}

#[derive(Serialize)]
struct Shown {
    notes: Vec<String>,
    graph: Graph,
    /// The services that have errors.
    broken: BTreeSet<String>,
    /// The chosen one, unless there are none.
    service: Option<String>,
    rows: Vec<Row>,
    faults: Vec<Fault>,
    size: usize,
    /// The most bytes of a release, and of a value.
    total_limit: usize,
    value_limit: usize,
    effect: Effect,
    offers: Vec<Offer>,
}

pub(super) fn answer(scene: &Scene, question: &Question) -> Answer {
    let mut choices = Choices::default();
    match scene.read(question, &mut choices, |saved| show(saved, question)) {
        Ok(shown) => Answer { choices, error: None, shown: Some(shown) },
        Err(error) => Answer { choices, error: Some(error.to_string()), shown: None },
    }
}

fn show(saved: &Saved<'_>, question: &Question) -> Result<Shown> {
    let scratch = Scratch::new(saved, &question.edits);
    let snapshot = saved.engine.snapshot(scratch.environment.clone());
    let graph = snapshot.graph();
    let context = Context::from(snapshot);
    let service = chosen(&graph, &question.service);

    let found = saved.engine.check(&scratch.environment);
    let broken = broken(&found);
    let (mut rows, mut size, mut faults) = (Vec::new(), 0, Vec::new());
    if let Some(service) = &service {
        let table = Table { saved, scratch: &scratch, context: &context, service, question, found };
        (rows, size) = table.rows()?;
        faults = table.faults(None, false);
    }
    let limits = saved.engine.dialect().policy.limits;
    Ok(Shown {
        notes: saved.files.map(Loaded::notes).unwrap_or_default(),
        offers: question.typing.as_ref().map(|typing| offers(&context, typing)).unwrap_or_default(),
        effect: scratch.effect,
        total_limit: limits.total,
        value_limit: limits.stored,
        graph,
        broken,
        service,
        rows,
        faults,
        size,
    })
}

fn broken(found: &Problems) -> BTreeSet<String> {
    let mut services = BTreeSet::new();
    for error in &found.errors {
        services.extend(error.service().map(str::to_owned));
        services.extend(error.breaks().iter().map(|name| name.service.clone()));
    }
    services
}

/// If the one that was asked for is not there, one that references others has the most to show.
fn chosen(graph: &Graph, asked: &str) -> Option<String> {
    let asked = graph.services.get_key_value(asked).map(|(name, _)| name);
    let referrer = graph.edges.first().map(|edge| &edge.from);
    asked.or(referrer).or(graph.services.keys().next()).cloned()
}

fn offers(context: &Context, typing: &Typing) -> Vec<Offer> {
    let field = context.field(typing.service.as_deref(), &typing.key).units(Units::Utf16);
    field.complete(&typing.text, typing.caret).unwrap_or_default()
}
