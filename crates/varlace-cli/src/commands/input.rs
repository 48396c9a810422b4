//! Values from a prompt or standard input. They are read before the project is locked.

use std::io::{self, IsTerminal, Write};

use varlace::Declaration;
use varlace_local::Source;

use crate::failure::{Failure, Outcome};
use crate::print;

/// From a hidden prompt, or else all of standard input less one final newline.
pub(super) fn hidden_or_empty(prompt: &str) -> Outcome<String> {
    if io::stdin().is_terminal() {
        return Ok(rpassword::prompt_password(format!("{prompt}: "))?);
    }
    let text = Source::read_exactly(io::stdin(), "standard input")?;
    Ok(text.strip_suffix("\r\n").or(text.strip_suffix('\n')).unwrap_or(&text).to_owned())
}

/// A command that failed before a pipe leaves nothing, and that must not replace a secret.
pub(super) fn hidden(prompt: &str, help: &str) -> Outcome<String> {
    let text = hidden_or_empty(prompt)?;
    if text.is_empty() {
        let message = format!("nothing was given as the {prompt}");
        return Err(Failure::usage_with(message, help));
    }
    Ok(text)
}

/// A prompt for `name`, with what is declared of it.
pub(super) fn prompt(name: &str, declaration: Option<&Declaration>) -> String {
    let described = declaration.and_then(print::declared).map(|text| format!("{name} ({text})"));
    print::inert(described.as_deref().unwrap_or(name))
}

pub(super) fn shown(prompt: &str) -> Outcome<String> {
    let _ = write!(io::stderr(), "{prompt}: ");
    Ok(io::stdin().lines().next().transpose()?.unwrap_or_default())
}
