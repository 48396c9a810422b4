use std::process::{Command, Stdio};

use anyhow::{Context, Result, ensure};
use cargo_metadata::{Metadata, MetadataCommand};

/// The workspace's folder.
pub(crate) const ROOT: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/..");

/// Runs cargo in the workspace, with `arguments` split at spaces.
pub(crate) fn cargo(arguments: &str, environment: &[(&str, &str)]) -> Result<()> {
    eprintln!("$ cargo {arguments}");
    let status = Command::new(env!("CARGO"))
        .args(arguments.split(' '))
        .envs(environment.iter().copied())
        .current_dir(ROOT)
        .status()
        .context("cannot start cargo")?;
    ensure!(status.success(), "`cargo {arguments}` failed");
    Ok(())
}

/// What a command prints, if it succeeds.
pub(crate) fn output(command: &mut Command) -> Result<String> {
    let output = command
        .stderr(Stdio::inherit())
        .output()
        .with_context(|| format!("cannot run {command:?}"))?;
    ensure!(output.status.success(), "{command:?} failed");
    Ok(String::from_utf8(output.stdout)?)
}

/// The workspace's own packages.
pub(crate) fn metadata() -> Result<Metadata> {
    Ok(MetadataCommand::new().current_dir(ROOT).no_deps().exec()?)
}
