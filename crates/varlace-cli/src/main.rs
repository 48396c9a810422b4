//! The `varlace` program. A command parses its arguments, calls the libraries, and prints.

mod arguments;
mod child;
mod commands;
mod failure;
#[cfg(feature = "playground")]
mod playground;
mod print;
mod relay;
mod usage;

use std::process::ExitCode;

fn main() -> ExitCode {
    let arguments = usage::read_arguments();
    commands::run(&arguments.global, arguments.command)
        .unwrap_or_else(|failure| failure.report(arguments.global.json))
}
