//! Proves the two ways to get varlace, from outside the checkout: its packages, and its git URL.

use std::fs;
use std::path::Path;
use std::process::Command;

use anyhow::{Context, Result, ensure};
use tempfile::TempDir;

use crate::cargo::{ROOT, output};

const MAIN_JOB: &str = "postgresql://postgres:***@svc-db:5432/app";
const CONTROL_PLANE: &str = "crates/varlace-postgres/examples/control_plane.rs";
const MANUAL_SOURCE: &str = "git = \"file:///path/to/varlace\"";

pub(crate) fn run() -> Result<()> {
    // Always a new folder: in a used one, cargo verifies each package against stale siblings.
    let scratch = TempDir::new()?;
    let (scratch, root) = (scratch.path(), fs::canonicalize(ROOT)?);
    fs::copy(root.join("rust-toolchain.toml"), scratch.join("rust-toolchain.toml"))?;
    let cargo = |folder: &Path| {
        let mut command = Command::new(env!("CARGO"));
        command
            .current_dir(folder)
            .env("CARGO_TARGET_DIR", scratch.join("target"))
            .env("CARGO_PROFILE_DEV_DEBUG", "false");
        command
    };
    output(cargo(&root).args([
        "package",
        "--workspace",
        "--exclude=xtask",
        "--exclude=fuzz",
        "--exclude=npm",
        "--all-features",
        "--allow-dirty",
        "--locked",
    ]))?;

    // The packages are not in a registry, so cargo is told where they lie unpacked.
    let version = env!("CARGO_PKG_VERSION");
    let mut patches = String::from("[patch.crates-io]\n");
    for entry in fs::read_dir(root.join("crates"))? {
        let name = entry?.file_name().display().to_string();
        output(
            Command::new("tar")
                .current_dir(scratch)
                .args(["-xzf", &format!("target/package/{name}-{version}.crate")]),
        )?;
        if name != "varlace-cli" {
            patches +=
                &format!("{name} = {{ path = {:?} }}\n", scratch.join(format!("{name}-{version}")));
        }
    }
    let (program, url) =
        (format!("../varlace-cli-{version}"), format!("file://{}", root.display()));
    let ways = [
        ("packages", patches.as_str(), format!("version = {version:?}"), vec!["--path", &program]),
        ("git", "", format!("git = {url:?}"), vec!["--locked", "--git", &url, "varlace-cli"]),
    ];

    for (way, patches, source, install) in ways {
        let consumer = scratch.join(way);
        fs::create_dir_all(consumer.join("src"))?;
        let dependencies = manual_dependencies(&root)?.replace(MANUAL_SOURCE, &source);
        let manifest =
            format!("[package]\nname = \"consumer\"\nedition = \"2024\"\n{dependencies}");
        fs::write(consumer.join("Cargo.toml"), manifest)?;
        fs::write(consumer.join("patches.toml"), patches)?;
        fs::copy(root.join("crates/varlace/examples/release.rs"), consumer.join("src/main.rs"))?;
        fs::create_dir(consumer.join("examples"))?;
        fs::copy(root.join(CONTROL_PLANE), consumer.join("examples/control_plane.rs"))?;
        let config = format!("--config={}", consumer.join("patches.toml").display());

        let printed = output(cargo(&consumer).args([&config, "run", "--quiet"]))?;
        ensure!(printed.contains(MAIN_JOB), "the consumer from {way} printed {printed}");
        output(cargo(&consumer).args([&config, "build", "--quiet", "--examples"]))?;
        output(
            cargo(&consumer)
                .args([&config, "install", "--quiet", "--debug", "--root=."])
                .args(install),
        )?;
        let printed = main_job(&consumer).with_context(|| format!("in the program from {way}"))?;
        ensure!(printed.contains(MAIN_JOB), "the program from {way} printed {printed}");
        println!("from {way}: the libraries and the program work");
    }
    Ok(())
}

/// What the manual tells a reader to put in an empty crate.
fn manual_dependencies(root: &Path) -> Result<String> {
    let manual = fs::read_to_string(root.join("docs/embedding.md"))?;
    let block = manual.split_once("```toml\n").and_then(|(_, rest)| rest.split_once("```"));
    Ok(block.context("the manual has no dependencies")?.0.to_owned())
}

/// Starts a project with the installed program, draws its secrets, and resolves a service.
fn main_job(folder: &Path) -> Result<String> {
    let project = folder.join("project");
    fs::create_dir(&project)?;
    let varlace = |words: &[&str]| {
        let mut command = Command::new(folder.join("bin/varlace"));
        output(
            command
                .current_dir(&project)
                .env("XDG_CONFIG_HOME", folder)
                .args(["-e", "production"])
                .args(words),
        )
    };
    varlace(&["init"])?;
    varlace(&["apply"])?;
    varlace(&["resolve", "web"])
}
