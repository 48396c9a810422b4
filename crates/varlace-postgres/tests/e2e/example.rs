//! The manual's control plane is the example, and prints what the manual says.

use std::process::Command;

use crate::support::Database;
use crate::support::server::output;

/// The text of the blocks of one language in the manual's walk through the example.
fn blocks(language: &str) -> String {
    let manual = include_str!("../../../../docs/embedding.md");
    let (_, section) = manual.split_once("\n## A control plane\n").unwrap();
    let (section, _) = section.split_once("\n## ").unwrap();
    let fence = format!("\n```{language}\n");
    let blocks = section.split(&fence).skip(1).map(|rest| rest.split_once("```").unwrap().0);
    Vec::from_iter(blocks).join("\n")
}

#[test]
fn the_manual_has_all_of_the_example() {
    assert_eq!(blocks("rust"), include_str!("../../examples/control_plane.rs"));
}

#[test]
#[ignore = "needs PostgreSQL"]
fn the_example_prints_what_the_manual_says_and_leaves_no_row() {
    let database = Database::empty();
    let run = "run --quiet --all-features --example=control_plane";
    let mut cargo = Command::new(env!("CARGO"));
    cargo.current_dir(concat!(env!("CARGO_MANIFEST_DIR"), "/../.."));
    assert_eq!(output(cargo.args(run.split(' ')).arg(database.url())), blocks("text"));
    assert_eq!(database.sql("SELECT count(*) FROM varlace_variables"), "0");
}
