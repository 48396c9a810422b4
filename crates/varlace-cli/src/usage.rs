//! Reads the arguments, and refuses a wrong call without quoting what may be a secret.

use std::env::args_os;

use clap::error::{ContextKind, ContextValue, ErrorKind};
use clap::{CommandFactory, Parser};

use crate::arguments::{Arguments, Command, Import};

const HYPHEN_TIP: &str = "put `--` before a value that starts with a hyphen";

pub(crate) fn read_arguments() -> Arguments {
    let arguments = Arguments::try_parse().unwrap_or_else(|error| made_safe(error).exit());
    match conflict(&arguments) {
        Some(message) => Arguments::command().error(ErrorKind::ArgumentConflict, message).exit(),
        None => arguments,
    }
}

fn made_safe(mut error: clap::Error) -> clap::Error {
    let asks_for_help = has_word("-h") || has_word("--help") || has_word("help");
    match (error.kind(), tip()) {
        // A value such as `-hunter` would print the help, store nothing, and succeed.
        (ErrorKind::DisplayHelp, _) if !asks_for_help => {
            Arguments::command().error(ErrorKind::UnknownArgument, HYPHEN_TIP)
        }
        (ErrorKind::UnknownArgument, Some(tip)) => {
            error.remove(ContextKind::InvalidArg);
            error.insert(ContextKind::Suggested, ContextValue::StyledStrs(vec![tip.into()]));
            error
        }
        _ => error,
    }
}

/// For the commands that may be given a secret. The first such word is the command.
fn tip() -> Option<&'static str> {
    args_os().skip(1).find_map(|word| match word.to_str()? {
        "set" | "install" => Some(HYPHEN_TIP),
        "run" => Some("put `--` before the command; --set takes KEY=VALUE"),
        "import" if has_word("key") => Some("give the key on standard input"),
        _ => None,
    })
}

fn has_word(word: &str) -> bool {
    args_os().any(|given| given == word)
}

/// clap sees no conflict with a global option that stands before the command.
fn conflict(Arguments { global, command }: &Arguments) -> Option<&'static str> {
    match command {
        Command::Resolve { format: Some(_), .. } if global.json => {
            Some("--json cannot go with --format")
        }
        Command::Set { local, .. }
        | Command::Unset { local, .. }
        | Command::Import(Import { local, .. })
            if local.local && global.no_local =>
        {
            Some("--local cannot go with --no-local")
        }
        _ => None,
    }
}
