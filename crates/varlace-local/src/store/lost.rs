//! State files that git's `HEAD` has and the disk does not. Without them, `apply` would draw anew.

use std::collections::{BTreeMap, BTreeSet};
use std::fs;

use super::commit::Commit;
use super::git::Repository;
use super::{FOLDER, Files, Version, disk, state_file};
use crate::{Error, Result};

/// Holds the id of a committed state that was removed on purpose. Git ignores it.
fn mark_file(environment: &str) -> String {
    format!("{FOLDER}/.{environment}.removed")
}

impl Files {
    /// The environments whose committed state is gone, and not by `env remove` or `env rename`.
    pub(crate) fn lost(&self) -> Result<BTreeSet<String>> {
        let present = self.with_state()?;
        let mut lost = BTreeSet::new();
        for (environment, id) in self.committed()? {
            if present.contains(environment) {
                continue;
            }
            let mark = disk::read(&self.root, &mark_file(environment))?;
            if mark.is_none_or(|mark| mark.text != *id) {
                lost.insert(environment.clone());
            }
        }
        Ok(lost)
    }

    /// Fails if `environment`, which has no state file, has lost one.
    pub(crate) fn check_not_lost(&self, environment: &str) -> Result<()> {
        if !self.lost()?.contains(environment) {
            return Ok(());
        }
        let file = state_file(environment);
        let message =
            format!("{file} is gone, but git's HEAD has it, with the secrets of {environment}");
        let path = self.for_git(environment);
        Err(Error::new("missing_state", message).with_help(format!(
            "restore it with `git checkout HEAD -- {path}`, or give up those secrets with \
             `varlace env remove {environment} --prune`"
        )))
    }

    /// A state's file, for a command in the user's shell: from their folder, and past any link.
    fn for_git(&self, environment: &str) -> String {
        let folder = self.root.join(FOLDER);
        let path = folder.canonicalize().unwrap_or(folder).join(format!("{environment}.state"));
        let here = std::env::current_dir().unwrap_or_default();
        crate::words::word(&path.strip_prefix(here).unwrap_or(&path).display().to_string())
    }

    pub(super) fn mark_removed(&self, environment: &str) -> Result<()> {
        let Some(id) = self.committed()?.get(environment) else { return Ok(()) };
        let name = mark_file(environment);
        disk::prepare(&self.root)?;
        fs::write(self.root.join(&name), id).map_err(|error| Error::io("write", &name, &error))
    }

    /// Forgets the removal of each state that is back.
    pub(super) fn clear_marks(&self) -> Result<()> {
        for environment in self.with_state()? {
            let name = mark_file(&environment);
            if self.root.join(&name).exists() {
                disk::remove_if_there(&self.root.join(&name))
                    .map_err(|error| Error::io("remove", &name, &error))?;
            }
        }
        Ok(())
    }

    fn committed(&self) -> Result<&BTreeMap<String, String>> {
        let ask = || {
            let (Version::Disk { .. }, Some(repository)) =
                (&self.version, Repository::around(&self.root))
            else {
                return Ok(BTreeMap::new());
            };
            match repository.commit("HEAD")? {
                Some(head) => Commit::new(repository, head).states(&self.root),
                None => Ok(BTreeMap::new()),
            }
        };
        self.committed.get_or_init(ask).as_ref().map_err(Error::clone)
    }
}
