//! The real program, on projects in temporary folders.
#![allow(clippy::unwrap_used, clippy::indexing_slicing, clippy::panic, clippy::string_slice)]

mod commands;
mod declarations;
mod dotenv;
mod files;
mod filters;
mod gate;
mod history;
mod import;
mod keyless;
mod layers;
mod members;
mod merges;
mod outside;
mod own_keys;
mod previews;
mod reports;
mod safety;
#[path = "../program/sandbox.rs"]
mod sandbox;
mod secrecy;
mod stored;
mod stranded;
mod succession;

use std::path::Path;

use self::sandbox::Sandbox;

/// Runs a page's `console` examples in `folder`, from top to bottom.
fn follow(page: &str, user: &Sandbox, folder: &Path) {
    let text =
        std::fs::read_to_string(format!("{}/../../{page}", env!("CARGO_MANIFEST_DIR"))).unwrap();
    let examples = text
        .split("```console\n")
        .skip(1)
        .map(|block| block.split("```").next().unwrap())
        .collect::<String>();
    assert!(examples.starts_with("$ "), "{page}");
    for example in format!("\n{examples}").split("\n$ ").skip(1) {
        let (line, expected) = example.split_once('\n').unwrap_or((example, ""));
        let ran = sandbox::run(
            user.program("sh")
                .env("HOME", user.0.path())
                .current_dir(folder)
                .args(["-c", &format!("exec 2>&1; {line}")]),
            "",
        );
        snapbox::assert_data_eq!(ran.out.trim_end(), expected.trim_end());
    }
}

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
}

#[test]
fn the_readme_is_true() {
    let user = Sandbox(tempfile::tempdir().unwrap());
    let example = Path::new(env!("CARGO_MANIFEST_DIR")).join("examples/shop");
    for name in ["varlace.toml", "web/service.toml", "web/sample.env", "web/serve.sh"] {
        user.write(name, std::fs::read(example.join(name)).unwrap());
    }
    follow("README.md", &user, &user.path(""));
}
