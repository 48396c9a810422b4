//! `apply`: draws what the config asks for and the state lacks.

use varlace::{Kept, Problem};

use super::copy::{Copied, copy};
use super::gate::{Draft, Editor};
use crate::load::{configure, draws};
use crate::{Address, Diagnostic, Error, Loaded, Result};

/// How to apply the config.
#[derive(Clone, Copy, Debug, Default)]
pub struct ApplyOptions<'a> {
    /// Deletes the entries that the config no longer uses. Without it, they refuse the change.
    pub prune: bool,
    /// Copies the plain `set` values of this environment, where there is none yet.
    pub from: Option<&'a str>,
    /// Copies its typed secrets too.
    pub copy_secrets: bool,
    /// Copies also where there is a value already.
    pub overwrite: bool,
}

/// What `apply` did.
#[derive(Debug, Default)]
#[non_exhaustive]
pub struct Applied {
    /// The variables that got new draws.
    pub drawn: Vec<Address>,
    /// What came from another environment, and what did not.
    pub copied: Copied,
    /// The variables whose unused entries were deleted.
    pub pruned: Vec<Address>,
    /// What still blocks a release, such as a required variable.
    pub remaining: Vec<Diagnostic>,
}

impl Editor {
    /// Draws what the config asks for and the state lacks. A second call changes no byte.
    pub fn apply(self, environment: &str, options: ApplyOptions<'_>) -> Result<Applied> {
        // To copy, it must compare values. Otherwise the gate asks for the key, if there is anything to do.
        let loaded = match options.from {
            Some(_) => self.load_writable(environment),
            None => self.load_unless_lost(environment),
        }?;
        if let Some(unused) = loaded.unused().filter(|_| !options.prune) {
            return Err(unused.into());
        }
        let mut state = loaded.state.clone();
        let mut applied = Applied::default();
        for slot in loaded.orphans() {
            state.entries.remove(slot);
            applied.pruned.push(slot.address.clone());
        }
        applied.pruned.dedup();
        if !loaded.missing_draws().is_empty() {
            let (_, drawn) = configure(self.project(), &state, &Kept::DrawNow)?;
            for (slot, result) in draws(&drawn) {
                if let Some(result) = result.filter(|_| !state.entries.contains_key(&slot)) {
                    applied.drawn.push(slot.address.clone());
                    state.put(slot, result.into());
                }
            }
        }
        applied.drawn.sort();
        applied.drawn.dedup();
        if let Some(from) = options.from {
            let source = self.load_unless_lost(from)?;
            source.state.check_open(&self.project().keyring, |slot, _| slot.draw.is_none())?;
            // A pattern declares any slip of the keyboard too.
            if !source.exists() {
                return Err(self.project().no_state(from));
            }
            applied.copied = copy(&source, &loaded, &mut state, options)?;
        }
        let after = Loaded::new(self.project(), state)?;
        let problems = self.project().engine.check(after.environment());
        check_new_values_fit(&loaded, &after, &problems.errors)?;
        applied.remaining = problems.errors.iter().map(|problem| after.diagnose(problem)).collect();

        let named = applied.copied.replaced.iter().cloned().collect();
        let states = vec![after.state];
        self.save(Draft { states, named, prune: options.prune, ..Draft::default() })?;
        Ok(applied)
    }
}

/// Only a holder of the key can see these faults, so they must not get into the state.
fn check_new_values_fit(before: &Loaded<'_>, after: &Loaded<'_>, errors: &[Problem]) -> Result<()> {
    let is_of_a_value = |error: &&Problem| matches!(error.code(), "filter_failed" | "wrong_shape");
    let mut errors = Vec::from_iter(errors.iter().filter(is_of_a_value));
    if errors.is_empty() {
        return Ok(());
    }
    let old_errors = before.project.engine.check(before.environment()).errors;
    errors.retain(|error| !old_errors.iter().any(|old| old.fault() == error.fault()));
    Error::if_any(errors.into_iter().map(|error| after.diagnose(error)).collect())
}
