//! The one way to write a project.
//!
//! It compares a draft with what is there, in each environment that the draft touches. It refuses to
//! lose a secret or to change what a database has read, unless the user said so. Only this module may
//! call `Files::write`, which clippy enforces.

mod first_start;
mod merge;
mod seal;
mod secrets;

use std::collections::BTreeSet;
use std::path::Path;

pub use self::merge::merge;
use super::renaming::Renaming;
use crate::state::{Format, State};
use crate::store::{CONFIG, Texts, local_file, state_file};
use crate::{Address, Diagnostic, Error, Keyring, Loaded, Project, Result};

/// A project, open for one change. Everyone else waits until it is made.
#[derive(Debug)]
pub struct Editor {
    project: Project,
    force: bool,
    pub(super) is_local: bool,
}

/// What a command would have the project be, and what its user has asked for.
#[derive(Default)]
pub(super) struct Draft<'a> {
    pub(super) config: Option<String>,
    /// The states that change, as they are to be.
    pub(super) states: Vec<State>,
    /// By environment, the file of the user's own values, or `None` if it is to go.
    pub(super) local: Vec<(&'a str, Option<String>)>,
    /// An environment whose state is to go.
    pub(super) removed: Option<&'a str>,
    pub(super) renaming: Renaming<'a>,
    /// The variables that the user named, and so may replace.
    pub(super) named: BTreeSet<Address>,
    /// Whether what is no longer used may be deleted.
    pub(super) prune: bool,
}

/// One environment, as it is and as the draft has it.
struct Step<'a> {
    before: Loaded<'a>,
    after: Loaded<'a>,
    draft: &'a Draft<'a>,
}

impl Editor {
    /// Opens the project whose `varlace.toml` is in `folder` or above it.
    pub fn open(folder: &Path, keyring: Keyring) -> Result<Self> {
        Project::find(folder, keyring, true).map(Self::of)
    }

    /// The project must have its lock alone.
    pub(super) fn of(project: Project) -> Self {
        Self { project, force: false, is_local: false }
    }

    /// Whether `set`, `unset` and `import` change the user's own values, and nothing that is committed.
    #[must_use]
    pub fn local(self, is_local: bool) -> Self {
        Self { is_local, ..self }
    }

    /// Whether the change may alter what a database reads only at its first start, hide a secret that it
    /// does not name, or give an environment its first secrets beside a state that nothing declares.
    #[must_use]
    pub fn force(self, force: bool) -> Self {
        Self { force, ..self }
    }

    pub(super) fn project(&self) -> &Project {
        &self.project
    }

    /// An environment with nothing sealed in it, which the user may write.
    pub(super) fn load_writable(&self, environment: &str) -> Result<Loaded<'_>> {
        let loaded = self.load_unless_lost(environment)?;
        loaded.state.check_writable(&self.project.keyring).map(|()| loaded)
    }

    /// It needs no key.
    pub(super) fn load_unless_lost(&self, environment: &str) -> Result<Loaded<'_>> {
        let loaded = self.project.load(environment)?;
        loaded.check_not_lost().map(|()| loaded)
    }

    /// Writes the draft, if it passes.
    pub(super) fn save(self, draft: Draft<'_>) -> Result<()> {
        let project = &self.project;
        let mut texts = Texts::new();
        texts.extend(draft.config.clone().map(|text| (CONFIG.to_owned(), Some(text))));
        texts.extend(draft.removed.map(|name| (state_file(name), None)));
        texts.extend(draft.local.iter().map(|(name, text)| (local_file(name), text.clone())));
        if let Renaming::Environment { from, .. } = draft.renaming {
            texts.insert(state_file(from), None);
        }
        let sealed = self.judge(&draft)?;
        for (state, _) in &sealed {
            state.unkept.iter().try_for_each(|key| project.keyring.keep(key))?;
            if !project.files.with_state()?.contains(&state.environment) {
                project.forget_keys(&state.environment)?;
            }
            texts.insert(state_file(&state.environment), Some(state.render()));
        }
        #[expect(clippy::disallowed_methods, reason = "this is the gate")]
        project.files.write(texts)?;
        for (state, old_format) in &sealed {
            // The write has happened, and the next command remembers if this cannot.
            let _ = project.remember_keys(state);
            if *old_format != state.format {
                let file = state_file(&state.environment);
                project.keyring.tell(format!(
                    "{file} is now in format 2, so teammates and CI must upgrade varlace"
                ));
            }
        }
        Ok(())
    }

    /// The states to write, each with the format that it had.
    fn judge(&self, draft: &Draft<'_>) -> Result<Vec<(State, Format)>> {
        if let Some(name) = draft.removed.filter(|_| !draft.prune) {
            return Err(Error::new("needs_prune", format!("this deletes every secret of {name}"))
                .with_help("add --prune to do that"));
        }
        let old = &self.project;
        let new = draft.config.as_deref().map(|text| old.with_config(text)).transpose()?;
        let new = new.as_ref().unwrap_or(old);
        let (mut refusals, mut sealed) = (Vec::new(), Vec::new());
        for name in self.touched(draft)? {
            let mut before = old.state(&name)?;
            if !before.exists() {
                old.files.check_not_lost(&name)?;
            }
            let new_name = draft.renaming.environment(&name);
            // The config may have the new name already.
            if !old.config.declares(&name) {
                new_name.clone_into(&mut before.environment);
            }
            let drafted = draft.states.iter().find(|state| state.environment == new_name);
            let after = drafted.unwrap_or(&before).clone();
            let in_it = |error: Error| error.found_in(&name);
            let step = Step {
                before: Loaded::new(old, before).map_err(in_it)?,
                after: Loaded::new(new, after).map_err(in_it)?,
                draft,
            };
            if let Some(state) = drafted {
                let before = &step.before.state;
                let state = seal::sealed(
                    new,
                    before,
                    state.clone(),
                    step.after.environment(),
                    new_name != name,
                )?;
                sealed.extend(state.map(|state| (state, before.format)));
            }
            for refusal in step.refusals(self.force).map_err(in_it)? {
                refusals.push(refusal.found_in(&name));
            }
        }
        Error::if_any(refusals).map(|()| sealed)
    }

    /// By their old names. The config is part of every environment.
    fn touched(&self, draft: &Draft<'_>) -> Result<BTreeSet<String>> {
        let back = draft.renaming.inverse();
        let mut names: BTreeSet<String> = draft
            .states
            .iter()
            .map(|state| back.environment(&state.environment).to_owned())
            .collect();
        if draft.config.is_some() {
            names.extend(self.project.every_environment()?);
        }
        Ok(names)
    }
}

impl Step<'_> {
    fn refusals(&self, force: bool) -> Result<Vec<Diagnostic>> {
        let mut refusals = self.lost_entries();
        refusals.extend(self.adopted_entries());
        if !force {
            refusals.extend(self.first_start_changes()?);
            refusals.extend(self.hidden_secrets());
            refusals.extend(self.abandoned_states()?);
        }
        refusals.dedup_by(|a, b| a.message == b.message);
        Ok(refusals)
    }
}
