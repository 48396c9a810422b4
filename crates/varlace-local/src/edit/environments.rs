//! Changes to an environment as a whole: `key rotate`, `env remove` and `env rename`.

use super::gate::{Draft, Editor};
use super::renaming::Renaming;
use crate::config::{check_environment_name, rewrite};
use crate::{Address, Error, Result};

impl Editor {
    /// Seals an environment's state with a new key. Gives the variables that the old key opened.
    pub fn rotate_key(self, environment: &str) -> Result<Vec<Address>> {
        let mut state = self.load(environment)?.state;
        state.key_id.as_ref().ok_or_else(|| self.project().no_state(environment))?;
        let dialect = self.project().engine.dialect();
        let mut secrets = Vec::new();
        for (slot, entry) in state.entries.iter().filter(|(_, entry)| !entry.is_placeholder()) {
            if slot.draw.is_some() || entry.value().is_some_and(|value| dialect.is_secret(value)) {
                secrets.push(slot.address.clone());
            }
        }
        secrets.dedup();
        state.unseal();
        self.save(Draft { states: vec![state], new_key: true, ..Draft::default() })?;
        Ok(secrets)
    }

    /// Deletes an environment's state, if `prune` confirms that. Its key stays.
    pub fn remove_environment(self, environment: &str, prune: bool) -> Result<()> {
        let files = &self.project().files;
        if !files.environments()?.contains(environment) && !files.lost()?.contains(environment) {
            return Err(Error::new("no_state", format!("{environment} has no state to remove")));
        }
        self.save(Draft { removed: Some(environment), prune, ..Draft::default() })
    }

    /// Renames an environment's table and its state. If it has no table, the config must declare the
    /// new name already.
    pub fn rename_environment(self, from: &str, to: &str) -> Result<()> {
        let project = self.project();
        check_environment_name(from)?;
        check_environment_name(to)?;
        let mut state = project.state(from)?;
        state.keys(&project.keyring)?;
        let has_table = project.config.has_table(from);
        if state.key_id.is_none() && !has_table {
            project.config.check_declared(from)?;
            return Err(project.no_state(from));
        }
        if project.state(to)?.key_id.is_some() || has_table && project.config.has_table(to) {
            return Err(Error::new("environment_exists", format!("{to} exists already"))
                .with_help("choose another name, or remove that one first"));
        }
        project.files.check_not_lost(to)?;
        let config = if has_table {
            Some(rewrite::environment(&project.config.source.text, from, to)?)
        } else {
            project
                .config
                .check_declared(to)
                .map_err(|error| error.with_help("add that table first"))?;
            None
        };
        // A value is bound to the name of its environment.
        state.unseal();
        to.clone_into(&mut state.environment);
        let renaming = Renaming::Environment { from, to };
        self.save(Draft { config, states: vec![state], renaming, ..Draft::default() })
    }
}
