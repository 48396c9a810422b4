//! The `varlace` program.

mod rpc;

use std::io::{self, BufWriter, ErrorKind, Write};
use std::process::ExitCode;

use clap::Parser;

/// The variable engine of a deployment platform.
#[derive(Parser)]
#[command(name = "varlace", version)]
enum Command {
    /// Answer JSON requests: one a line on standard input, one answer a line on standard output
    Rpc,
}

fn main() -> ExitCode {
    let outcome = match Command::parse() {
        Command::Rpc => rpc::serve(io::stdin().lock(), BufWriter::new(io::stdout().lock())),
    };
    match outcome {
        Err(error) if error.kind() != ErrorKind::BrokenPipe => {
            // If standard error is closed too, the exit status is all that is left to say it with.
            let _ = writeln!(io::stderr(), "error: {error}");
            ExitCode::FAILURE
        }
        _ => ExitCode::SUCCESS,
    }
}
