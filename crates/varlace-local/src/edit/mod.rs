//! Changes to a project. Each is written whole or not at all, and needs every key of the state that it touches.

mod apply;
mod import;
mod install;
mod rename;
mod values;

use std::collections::BTreeMap;
use std::path::Path;

pub use apply::{Applied, ApplyOptions};
pub use import::{ImportOptions, Imported};
pub use install::Installed;
pub use rename::Renamed;
pub use values::Value;

use crate::config::is_environment_name;
use crate::files::{CONFIG, state_file};
use crate::project::no_state;
use crate::state::{Entry, State};
use crate::{Address, Error, Keyring, Loaded, Project, Result};

/// A project, open for one change. Everyone else waits until it is made.
#[derive(Debug)]
pub struct Editor(Project);

impl Editor {
    /// Opens the project whose `varlace.toml` is in `folder` or above it.
    pub fn open(folder: &Path, keyring: Keyring) -> Result<Self> {
        Project::find(folder, keyring, true).map(Self)
    }

    /// Seals an environment's state with a new key. Gives the variables that the old key opened.
    pub fn rotate_key(self, environment: &str) -> Result<Vec<Address>> {
        let mut state = self.load(environment)?.state;
        state.key_id.as_ref().ok_or_else(|| no_state(environment))?;
        let mut secrets = Vec::new();
        for (slot, entry) in &mut state.entries {
            let Some(value) = entry.value().cloned() else { continue };
            if slot.draw.is_some() || self.0.engine.dialect().is_secret(&value) {
                secrets.push(slot.address.clone());
            }
            *entry = Entry::New(value);
        }
        secrets.dedup();
        state.key_id = Some(self.0.keyring.generate(self.0.root())?.id().to_owned());
        self.save(None, [state]).map(|()| secrets)
    }

    /// Deletes an environment's state, if `prune` confirms that. Its key stays.
    pub fn remove_environment(self, environment: &str, prune: bool) -> Result<()> {
        if !is_environment_name(environment)
            || !self.0.files.environments()?.iter().any(|name| name == environment)
        {
            return Err(Error::new("no_state", format!("{environment} has no state to remove")));
        }
        if !prune {
            return Err(Error::new(
                "needs_prune",
                format!("this deletes every secret of {environment}; add --prune to do that"),
            ));
        }
        self.0.files.remove(&state_file(environment))
    }

    /// An environment with nothing opaque in it.
    fn load(&self, environment: &str) -> Result<Loaded<'_>> {
        let loaded = self.0.load(environment)?;
        loaded.state.keys(&self.0.keyring)?;
        Ok(loaded)
    }

    fn save(
        mut self,
        config: Option<String>,
        states: impl IntoIterator<Item = State>,
    ) -> Result<()> {
        let mut texts: BTreeMap<String, String> =
            config.into_iter().map(|text| (CONFIG.to_owned(), text)).collect();
        for state in states {
            let key = match &state.key_id {
                Some(id) => self.0.keyring.require(id, &state.environment)?,
                None if state.entries.is_empty() => continue,
                None => self.0.keyring.first(self.0.root())?,
            };
            texts.insert(state_file(&state.environment), state.render(&key)?);
        }
        self.0.files.write(texts)
    }
}
