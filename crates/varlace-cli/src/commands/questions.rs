//! `explain`, `dependents` and `graph`.

use std::collections::HashMap;

use varlace::{Graph, Subject, Use};
use varlace_local::Origin;

use crate::arguments::{Global, GraphFormat};
use crate::failure::{Failure, Outcome};
use crate::print;

pub(super) fn explain(global: &Global, service: &str, key: &str) -> Outcome {
    let project = global.project()?;
    let loaded = global.load_own(&project)?;
    let explanation = loaded.explain(service, key)?;
    if global.json {
        return Ok(print::json(&explanation)?);
    }
    print::warnings(&Vec::from_iter(
        explanation.problem.iter().map(|problem| loaded.diagnose(problem)),
    ));
    if let Some(value) = &explanation.value {
        print::line(format_args!("{}\n", print::inert(value)))?;
    }
    let mut rows = Vec::new();
    for source in &explanation.sources {
        let declaration = source.declaration.as_ref();
        let row = |name: String, origin: &Origin| {
            let line = origin.location.as_ref().map(ToString::to_string).unwrap_or_default();
            let place = print::place(origin.tier, origin.written_in);
            [name, place, line, print::written(&origin.variable, declaration)]
        };
        rows.push(row(source.origin.address.to_string(), &source.origin));
        let declared = declaration.and_then(print::declared);
        rows.extend(
            declared.map(|text| ["  declared".to_owned(), String::new(), String::new(), text]),
        );
        rows.extend(source.shadows.iter().map(|hidden| row("  hides".to_owned(), hidden)));
    }
    Ok(print::table(rows)?)
}

pub(super) fn dependents(global: &Global, words: &[String], shared: bool) -> Outcome {
    let subject = match (shared, words) {
        (true, [key]) => Subject::Shared(key),
        (false, [service]) => Subject::Service(service),
        (false, [service, key]) => Subject::Variable(service, key),
        _ => return Err(Failure::usage("name a service and perhaps a key; or --shared and a key")),
    };
    let project = global.project()?;
    let dependents = project.engine().dependents(global.load(&project)?.environment(), subject)?;
    if global.json {
        return Ok(print::json(&dependents)?);
    }
    print::notes(dependents.is_empty().then(|| "nothing uses it".to_owned()));
    Ok(print::table(dependents.iter().map(|dependent| match &dependent.by {
        Use::Reference(through) => [dependent.name.to_string(), format!("references {through}")],
        _ => [dependent.name.to_string(), "inherits it".to_owned()],
    }))?)
}

pub(super) fn graph(global: &Global, format: GraphFormat) -> Outcome {
    let project = global.project()?;
    let graph = project.engine().graph(global.load(&project)?.environment());
    Ok(match format {
        _ if global.json => print::json(&graph),
        GraphFormat::Text => print::table(graph.services.iter().map(|(name, kind)| {
            let first = graph.edges.partition_point(|edge| edge.from < *name);
            let targets = print::list(
                graph
                    .edges
                    .iter()
                    .skip(first)
                    .take_while(|edge| edge.from == *name)
                    .map(|edge| &edge.to),
            );
            [
                name.clone(),
                if targets.is_empty() { kind.to_string() } else { format!("{kind} -> {targets}") },
            ]
        })),
        GraphFormat::Dot => {
            let node = |id: usize, name: &str| {
                format!("n{id} [label=\"{}\"]", name.replace('\\', "\\\\").replace('"', "\\\""))
            };
            print::line(format_args!("digraph {{\n{}}}", diagram(&graph, node, "->")))
        }
        GraphFormat::Mermaid => {
            let escape = |c: char| {
                if c.is_alphanumeric() || " -_.".contains(c) {
                    c.to_string()
                } else {
                    format!("#{};", u32::from(c))
                }
            };
            let node = |id: usize, name: &str| {
                format!("n{id}[\"{}\"]", name.chars().map(escape).collect::<String>())
            };
            print::line(format_args!("flowchart LR\n{}", diagram(&graph, node, "-->").trim_end()))
        }
    }?)
}

/// Nodes are numbered, so that a service's name is only ever a label.
fn diagram(graph: &Graph, node: impl Fn(usize, &str) -> String, arrow: &str) -> String {
    let ids: HashMap<&String, usize> = graph.services.keys().zip(0..).collect();
    let nodes = graph.services.keys().enumerate().map(|(id, name)| node(id, name));
    let edges = graph.edges.iter().filter_map(|edge| {
        Some(format!("n{} {arrow} n{}", ids.get(&edge.from)?, ids.get(&edge.to)?))
    });
    nodes.chain(edges).map(|line| format!("  {line}\n")).collect()
}
