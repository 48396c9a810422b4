//! Coverage-guided fuzzing with libFuzzer. The code has no `unsafe`, so it needs no sanitizer, and no nightly compiler.

use std::fs;
use std::process::Command;

use anyhow::{Result, ensure};

use crate::cargo::{ROOT, cargo, metadata};

const TARGETS: [&str; 3] = ["grammar", "rpc", "state"];
const FLAGS: &str = "-Cpasses=sancov-module -Cllvm-args=-sanitizer-coverage-level=4 \
    -Cllvm-args=-sanitizer-coverage-inline-8bit-counters -Cllvm-args=-sanitizer-coverage-pc-table \
    -Cllvm-args=-sanitizer-coverage-trace-compares -Ccodegen-units=1";

/// Runs the targets side by side. Their logs, corpora and findings go to `target/fuzz`.
pub(crate) fn run(seconds: u32) -> Result<()> {
    let folder = metadata()?.target_directory.join("fuzz");
    // Naming the target keeps the flags from build scripts.
    let environment = [("RUSTFLAGS", FLAGS), ("CARGO_TARGET_DIR", folder.as_str())];
    cargo("build --package fuzz --locked --target host-tuple", &environment)?;
    let host = crate::cargo::output(Command::new("rustc").args(["--print", "host-tuple"]))?;

    let mut running = Vec::new();
    for target in TARGETS {
        let (corpus, log) =
            (folder.join("corpus").join(target), folder.join(format!("{target}.log")));
        fs::create_dir_all(&corpus)?;
        let mut command = Command::new(folder.join(host.trim()).join("debug").join(target));
        command
            .current_dir(&folder)
            .args([corpus.as_str(), &format!("{ROOT}/xtask/fuzz/seeds/{target}")]);
        command
            .args([&format!("-max_total_time={seconds}"), "-timeout=10"])
            .stderr(fs::File::create(&log)?);
        running.push((target, log, command.spawn()?));
    }
    let mut failed = Vec::new();
    for (target, log, mut child) in running {
        failed.extend((!child.wait()?.success()).then(|| log.to_string()));
        println!(
            "{target}: {}",
            String::from_utf8_lossy(&fs::read(log)?).lines().last().unwrap_or_default()
        );
    }
    ensure!(failed.is_empty(), "see {}", failed.join(" and "));
    Ok(())
}
