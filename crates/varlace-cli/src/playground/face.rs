//! A variable as it is written and as it resolves, with its secrets hidden or shown.

use serde::Serialize;
use varlace::{Explained, Tier};

use super::faults::Fault;
use super::pieces::Piece;
use super::rows::Table;
use crate::print;

#[derive(Serialize)]
pub(super) struct Face {
    written: Vec<Piece>,
    /// Whether `written` is its whole text, from which an edit can start.
    is_whole: bool,
    value: Option<String>,
}

impl Table<'_> {
    pub(super) fn face(
        &self,
        own: &Explained,
        value: Option<String>,
        is_revealed: bool,
        faults: &[Fault],
    ) -> Face {
        if own.tier == Tier::Injected {
            let written = Piece::plain(value.clone().unwrap_or_default());
            return Face { written, is_whole: is_revealed || !own.variable.secret, value };
        }
        let shown = print::written(&own.variable, own.declaration.as_ref());
        let Some(text) = self.whole_text(&own.name.key, &shown, is_revealed) else {
            return Face { written: Piece::plain(shown), is_whole: false, value };
        };
        let field = self.context.field(Some(self.service), &own.name.key);
        let spans = Vec::from_iter(faults.iter().filter_map(|fault| fault.span));
        Face { written: Piece::all(&field, &text, &spans), is_whole: true, value }
    }

    /// What was written for `key`, if that is revealed, or if `shown` hides nothing of it.
    fn whole_text(&self, key: &str, shown: &str, is_revealed: bool) -> Option<String> {
        let (_, variable) = self.scratch.environment.variable(self.service, key)?;
        if variable.is_sealed_whole() {
            return None;
        }
        let text = variable.outline()?.written();
        let may_reveal = is_revealed && variable.value().is_some();
        (may_reveal || text == shown).then_some(text)
    }
}
