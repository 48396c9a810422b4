//! Uses the tarball from a folder outside the checkout, as the manual says.

use std::fs;
use std::path::Path;
use std::process::Command;

use anyhow::{Context, Result};
use tempfile::TempDir;

use crate::build::{self, Package};
use crate::{ROOT, cargo, run};

const CONSUMER: &str = "crates/varlace-wasm/consumer";
const MANUAL: &str = "docs/javascript.md";
const TOOLS: [&str; 3] = ["typescript@5", "@types/node@20", "playwright-core@1"];
/// With the selection of `cargo xtask test`, so that nothing is built again.
const CONFORMANCE: &str =
    "test --workspace --exclude=fuzz --exclude=npm --all-features --locked --test conformance";

pub(crate) fn run_all(package: &Package) -> Result<()> {
    let (scratch, root) = (TempDir::new()?, fs::canonicalize(ROOT)?);
    let folder = scratch.path();
    let manual = fs::read_to_string(root.join(MANUAL))?;
    let own = own_package(&root, &folder.join("acme"), &manual)?;
    for entry in fs::read_dir(root.join(CONSUMER))? {
        let entry = entry?;
        fs::copy(entry.path(), folder.join(entry.file_name()))?;
    }
    fs::write(folder.join("manual.ts"), blocks(&manual, "ts").collect::<String>())?;

    let tool = |program: &str| {
        let mut command = Command::new(program);
        command.current_dir(folder);
        command
    };
    let install = ["install", "--silent", "--no-audit", "--no-fund"];
    run(tool("npm").args(install).args([&package.tarball, &own.tarball]).args(TOOLS))?;
    run(tool("npx").args(["--no", "--", "tsc"]))?;
    run(tool("node").arg("manual.js"))?;
    run(tool("node").args(["--test", "--test-reporter=spec", "api.test.js", "browser.test.js"]))?;
    run(cargo().args(CONFORMANCE.split(' ')).env("RPC_SCRIPT", folder.join("serve.js")))
}

/// Makes the crate that the manual shows, and its package.
fn own_package(root: &Path, folder: &Path, manual: &str) -> Result<Package> {
    let block =
        |language: &str| blocks(manual, language).next().context("the manual lacks a block");
    fs::create_dir_all(folder.join("src"))?;
    let manifest = block("toml")?.replace("/path/to/varlace", &root.display().to_string());
    fs::write(folder.join("Cargo.toml"), manifest)?;
    fs::write(folder.join("src/lib.rs"), block("rust")?)?;
    // The same versions, so that those crates are built already.
    fs::copy(root.join("Cargo.lock"), folder.join("Cargo.lock"))?;
    build::own(folder)
}

fn blocks<'a>(page: &'a str, language: &str) -> impl Iterator<Item = &'a str> + use<'a> {
    let opening = format!("{language}\n");
    page.split("```").filter_map(move |part| part.strip_prefix(&opening))
}
