//! `apply`: draws what the config asks for and the state lacks.

use varlace::Fork;

use super::Editor;
use crate::load::{stored, variables};
use crate::state::{Slot, State};
use crate::{Address, Diagnostic, Loaded, Result};

/// How to apply the config.
#[derive(Clone, Copy, Debug, Default)]
pub struct ApplyOptions<'a> {
    /// Deletes the entries that the config no longer uses. Without it, they refuse the change.
    pub prune: bool,
    /// Copies the plain `set` values of this environment, where there is none yet.
    pub from: Option<&'a str>,
    /// Copies its typed secrets too.
    pub copy_secrets: bool,
}

/// What `apply` did.
#[derive(Debug, Default)]
#[non_exhaustive]
pub struct Applied {
    /// The variables that got new draws.
    pub drawn: Vec<Address>,
    /// The variables that came from another environment.
    pub copied: Vec<Address>,
    /// The variables whose unused entries were deleted.
    pub pruned: Vec<Address>,
    /// What still blocks a release, such as a required variable.
    pub remaining: Vec<Diagnostic>,
}

impl Editor {
    /// Draws what the config asks for and the state lacks. A second call changes no byte.
    pub fn apply(self, environment: &str, options: ApplyOptions<'_>) -> Result<Applied> {
        let loaded = self.load(environment)?;
        if let Some(unused) = loaded.unused().filter(|_| !options.prune) {
            return Err(unused.into());
        }
        let mut state = loaded.state.clone();
        let mut applied = Applied {
            drawn: loaded.missing_draws().into_iter().cloned().collect(),
            ..Applied::default()
        };
        for slot in loaded.orphans() {
            state.entries.remove(slot);
            applied.pruned.push(slot.address.clone());
        }
        applied.pruned.dedup();
        for (slot, result) in
            loaded.draws.iter().filter_map(|(slot, new)| Some((slot, new.clone()?)))
        {
            state.put(slot.clone(), result);
        }
        if let Some(from) = options.from {
            applied.copied =
                self.copy(&self.load(from)?, &loaded, &mut state, options.copy_secrets)?;
        }
        let after = Loaded::new(&self.0, state)?;
        applied.remaining = self
            .0
            .engine
            .check(after.environment())
            .errors
            .iter()
            .map(|it| after.diagnose(it))
            .collect();
        let state = after.state;
        self.save(None, [state]).map(|()| applied)
    }

    fn copy(
        &self,
        from: &Loaded<'_>,
        to: &Loaded<'_>,
        state: &mut State,
        copy_secrets: bool,
    ) -> Result<Vec<Address>> {
        let fork = Fork::new(&state.environment);
        let fork = self
            .0
            .engine
            .fork(from.environment(), if copy_secrets { fork.copy_secrets() } else { fork })?;
        let mut copied = Vec::new();
        for (address, _) in from.state.set_values() {
            let is_wanted = !to.is_set(address)
                && variables(to.environment(), address.service.as_deref()).is_some();
            if let Some(variable) =
                stored(&fork, address).filter(|it| is_wanted && it.value().is_some())
            {
                state.put(Slot::set(address.clone()), variable.clone());
                copied.push(address.clone());
            }
        }
        Ok(copied)
    }
}
