//! Tests against real programs. `cargo xtask e2e` runs them, and a missing program fails its test.
#![allow(clippy::unwrap_used, clippy::indexing_slicing, clippy::panic)]

mod encoders;

use std::process::Command;

/// What a program prints, if it succeeds.
fn output(command: &mut Command) -> String {
    let name = command.get_program().display().to_string();
    let output = command.output().unwrap_or_else(|error| panic!("cannot run {name}: {error}"));
    assert!(output.status.success(), "{name} failed: {}", String::from_utf8_lossy(&output.stderr));
    String::from_utf8(output.stdout).unwrap()
}
