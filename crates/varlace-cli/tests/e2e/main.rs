//! Tests against real programs. `cargo xtask e2e` runs them, and a missing program fails its test.
#![allow(clippy::unwrap_used, clippy::indexing_slicing, clippy::panic, clippy::expect_used)]

mod client;
mod control_plane;
mod encoders;
mod servers;

use std::ffi::OsString;
use std::path::Path;
use std::process::Command;

/// What a program prints, if it succeeds.
fn output(command: &mut Command) -> String {
    let name = command.get_program().display().to_string();
    let output = command.output().unwrap_or_else(|error| panic!("cannot run {name}: {error}"));
    assert!(output.status.success(), "{name} failed: {}", String::from_utf8_lossy(&output.stderr));
    String::from_utf8(output.stdout).unwrap()
}

/// `PATH`, with the program under test first.
fn path_with_varlace() -> OsString {
    let own = Path::new(env!("CARGO_BIN_EXE_varlace")).parent().unwrap().to_owned();
    std::env::join_paths(
        [own].into_iter().chain(std::env::split_paths(&std::env::var_os("PATH").unwrap())),
    )
    .unwrap()
}
