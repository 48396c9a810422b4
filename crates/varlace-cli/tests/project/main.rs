//! The real program, on projects in temporary folders.
#![allow(clippy::unwrap_used, clippy::indexing_slicing, clippy::panic, clippy::string_slice)]

mod commands;
mod declarations;
mod diff;
mod dotenv;
mod extends;
mod files;
mod filters;
mod gate;
mod history;
mod import;
mod init;
mod keyless;
mod layers;
mod local;
#[path = "../program/manual.rs"]
mod manual;
mod members;
mod merges;
mod outside;
mod own_keys;
mod previews;
mod reports;
mod safety;
#[path = "../program/sandbox.rs"]
mod sandbox;
mod schema;
mod secrecy;
mod stored;
mod stranded;
mod succession;

use std::collections::BTreeSet;
use std::fs;
use std::path::PathBuf;

use regex::Regex;

use self::manual::follow;
use self::sandbox::Sandbox;

#[test]
fn the_manual_is_true() {
    for page in
        ["docs/cli.md", "docs/environments.md", "docs/outside.md", "docs/run.md", "docs/teams.md"]
    {
        let user = Sandbox(tempfile::tempdir().unwrap());
        user.write("shop/.env", "STRIPE_KEY=sk_test_4471\nWORKERS=4\n");
        follow(page, &user, &user.path("shop"));
    }
}

#[test]
fn the_recipe_for_tokens_is_true() {
    let user = Sandbox::with(include_str!("../../examples/backend/varlace.toml"));
    follow("docs/recipes.md", &user, &user.path(""));
    follow("docs/editing.md", &user, &user.path(""));
}

#[test]
fn each_error_code_is_in_the_manual() {
    let manual = include_str!("../../../../docs/errors.md");
    let language = include_str!("../../../../docs/language.md").split("## Errors").nth(1).unwrap();
    let made =
        Regex::new(r#"(?:Error::new|Diagnostic::new|fault| => )\(\s*"([a-z_]+)",\s"#).unwrap();
    let mut codes = BTreeSet::new();
    let mut paths = vec![PathBuf::from("src"), PathBuf::from("../varlace-local/src")];
    while let Some(path) = paths.pop() {
        match fs::read_dir(&path) {
            Ok(entries) => paths.extend(entries.map(|entry| entry.unwrap().path())),
            Err(_) => {
                let text = fs::read_to_string(path).unwrap();
                codes.extend(made.captures_iter(&text).map(|found| found[1].to_owned()));
            }
        }
    }
    codes.retain(|code| !language.contains(&format!("`{code}`")));
    let first_cells =
        manual.lines().filter_map(|line| line.strip_prefix("| `")?.split("` |").next());
    let listed =
        BTreeSet::from_iter(first_cells.flat_map(|cell| cell.split("`, `")).map(str::to_owned));
    let listed = BTreeSet::from_iter(listed.into_iter().filter(|code| code != "first_start_only"));
    assert_eq!(codes, listed);
}
