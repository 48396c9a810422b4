//! Changes to an environment as a whole: `env remove` and `env rename`.

use super::gate::{Draft, Editor};
use super::renaming::Renaming;
use crate::config::{check_environment_name, rewrite};
use crate::store::local_file;
use crate::{Error, Result};

impl Editor {
    /// Deletes an environment's state and the user's own values for it, if `prune` confirms that. Its key stays.
    pub fn remove_environment(self, environment: &str, prune: bool) -> Result<()> {
        let files = &self.project().files;
        if !files.with_state()?.contains(environment) && !files.lost()?.contains(environment) {
            return Err(Error::new("no_state", format!("{environment} has no state to remove")));
        }
        let local = vec![(environment, None)];
        self.save(Draft { removed: Some(environment), local, prune, ..Draft::default() })
    }

    /// Renames an environment's table and its state. If it has no table, the config must declare the
    /// new name already.
    pub fn rename_environment(self, from: &str, to: &str) -> Result<()> {
        let project = self.project();
        check_environment_name(from)?;
        check_environment_name(to)?;
        let mut state = project.state(from)?;
        state.check_writable(&project.keyring)?;
        let has_table = project.config.has_table(from);
        if !state.exists() && !has_table {
            project.config.check_declared(from)?;
            return Err(project.no_state(from));
        }
        if project.locked_state(to)?.exists() || has_table && project.config.has_table(to) {
            return Err(Error::new("environment_exists", format!("{to} exists already"))
                .with_help("choose another name, or remove that one first"));
        }
        project.files.check_not_lost(to)?;
        let config = if has_table {
            let extensions = project.config.extensions_of(from).map(|span| (span, to.to_owned()));
            let text = rewrite::strings(&project.config.source.text, &extensions.collect());
            Some(rewrite::environment(&text, from, to)?)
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
        state.move_openers(project, from)?;
        let mut local = Vec::new();
        if let Some(file) = project.files.read(&local_file(from))? {
            if project.files.read(&local_file(to))?.is_some() {
                let message = format!("you have local values for both {from} and {to}");
                let help = format!("delete {}, or move it away", local_file(to));
                return Err(Error::new("environment_exists", message).with_help(help));
            }
            local = vec![(from, None), (to, Some(file.text))];
        }
        let renaming = Renaming::Environment { from, to };
        self.save(Draft { config, states: vec![state], local, renaming, ..Draft::default() })
    }
}
