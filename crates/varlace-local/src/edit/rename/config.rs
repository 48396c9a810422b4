//! A rename in the config's text.

use std::collections::BTreeMap;

use varlace::{Environment, Variable};

use crate::config::rewrite;
use crate::edit::renaming::Renaming;
use crate::{Diagnostic, Loaded, Result};

/// The old and the new text of each of the config's values, by its span.
#[derive(Default)]
pub(super) struct Edits(BTreeMap<(usize, usize), (String, String)>);

impl Edits {
    /// Notes what the values of one environment are `after` the rename.
    pub(super) fn collect(
        &mut self,
        loaded: &Loaded<'_>,
        after: &Environment,
        renaming: Renaming<'_>,
    ) -> Result<()> {
        for (address, written) in &loaded.layered.values {
            let new = after.stored(&renaming.address(address)).and_then(Variable::outline);
            let (Some(old), Some(new)) = (written.text(), new) else { continue };
            let (span, new) = (&written.value.span, new.written());
            let (_, noted) =
                self.0.entry((span.start, span.end)).or_insert((old.to_owned(), new.clone()));
            if *noted != new {
                let message = "this reference means the renamed variable in some environments, \
                               and another in the rest";
                return Err(Diagnostic::new("not_allowed_here", message)
                    .at(written.value.clone())
                    .into());
            }
        }
        Ok(())
    }

    /// The config's `text`, with these values and the new name.
    pub(super) fn made_in(self, text: &str, renaming: Renaming<'_>) -> Result<String> {
        let changed = self.0.into_iter().filter(|(_, (old, new))| old != new);
        let text = rewrite::strings(text, &changed.map(|(span, (_, new))| (span, new)).collect());
        match renaming {
            Renaming::Service { from, to } => rewrite::keys(&text, &[&["services"]], from, to),
            Renaming::Key { service: None, from, to } => {
                rewrite::keys(&text, &[&["env"]], from, to)
            }
            Renaming::Key { service: Some(name), from, to } => {
                let tables: [&[&str]; 2] =
                    [&["services", name, "env"], &["services", name, "connection"]];
                rewrite::keys(&text, &tables, from, to)
            }
            Renaming::Nothing | Renaming::Environment { .. } => Ok(text),
        }
    }
}
