//! Values from a prompt or standard input. They are read before the project is locked.

use std::io::{self, IsTerminal, Write};

use varlace_local::Source;

use crate::failure::{Failure, Outcome};

/// From a hidden prompt, or else all of standard input less one final newline.
pub(super) fn hidden(prompt: &str) -> Outcome<String> {
    let text = if io::stdin().is_terminal() {
        rpassword::prompt_password(format!("{prompt}: "))?
    } else {
        let text = Source::read_exactly(io::stdin(), "standard input")?;
        text.strip_suffix("\r\n").or(text.strip_suffix('\n')).unwrap_or(&text).to_owned()
    };
    // A command that failed before a pipe leaves nothing, and that must not replace a secret.
    if text.is_empty() {
        Err(Failure::usage_with(
            format!("nothing was given as the {prompt}"),
            "pass '' as an argument for empty text",
        ))
    } else {
        Ok(text)
    }
}

pub(super) fn shown(prompt: &str) -> Outcome<String> {
    write!(io::stderr(), "{prompt}: ")?;
    Ok(io::stdin().lines().next().transpose()?.unwrap_or_default())
}
