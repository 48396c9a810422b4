//! Tests against real programs. `cargo xtask e2e` runs them, and a missing program fails its test.
#![allow(clippy::unwrap_used, clippy::indexing_slicing, clippy::panic, clippy::expect_used)]

mod client;
mod compose;
mod crashes;
mod data;
mod encoders;
mod exports;
mod files;
mod git;
#[path = "../program/manual.rs"]
mod manual;
mod password;
#[cfg(feature = "playground")]
mod playground;
mod printers;
mod processes;
mod recipes;
mod run;
#[path = "../program/sandbox.rs"]
mod sandbox;
mod screen;
#[path = "../../../varlace-postgres/tests/support/server.rs"]
mod servers;
mod team;
mod terminal;
mod tokens;
mod vaults;

use std::process::Command;

/// What a program prints, if it succeeds.
#[track_caller]
fn output(command: &mut Command) -> String {
    sandbox::succeed(command, "").out
}
