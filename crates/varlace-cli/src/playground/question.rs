//! The one request of the page. It says all that the page wants to show.

use serde::{Deserialize, Serialize};
use varlace::Address;

#[derive(Default, Deserialize)]
#[serde(default)]
pub(super) struct Question {
    /// Without these, it is what the command line chose.
    pub(super) environment: Option<String>,
    pub(super) local: Option<bool>,
    /// Only the sample has a choice.
    pub(super) dialect: String,
    pub(super) service: String,
    /// Names the browser's tab, whose edits outlast a reload.
    pub(super) tab: String,
    pub(super) edits: Vec<Edit>,
    /// The keys whose secrets are asked for, to reveal or to copy; or all of them.
    pub(super) reveal: Vec<String>,
    pub(super) raw: bool,
    /// The keys whose sources are asked for.
    pub(super) open: Vec<String>,
    pub(super) typing: Option<Typing>,
}

#[derive(Clone, Serialize, Deserialize)]
pub(super) struct Edit {
    pub(super) environment: String,
    /// A shared variable has none.
    pub(super) service: Option<String>,
    pub(super) key: String,
    pub(super) text: String,
    /// Whether it replaced a secret when it was typed. It then stays one, whatever becomes of the files.
    pub(super) replaces_secret: bool,
}

/// The field that has the caret.
#[derive(Deserialize)]
pub(super) struct Typing {
    pub(super) service: Option<String>,
    pub(super) key: String,
    pub(super) text: String,
    pub(super) caret: usize,
}

impl Edit {
    pub(super) fn address(&self) -> Address {
        Address::new(self.service.as_deref(), &self.key)
    }
}
