//! What the config cannot hold: an environment's draws, and the values given with `set`.

mod format;

use std::collections::{BTreeMap, BTreeSet};

use varlace::seal::{Key, Sealed};
use varlace::{Address, Draw, Variable};

use crate::store::state_file;
use crate::{Diagnostic, Error, Keyring, Location, Result};

/// What one entry of the state is for.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Slot {
    pub(crate) address: Address,
    /// Which draw of the config's value it is, unless it is the value of a `set`.
    pub(crate) draw: Option<Draw>,
}

impl Slot {
    pub(crate) fn set(address: Address) -> Self {
        Self { address, draw: None }
    }

    pub(crate) fn draw(address: Address, draw: Draw) -> Self {
        Self { address, draw: Some(draw) }
    }
}

#[derive(Clone, Debug)]
pub(crate) enum Entry {
    /// Its key is not at hand.
    Locked(Sealed),
    Open(Sealed, Variable),
    /// Not sealed yet.
    New(Variable),
}

impl Entry {
    pub(crate) fn value(&self) -> Option<&Variable> {
        match self {
            Self::Locked(_) => None,
            Self::Open(_, value) | Self::New(value) => Some(value),
        }
    }

    /// Its text, if it is open and has one.
    pub(crate) fn text(&self) -> Option<&str> {
        Some(self.value()?.value()?.text())
    }

    /// Whether it only says that a value is required, as `apply --from` does of a secret that it leaves out.
    pub(crate) fn is_placeholder(&self) -> bool {
        self.value().is_some_and(Variable::is_required)
    }
}

#[derive(Clone, Debug)]
pub(crate) struct State {
    pub(crate) environment: String,
    /// The key that new entries are sealed with. There is none before the first write.
    pub(crate) key_id: Option<String>,
    pub(crate) entries: BTreeMap<Slot, Entry>,
    /// Where its file had each entry when it was read.
    pub(crate) lines: BTreeMap<Slot, Location>,
}

impl State {
    pub(crate) fn empty(environment: &str) -> Self {
        Self {
            environment: environment.to_owned(),
            key_id: None,
            entries: BTreeMap::new(),
            lines: BTreeMap::new(),
        }
    }

    /// The ids of the keys that it uses, the one for new entries first.
    pub(crate) fn key_ids(&self) -> Vec<&str> {
        let sealed = self.entries.values().filter_map(|entry| match entry {
            Entry::Locked(sealed) | Entry::Open(sealed, _) => Some(sealed.key_id()),
            Entry::New(_) => None,
        });
        let others: BTreeSet<&str> =
            sealed.filter(|&id| Some(id) != self.key_id.as_deref()).collect();
        self.key_id.as_deref().into_iter().chain(others).collect()
    }

    /// Opens every entry whose key is at hand.
    pub(crate) fn open(mut self, keyring: &Keyring) -> Result<Self> {
        let keys: Vec<Key> = self
            .key_ids()
            .into_iter()
            .filter_map(|id| keyring.find(id).transpose())
            .collect::<Result<_>>()?;
        let mut errors = Vec::new();
        for (slot, entry) in &mut self.entries {
            let Entry::Locked(sealed) = entry else { continue };
            if keys.iter().any(|key| key.id() == sealed.key_id()) {
                match sealed.open(&keys, &[&self.environment, &slot.label()]) {
                    Ok(value) => *entry = Entry::Open(sealed.clone(), value),
                    Err(_) => errors.push(altered(&self.environment, slot)),
                }
            }
        }
        Error::if_any(errors).map(|()| self)
    }

    /// Fails unless every key that it uses is at hand.
    pub(crate) fn keys(&self, keyring: &Keyring) -> Result<Vec<Key>> {
        self.key_ids().into_iter().map(|id| keyring.require(id, &self.environment)).collect()
    }

    /// Stores a value. An entry that has it already keeps its bytes.
    pub(crate) fn put(&mut self, slot: Slot, value: Variable) {
        if self.entries.get(&slot).and_then(Entry::value) != Some(&value) {
            self.entries.insert(slot, Entry::New(value));
        }
    }

    /// Has each open entry sealed anew when it is next written.
    pub(crate) fn unseal(&mut self) {
        for entry in self.entries.values_mut() {
            if let Some(value) = entry.value() {
                *entry = Entry::New(value.clone());
            }
        }
    }

    /// The draws of one variable, whether the config uses them or not.
    pub(crate) fn draws_of(&self, address: &Address) -> impl Iterator<Item = (&Slot, &Entry)> {
        let from_here = self.entries.range(Slot::set(address.clone())..);
        let own = from_here.take_while(move |(slot, _)| slot.address == *address);
        own.filter(|(slot, _)| slot.draw.is_some())
    }

    /// The variables that were given with `set`.
    pub(crate) fn set_values(&self) -> impl Iterator<Item = (&Address, &Entry)> {
        self.entries
            .iter()
            .filter(|(slot, _)| slot.draw.is_none())
            .map(|(slot, entry)| (&slot.address, entry))
    }
}

fn altered(environment: &str, slot: &Slot) -> Diagnostic {
    let message = format!(
        "{}: the entry of {} was altered, or moved here from another variable or environment",
        state_file(environment),
        slot.address
    );
    Diagnostic::new("altered_entry", message).with_help(
        "restore it from git; `varlace rename` and `varlace env rename` are the ways to move one",
    )
}
