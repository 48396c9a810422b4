//! Builds the npm package, and tries it as a user would.

mod build;
mod check;
mod types;

use std::path::PathBuf;
use std::process::{Command, Stdio};

use anyhow::{Context, Result, ensure};
use clap::Parser;

/// The workspace's folder.
const ROOT: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/../..");

/// Builds target/npm/NAME-VERSION.tgz. It needs npm, and Rust's target wasm32-unknown-unknown
#[derive(Parser)]
#[command(name = "cargo xtask npm")]
struct Arguments {
    /// The folder of a crate with your own engine. The package gets its name and version
    #[arg(long, value_name = "FOLDER")]
    from: Option<PathBuf>,
    /// Then install it outside the checkout, and test it in Node and Chromium
    #[arg(long, conflicts_with = "from")]
    check: bool,
    /// Then time the check of an edit in Node, against the same in Rust
    #[arg(long, conflicts_with = "from")]
    bench: bool,
}

fn main() -> Result<()> {
    let arguments = Arguments::parse();
    let package = match &arguments.from {
        Some(folder) => build::own(folder)?,
        None => build::presets()?,
    };
    println!("{}: {} bytes", package.tarball.display(), package.tarball.metadata()?.len());
    if arguments.check {
        check::run_all(&package)?;
    }
    if arguments.bench {
        let bench = ["bench", "--package=varlace-wasm", "--bench=edit", "--locked"];
        run(cargo().args(bench).env("VARLACE_PACKAGE", &package.folder))?;
    }
    Ok(())
}

fn cargo() -> Command {
    let mut cargo = Command::new(env!("CARGO"));
    cargo.current_dir(ROOT);
    cargo
}

fn run(command: &mut Command) -> Result<()> {
    output(command.stdout(Stdio::inherit())).map(drop)
}

/// What a command prints, if it succeeds.
fn output(command: &mut Command) -> Result<String> {
    let output = command.stderr(Stdio::inherit()).output();
    let output = output.with_context(|| format!("cannot run {command:?}"))?;
    ensure!(output.status.success(), "{command:?} failed");
    Ok(String::from_utf8(output.stdout)?)
}
