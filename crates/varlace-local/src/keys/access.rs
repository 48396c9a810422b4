//! What this machine can do with an environment's keys, and why it cannot do the rest.

use varlace::seal::Key;

use super::{KeyIds, Keyring, Keys, Lineage, list};
use crate::store::state_file;
use crate::{Error, Result};

#[derive(Clone, Debug, Default)]
pub(crate) struct Access {
    pub(super) environment: String,
    /// The state's keys, and any newer ones that the machine remembers.
    pub(super) lineage: Lineage,
    /// Those that are at hand and trusted.
    pub(crate) keys: Keys,
    pub(super) standing: Standing,
    /// Whether its key descends from one in `VARLACE_KEY`.
    pub(super) is_pinned: bool,
}

/// How the newest key of a state stands to what the machine knows.
#[derive(Clone, Debug, Default)]
pub(super) enum Standing {
    #[default]
    Current,
    /// The machine has seen it replaced.
    Behind,
    /// It does not descend from these, which the machine remembers.
    Foreign(KeyIds),
    /// It does not descend from an id in `VARLACE_KEY`.
    Unpinned,
}

impl Access {
    /// That of whoever has just made `key`, the newest of `lineage`.
    pub(super) fn renew(&mut self, environment: &str, lineage: &Lineage, key: &Key) {
        self.keys.insert(key.id().to_owned(), key.clone());
        environment.clone_into(&mut self.environment);
        (self.lineage, self.standing) = (lineage.clone(), Standing::Current);
    }

    /// The one key with which anything may be sealed.
    pub(crate) fn newest(&self, keyring: &Keyring) -> Result<&Key> {
        self.check_trusted()?;
        self.lineage.check_not_forked(&self.environment)?;
        self.check_not_behind()?;
        self.require(&list(&self.lineage.newest()), keyring)
    }

    pub(super) fn require(&self, id: &str, keyring: &Keyring) -> Result<&Key> {
        self.keys.get(id).ok_or_else(|| self.lacks(id, keyring))
    }

    /// Why the key `id` is not at hand. To be had, it takes the newest key that holds it.
    pub(crate) fn lacks(&self, id: &str, keyring: &Keyring) -> Error {
        let holders = self.lineage.onward_from([id.to_owned()].into(), |step| step.holds);
        let newest = &holders & &self.lineage.newest();
        let wanted = newest.first().map_or(id, String::as_str);
        self.check_trusted().err().unwrap_or_else(|| keyring.lacks(wanted, &self.environment))
    }

    pub(crate) fn check_trusted(&self) -> Result<()> {
        let (name, newest) = (&self.environment, list(&self.lineage.newest()));
        let (known, help) = match &self.standing {
            Standing::Current | Standing::Behind => return Ok(()),
            Standing::Foreign(remembered) => (
                format!("{}, the newest that this machine has seen", list(remembered)),
                format!(
                    "if two branches each replaced the key, merge them. Otherwise find who changed {}; \
                     only if a teammate confirms the new id, run `varlace -e {name} key trust ID`",
                    state_file(name)
                ),
            ),
            Standing::Unpinned => (
                format!("one that {} pins", Keyring::VARIABLE),
                format!("find who changed {}, or rolled it back", state_file(name)),
            ),
        };
        let message = format!("{name} has the key {newest}, which does not descend from {known}");
        Err(Error::new("untrusted_key", message).with_help(help))
    }

    pub(super) fn check_not_behind(&self) -> Result<()> {
        let (Standing::Behind, name) = (&self.standing, &self.environment) else { return Ok(()) };
        let newest = list(&self.lineage.newest());
        let message =
            format!("{} has a key that was since replaced with {newest}", state_file(name));
        Err(Error::new("stale_key", message).with_help(format!(
            "merge the branch that has the new key. Only after a rollback, or if that key was \
             discarded, run `varlace -e {name} key rotate`"
        )))
    }
}

impl Lineage {
    pub(crate) fn check_not_forked(&self, name: &str) -> Result<()> {
        let newest = self.newest();
        if newest.len() <= 1 {
            return Ok(());
        }
        let message =
            format!("two branches each replaced the key of {name}, with {}", list(&newest));
        Err(Error::new("forked_key", message)
            .with_help(format!("whoever has both joins them with `varlace -e {name} key rotate`")))
    }
}
