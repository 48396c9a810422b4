//! What one environment's keys have to do with the others': a key that two share, and the key that opens a preview.

use std::collections::BTreeMap;

use varlace::seal::Key;

use super::{Access, Lineage, list};
use crate::store::state_file;
use crate::{Error, Project, Result};

impl Project {
    /// The keys of each environment that has a state, even one that is in conflict.
    pub(super) fn lineages(&self) -> Result<&BTreeMap<String, Lineage>> {
        let read = || {
            let mut lineages = BTreeMap::new();
            for name in self.files.with_state()? {
                // One that cannot be read has its own error, and must not stop the others.
                if let Ok(Some(source)) = self.files.read(&state_file(&name)) {
                    lineages.insert(name, Lineage::skim(&source.text));
                }
            }
            Ok(lineages)
        };
        self.lineages.get_or_init(read).as_ref().map_err(Clone::clone)
    }

    /// The other environments that open with a key of `lineage`, which is that of `environment`.
    pub(super) fn sharing(&self, environment: &str, lineage: &Lineage) -> Result<Vec<String>> {
        let held = lineage.held();
        let mut names = Vec::new();
        for (name, other) in self.lineages()? {
            if name != environment && !other.held().is_disjoint(&held) {
                names.push(name.clone());
            }
        }
        Ok(names)
    }

    /// The environment whose key, old or new, is `id`. It is never one that another's key opens.
    pub(super) fn owner(&self, id: &str) -> Result<Option<(&String, &Lineage)>> {
        let mut lineages = self.lineages()?.iter();
        Ok(lineages.find(|(_, lineage)| lineage.openers.is_empty() && lineage.held().contains(id)))
    }

    /// The key `id`, by hand or as its owner's.
    pub(super) fn any_key(&self, id: &str) -> Result<Option<Key>> {
        if let Some(key) = self.keyring.find(id)? {
            return Ok(Some(key));
        }
        let Some((name, lineage)) = self.owner(id)? else { return Ok(None) };
        Ok(Access::of_owner(self, name, lineage)?.keys.remove(id))
    }

    /// What to seal a preview's key with, given the key `id`: its owner's newest, which nobody who has left can have.
    pub(super) fn newest_of(&self, id: &str, preview: &str) -> Result<Key> {
        match self.owner(id)? {
            Some((name, lineage)) => {
                // Whoever has an old key could add an environment that claims to follow it.
                if !lineage.newest().contains(id) {
                    check_not_shared(name, &self.sharing(name, lineage)?)?;
                }
                Access::of_owner(self, name, lineage)?.newest(&self.keyring).cloned()
            }
            None => self.keyring.find(id)?.ok_or_else(|| self.keyring.lacks(id, preview)),
        }
    }
}

/// Fails if the key of `environment` is that of `others` too.
pub(super) fn check_not_shared(environment: &str, others: &[String]) -> Result<()> {
    if others.is_empty() {
        return Ok(());
    }
    let message = format!("whoever has the key of {environment} also opens {}", list(others));
    Err(Error::new("shared_key", message)
        .with_help(format!("give it its own with `varlace -e {environment} key rotate`")))
}
