//! The `varlace` program. A command parses its arguments, calls the libraries, and prints.

mod arguments;
mod child;
mod commands;
mod failure;
#[cfg(feature = "playground")]
mod playground;
mod print;
mod relay;

use std::process::ExitCode;

use self::arguments::Arguments;

fn main() -> ExitCode {
    let arguments = Arguments::read();
    commands::run(&arguments.global, arguments.command)
        .unwrap_or_else(|failure| failure.report(arguments.global.json))
}
