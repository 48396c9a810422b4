//! The project's tasks. Run them as `cargo xtask TASK`.

mod bench;
mod cargo;
mod compose;
mod corpus;
mod counts;
mod dist;
mod features;
mod fuzz;
mod layers;
mod scripts;
mod secrecy;

use std::ffi::OsString;
use std::path::PathBuf;
use std::process::Command;

use anyhow::{Result, ensure};
use clap::Parser;

use self::cargo::cargo;

#[derive(Parser)]
#[command(name = "cargo xtask", about = "The project's tasks")]
enum Task {
    /// Run the unit, doc, conformance, property and model tests
    Test,
    /// Run the properties and the project's model with many more cases
    Prop {
        /// The cases of each property
        #[arg(long, default_value_t = 50_000)]
        cases: u32,
        /// The histories of the project's model
        #[arg(long, default_value_t = 200)]
        histories: u32,
        /// The seed of both
        #[arg(long, default_value_t = 1)]
        seed: u64,
    },
    /// Run the tests that need other programs. A missing one is a failure
    E2e,
    /// Run the benchmarks, and print their ratios
    Bench {
        /// Take few samples, in the tests' build: enough to see that they run
        #[arg(long)]
        quick: bool,
    },
    /// Count instructions under valgrind, and fail on over 10% more than the committed figures
    Counts {
        /// Replace the committed figures
        #[arg(long)]
        update: bool,
    },
    /// Fuzz the grammar, `rpc` requests and the state file
    Fuzz {
        /// How long
        #[arg(long, default_value_t = 300)]
        seconds: u32,
    },
    /// Check format, clippy, each feature alone, rustdoc, dependencies, the crates' layers and the page's script
    Lint,
    /// Package every crate, and use the packages and the git URL from outside the checkout
    Dist,
    /// Build the npm package, or your own. `npm --help` has the options
    #[command(disable_help_flag = true)]
    Npm {
        #[arg(allow_hyphen_values = true)]
        options: Vec<OsString>,
    },
    /// Load, check and resolve each Railway project in a folder of JSON files
    Corpus { folder: PathBuf },
    /// Move in each Compose project of a folder, and hold its values to those of `docker-compose config`
    Compose { folder: PathBuf },
    /// Hold the guess of what is secret against a file of labels, keys and values
    Secrecy { table: PathBuf },
}

fn main() -> Result<()> {
    match Task::parse() {
        Task::Test => {
            cargo("test --workspace --exclude=fuzz --exclude=npm --all-features --locked", &[])
        }
        Task::Prop { cases, histories, seed } => prop(cases, histories, seed),
        Task::E2e => e2e(),
        Task::Bench { quick } => bench::run(quick),
        Task::Counts { update } => counts::run(update),
        Task::Fuzz { seconds } => fuzz::run(seconds),
        Task::Lint => lint(),
        Task::Dist => dist::run(),
        Task::Npm { options } => npm(&options),
        Task::Corpus { folder } => corpus::run(&folder),
        Task::Compose { folder } => compose::run(&folder),
        Task::Secrecy { table } => secrecy::run(&table),
    }
}

fn prop(cases: u32, histories: u32, seed: u64) -> Result<()> {
    cargo(
        "test --package varlace --test properties --release --locked",
        &[("PROPTEST_CASES", &cases.to_string()), ("PROPTEST_RNG_SEED", &seed.to_string())],
    )?;
    cargo(
        "test --package varlace-cli --test model --release --locked -- --nocapture",
        &[("MODEL_HISTORIES", &histories.to_string()), ("MODEL_SEED", &seed.to_string())],
    )
}

/// It runs in the caller's folder, since an option may be a path.
fn npm(options: &[OsString]) -> Result<()> {
    let mut task = Command::new(env!("CARGO"));
    task.args(["run", "--quiet", "--package=npm", "--"]).args(options);
    ensure!(task.status()?.success(), "`cargo xtask npm` failed");
    Ok(())
}

fn lint() -> Result<()> {
    layers::check()?;
    cargo("fmt --all --check", &[])?;
    cargo("clippy --workspace --all-targets --all-features --locked -- --deny warnings", &[])?;
    features::check()?;
    cargo(
        "doc --workspace --no-deps --all-features --locked",
        &[("RUSTDOCFLAGS", "--deny warnings")],
    )?;
    scripts::check()?;
    // Advisories are left out: they need a network, and fail on days when nothing has changed.
    cargo("deny --all-features check licenses bans sources", &[])
}

fn e2e() -> Result<()> {
    // A shell's `&` and `nohup` ignore signals that the tests send, and every child inherits that.
    let runner = "--config=target.'cfg(unix)'.runner=['env','--default-signal']";
    let test = "test --workspace --exclude=fuzz --exclude=npm --all-features --locked --test e2e --test cluster -- --ignored";
    cargo(&format!("{runner} {test}"), &[])
}
