//! The one request of the page. It brings all of its edits, so the server keeps no state.

use serde::{Deserialize, Serialize};
use varlace::{Graph, Problems};

use super::Scene;
use super::complete::{Completion, complete};
use super::rows::{Row, rows};
use super::scene::Edit;

#[derive(Default, Deserialize)]
#[serde(default)]
pub(super) struct Question {
    dialect: String,
    pub(super) service: String,
    pub(super) edits: Vec<Edit>,
    /// The keys whose secrets are asked for, to reveal or to copy; or all of them.
    pub(super) reveal: Vec<String>,
    pub(super) raw: bool,
    /// The keys whose sources are asked for.
    pub(super) open: Vec<String>,
    /// What stands before the caret.
    typed: Option<String>,
}

#[derive(Serialize)]
pub(super) struct Answer {
    title: String,
    is_sample: bool,
    notes: Vec<String>,
    graph: Graph,
    service: String,
    rows: Vec<Row>,
    size: usize,
    budget: usize,
    redeploy: Vec<Vec<String>>,
    refusal: Option<String>,
    completion: Option<Completion>,
}

pub(super) fn answer(scene: &Scene, question: &Question) -> Result<Answer, Problems> {
    let scratch = scene.scratch(&question.dialect, &question.edits)?;
    let (engine, environment) = (&scratch.engine, &scratch.environment);
    let graph = engine.graph(environment);
    // With none chosen, one that references others has the most to show.
    let candidates = [&question.service]
        .into_iter()
        .chain(graph.edges.iter().map(|edge| &edge.from))
        .chain(graph.services.keys());
    let service = candidates
        .into_iter()
        .find(|name| graph.services.contains_key(*name))
        .cloned()
        .unwrap_or_default();
    let (rows, size) = if graph.services.is_empty() {
        (Vec::new(), 0)
    } else {
        rows(scene, &scratch, &service, question)?
    };
    Ok(Answer {
        title: format!("{} / {}", environment.project, environment.name),
        is_sample: scene.project.is_none(),
        notes: scene.notes.clone(),
        completion: question.typed.as_ref().and_then(|typed| complete(&scratch, &service, typed)),
        budget: engine.dialect().policy.limits.total,
        redeploy: scratch.redeploy,
        refusal: scratch.refusal,
        graph,
        service,
        rows,
        size,
    })
}
