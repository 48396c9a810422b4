//! What `run` and a relay tell each other.

use std::collections::BTreeSet;

use serde::{Deserialize, Serialize};
use varlace_local::Diagnostic;

use crate::print;

/// A text to mask, and what to call it in a message.
#[derive(Clone, Serialize, Deserialize)]
pub(crate) struct Secret {
    pub(crate) text: String,
    pub(crate) name: String,
}

/// What an output holds.
#[derive(Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) enum Content {
    Log,
    /// Masking may damage it, so that must not happen in silence.
    MaybeData,
}

#[derive(Serialize, Deserialize)]
pub(super) struct Setup {
    pub(super) content: Content,
    pub(super) secrets: Vec<Secret>,
}

#[derive(Serialize, Deserialize)]
pub(super) enum Request {
    /// The command is suspended.
    CatchUp,
    /// The command has ended.
    Finish,
}

/// The answer to [`Request::Finish`].
#[derive(Serialize, Deserialize)]
pub(super) struct Farewell {
    pub(super) report: Report,
    /// Whether a job still has the output open.
    pub(super) lives_on: bool,
}

/// How what came out differs from what was written.
#[derive(Default, Serialize, Deserialize)]
pub(crate) struct Report {
    /// The names of the secrets that were masked in what may be data.
    pub(super) masked: BTreeSet<String>,
    pub(super) failure: Option<WriteFailure>,
}

#[derive(Serialize, Deserialize)]
pub(super) enum WriteFailure {
    /// As `head` does, of which no program speaks.
    ReaderLeft,
    Other(String),
}

impl Report {
    pub(crate) fn lost_its_reader(&self) -> bool {
        matches!(self.failure, Some(WriteFailure::ReaderLeft))
    }

    pub(crate) fn errors(&self) -> Vec<Diagnostic> {
        let mut errors = Vec::new();
        if !self.masked.is_empty() {
            let masked = print::list(&self.masked);
            let message = format!("standard output was altered: it has *** in place of {masked}");
            errors.push(Diagnostic::new("output_masked", message).with_help(
                "if it is data, discard it and repeat this with --no-mask, or print one value with `varlace get`. \
                 If it is a log, say so with --mask or VARLACE_MASK=1. \
                 If a value that you set is no secret, set it again with --plain",
            ));
        }
        if let Some(WriteFailure::Other(why)) = &self.failure {
            errors.push(Diagnostic::new("io", format!("cannot write the command's output: {why}")));
        }
        errors
    }
}
