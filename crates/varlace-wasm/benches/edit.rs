//! The check of one edit among 1,000 services: in Node, against the same in Rust. They take turns.
#![allow(clippy::unwrap_used, clippy::indexing_slicing)]

#[path = "../../varlace/benches/engine/workload.rs"]
#[allow(dead_code)]
mod workload;

use std::hint::black_box;
use std::io::{BufRead, BufReader, Write};
use std::process::{Command, Stdio};
use std::time::{Duration, Instant};

use serde_json::json;
use varlace::Engine;
use varlace_ide::Context;

const TURNS: usize = 21;
const CALLS: u32 = 1_000;
/// What each edit is, with its service, key and text.
const EDITS: [[&str; 4]; 3] = [
    ["a reference", "app-1", "SETTING_NEW", "${{ db-0.URL }}/1"],
    ["a misspelt one", "app-1", "SETTING_NEW", "${{ db-0.ULR }}"],
    ["a database's password", "db-0", "PASSWORD", "new"],
];

fn main() {
    let environment = workload::project(1_000, 100);
    let mut node = Command::new("node");
    node.arg(concat!(env!("CARGO_MANIFEST_DIR"), "/benches/edit.mjs"));
    let mut node = node.stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().unwrap();
    let mut answers = BufReader::new(node.stdout.take().unwrap()).lines();
    let mut requests = node.stdin.take().unwrap();
    writeln!(requests, "{}", json!(environment)).unwrap();
    let context = Context::from(Engine::default().snapshot(environment));

    println!("| the edit | in Node | in Rust | ratio |\n|---|--:|--:|--:|");
    for [name, service, key, text] in EDITS {
        let field = context.field(Some(service), key);
        let mut turns = Vec::new();
        for _ in 0..TURNS {
            writeln!(requests, "{}", json!([service, key, text, CALLS])).unwrap();
            let in_node =
                Duration::from_secs_f64(answers.next().unwrap().unwrap().parse().unwrap());
            let start = Instant::now();
            for _ in 0..CALLS {
                black_box(field.problems(text));
            }
            turns.push((in_node / CALLS, start.elapsed() / CALLS));
        }
        turns.sort_by(|a, b| a.0.div_duration_f64(a.1).total_cmp(&b.0.div_duration_f64(b.1)));
        let (in_node, in_rust) = turns[TURNS / 2];
        let ratio = in_node.div_duration_f64(in_rust);
        println!("| {name} | {in_node:.0?} | {in_rust:.0?} | {ratio:.1} |");
    }
    drop(requests);
    assert!(node.wait().unwrap().success());
}
