//! Holds the guess of `import` against a table of labelled variables.

use std::fs;
use std::path::Path;

use anyhow::{Result, bail, ensure};
use serde_json::json;
use varlace_local::{DEFAULT_ENVIRONMENT, Editor, ImportOptions, Keyring, Source};

const LEAST_PLAIN_PERCENT: usize = 90;

/// Each line of `table` has `secret` or `plain`, a key and a value, between tabs.
pub(crate) fn run(table: &Path) -> Result<()> {
    let (mut secrets, mut leaked, mut harmless, mut hidden) = (0, 0, 0, 0);
    for line in fs::read_to_string(table)?.lines().filter(|line| !line.starts_with('#')) {
        let fields: Vec<&str> = line.split('\t').collect();
        let [label @ ("secret" | "plain"), key, value, ..] = fields.as_slice() else {
            bail!("this is no label, key and value: {line}");
        };
        let is_secret = *label == "secret";
        let is_wrong = imports_as_secret(key, value)? != is_secret;
        if is_wrong {
            println!("not guessed {label}: {key}={value}");
        }
        let (all, wrong) =
            if is_secret { (&mut secrets, &mut leaked) } else { (&mut harmless, &mut hidden) };
        *all += 1;
        *wrong += usize::from(is_wrong);
    }
    let plain = harmless - hidden;
    println!("plain: {leaked} of {secrets} secrets, and {plain} of {harmless} harmless values");
    ensure!(secrets > 0 && harmless > 0, "the table needs both labels");
    ensure!(leaked == 0, "a secret came out plain");
    ensure!(plain * 100 >= harmless * LEAST_PLAIN_PERCENT, "too few values came out plain");
    Ok(())
}

/// In a new project each time, since a value that replaces a secret is not guessed.
fn imports_as_secret(key: &str, value: &str) -> Result<bool> {
    let (project, keys) = (tempfile::tempdir()?, tempfile::tempdir()?);
    let config = "project = 'p'\n[services.db]\n[services.web]";
    fs::write(project.path().join("varlace.toml"), config)?;
    let file = Source::read(json!({ key: value }).to_string().as_bytes(), "the row")?;
    let editor = Editor::open(project.path(), Keyring::in_folder(keys.path()))?;
    let imported =
        editor.import(DEFAULT_ENVIRONMENT, Some("web"), &file, ImportOptions::default())?;
    ensure!(imported.count == 1, "the import skipped {key}");
    Ok(imported.plain.is_empty())
}
