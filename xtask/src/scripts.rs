//! The playground's script has no build step, so its JSDoc types and its lints are checked here.

use std::process::Command;

use anyhow::{Context, Result, ensure};

use crate::cargo::ROOT;

const PAGE: &str = "crates/varlace-cli/src/playground/page";

pub(crate) fn check() -> Result<()> {
    // The scripts share one scope. tsc sees that, and finds unused locals; oxlint reads each file alone.
    let oxlint = [
        "--deny-warnings",
        "--allow=no-unused-vars",
        PAGE,
        "crates/varlace-cli/tests/e2e",
        "crates/varlace-wasm",
    ];
    for (program, arguments) in [("tsc", &["--project", PAGE][..]), ("oxlint", &oxlint)] {
        let status = Command::new(program).args(arguments).current_dir(ROOT).status();
        ensure!(
            status.with_context(|| format!("cannot run {program}; npm has it"))?.success(),
            "{program} failed"
        );
    }
    Ok(())
}
