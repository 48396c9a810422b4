//! What a machine remembers of an environment's keys. It holds no secret.
//!
//! It is kept under the project's folder and the environment's name, which no commit can change. Copies
//! under its oldest keys serve the other clones on the machine, and the environment after a rename.

use std::os::unix::ffi::OsStrExt;
use std::path::{Path, PathBuf};

use super::access::Standing;
use super::lines::Succession;
use super::{KeyIds, Lineage, digest, list};
use crate::state::State;
use crate::store::remove_if_there;
use crate::{Error, Project, Result, Source};

pub(super) struct Memory<'a> {
    project: &'a Project,
    environment: &'a str,
}

impl<'a> Memory<'a> {
    pub(super) fn of(project: &'a Project, environment: &'a str) -> Self {
        Self { project, environment }
    }

    /// What was seen in this folder, and what was seen anywhere of the keys of `lineage`.
    pub(super) fn recall(&self, lineage: &Lineage) -> Result<Lineage> {
        let Ok(here) = self.here() else { return Ok(Lineage::default()) };
        let mut remembered = read(&here)?;
        if !remembered.is_empty() && remembered.ids().is_disjoint(&lineage.ids()) {
            return Ok(remembered);
        }
        for id in &remembered.first | &lineage.first {
            remembered.join(&read(&self.by_name(&id)?)?);
        }
        let mut both = remembered.clone();
        both.join(lineage);
        for id in both.oldest_held() {
            remembered.join(&read(&self.by_key(&id)?)?);
        }
        Ok(remembered)
    }

    /// Remembers `lineage`, and nothing else.
    fn replace(&self, lineage: &Lineage) -> Result<()> {
        let text = lineage.to_string();
        let by_name = lineage.first.iter().map(|id| self.by_name(id));
        let by_key = lineage.oldest_held().into_iter().map(|id| self.by_key(&id));
        for path in by_name.chain(by_key).chain([self.here()]) {
            let path = path?;
            if !std::fs::read(&path).is_ok_and(|old| old == text.as_bytes()) {
                self.project.keyring.write(&path, &text)?;
            }
        }
        Ok(())
    }

    fn here(&self) -> Result<PathBuf> {
        let folder = digest(self.project.root().as_os_str().as_bytes());
        Ok(self.project.keyring.seen()?.join(format!("in-{folder}.{}", self.environment)))
    }

    /// Environments may have shared a first key, and each have left it for another.
    fn by_name(&self, first: &str) -> Result<PathBuf> {
        Ok(self.by_key(first)?.with_added_extension(self.environment))
    }

    /// Projects may share a key too.
    fn by_key(&self, id: &str) -> Result<PathBuf> {
        Ok(self
            .project
            .keyring
            .seen()?
            .join(format!("{id}-{}", digest(&self.project.config.project))))
    }
}

impl Project {
    /// Remembers the keys of a state that has opened, and tells of a first use.
    pub(crate) fn see_keys(&self, state: &State) {
        let name = &state.environment;
        let (newest, at_hand) = (state.lineage.newest(), &state.access.keys);
        if !at_hand.is_empty() && newest.iter().all(|id| !at_hand.contains_key(id)) {
            self.keyring.tell(format!(
                "you have only an older key of {name}, which opens nothing that is sealed with {}",
                list(&newest)
            ));
        }
        match self.remember_keys(state) {
            // A pin does the work of the memory, and a job may have no folder to write to.
            _ if state.access.is_pinned => {}
            Ok(None) => {}
            Ok(Some(ids)) => {
                self.keyring.tell(format!(
                    "first use of {name} here, so its key {} is trusted",
                    list(&ids)
                ));
            }
            Err(error) => {
                let ids = list(&state.lineage.newest());
                self.keyring.tell(format!(
                    "the key {ids} of {name} is trusted, and cannot be remembered: {error}"
                ));
            }
        }
    }

    /// Adds what is verified and descends from what is remembered. At a first use, it gives the newest keys.
    pub(crate) fn remember_keys(&self, state: &State) -> Result<Option<KeyIds>> {
        let (memory, access) = (Memory::of(self, &state.environment), &state.access);
        let remembered = memory.recall(&state.lineage)?;
        let at_hand = &access.lineage.ids() & &access.keys.keys().cloned().collect();
        let start = if remembered.is_empty() { at_hand.clone() } else { remembered.newest() };
        let is_trusted = matches!(access.standing, Standing::Current | Standing::Behind);
        if !is_trusted || start.is_empty() || !start.is_subset(&at_hand) {
            return Ok(None);
        }
        let mut seen = access.lineage.clone();
        let ids = seen.up_to(seen.onward_from(start, |step| at_hand.contains(&step.old)));
        seen.first.retain(|id| ids.contains(id));
        seen.successions.retain(|Succession { step, .. }| {
            ids.contains(&step.new) && (at_hand.contains(&step.old) || at_hand.contains(&step.new))
        });
        seen.first.extend(remembered.first.iter().cloned());
        seen.successions.extend(remembered.successions.iter().cloned());
        // After a rollback, these say who is to get the next key.
        let newest = seen.newest();
        seen.members.retain(|member| newest.contains(&member.key) && access.is_granted(member));
        seen.openers.retain(|opener| newest.contains(&opener.key));
        memory.replace(&seen).map(|()| remembered.is_empty().then_some(newest))
    }

    /// Forgets what this folder has had under a name, for an environment that starts afresh.
    pub(crate) fn forget_keys(&self, environment: &str) -> Result<()> {
        match Memory::of(self, environment).here() {
            Ok(path) if path.exists() => remove_if_there(&path)
                .map_err(|error| Error::io("remove", &path.display().to_string(), &error)),
            _ => Ok(()),
        }
    }

    /// Takes `id`, the newest key in an environment's state, in place of what this machine remembers.
    pub fn trust(&self, environment: &str, id: &str) -> Result<()> {
        self.config.check_declared(environment)?;
        let state = self.locked_state(environment)?;
        if !state.exists() {
            return Err(self.no_state(environment));
        }
        let id = id.to_ascii_lowercase();
        if !state.lineage.newest().contains(&id) {
            let message = format!("that is not the id of the newest key of {environment}");
            return Err(Error::new("untrusted_key", message).with_help(format!(
                "ask a teammate what `varlace -e {environment} key list` shows them"
            )));
        }
        // Of two branches' keys, only this one.
        let mut trusted = state.lineage;
        let ids = trusted.up_to([id].into());
        trusted.first.retain(|id| ids.contains(id));
        trusted.successions.retain(|succession| ids.contains(&succession.step.new));
        Memory::of(self, environment).replace(&trusted)
    }
}

fn read(path: &Path) -> Result<Lineage> {
    if !path.exists() {
        return Ok(Lineage::default());
    }
    Ok(Lineage::skim(&Source::open(path, &path.display().to_string())?.text))
}
