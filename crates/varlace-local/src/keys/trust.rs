//! Which of a state's keys this machine may use. Anyone can wrap a key of their own for a member, so a key
//! counts only if it descends from the one that is remembered, and from one that is pinned.

use std::collections::BTreeMap;

use varlace::seal::Key;

use super::access::{Access, Standing};
use super::lines::Succession;
use super::memory::Memory;
use super::{KeyIds, Keyring, Keys, Lineage};
use crate::store::state_file;
use crate::{Error, Project, Result};

type FindKey<'a> = &'a dyn Fn(&str) -> Result<Option<Key>>;

/// The keys of a lineage that can be had, trusted or not. Each step from or to one of them is verified.
struct Found {
    keys: Keys,
    by_hand: KeyIds,
    /// The keys of a preview that a trusted key has opened.
    opened: KeyIds,
}

impl Access {
    /// What this machine makes of `file`, the keys of a state.
    pub(crate) fn of(project: &Project, environment: &str, file: &Lineage) -> Result<Self> {
        Self::with(project, environment, file, &|id| project.any_key(id))
    }

    /// The same, for an environment whose key opens a preview. No other key opens it in turn, so no search loops.
    pub(super) fn of_owner(project: &Project, environment: &str, file: &Lineage) -> Result<Self> {
        Self::with(project, environment, file, &|_| Ok(None))
    }

    fn with(
        project: &Project,
        environment: &str,
        file: &Lineage,
        find_opener: FindKey<'_>,
    ) -> Result<Self> {
        let remembered = Memory::of(project, environment).recall(file)?;
        let is_behind = file.newest().is_subset(&remembered.ids())
            && !remembered.newest().is_subset(&file.ids());
        let mut lineage = file.clone();
        if is_behind {
            lineage.join(&remembered);
        }
        let found = Found::of(&project.keyring, environment, &lineage, find_opener)?;

        let given = &project.keyring.given;
        let mut pins = &file.ids() & &KeyIds::from_iter(given.pins());
        let has_pins = !given.pins().is_empty();
        if has_pins {
            pins.extend(found.opened.iter().cloned());
        }
        let is_pinned = pins.iter().any(|pin| found.descends(file, pin));
        // Beside another branch's key, the remembered one need not be at hand.
        let is_followed = |id: &String| file.newest().contains(id) || found.descends(file, id);
        let standing = if !is_pinned && !given.ids.is_empty() {
            Standing::Unpinned
        } else if is_behind {
            Standing::Behind
        } else if remembered.newest().iter().all(is_followed) {
            Standing::Current
        } else {
            Standing::Foreign(remembered.newest())
        };

        let usable = match standing {
            Standing::Unpinned => KeyIds::new(),
            Standing::Current | Standing::Behind if is_pinned || !has_pins => {
                let newest = &file.newest() | &lineage.newest();
                let related =
                    found.related(&lineage, newest, [remembered.ids(), file.held_by(pins)]);
                lineage.held_by(&related | &found.by_hand)
            }
            // What the user was given by hand still opens its own lines, as on an old branch.
            _ => file.held_by(&found.by_hand & &file.ids()),
        };
        let mut keys = found.keys;
        keys.retain(|id, _| usable.contains(id));
        Ok(Self { environment: environment.to_owned(), lineage, keys, standing, is_pinned })
    }
}

impl Found {
    fn of(
        keyring: &Keyring,
        environment: &str,
        lineage: &Lineage,
        find_opener: FindKey<'_>,
    ) -> Result<Self> {
        let mut keys = Keys::new();
        for id in lineage.ids() {
            keys.extend(keyring.find(&id)?.map(|key| (id, key)));
        }
        let (by_hand, mut opened) = (keys.keys().cloned().collect(), KeyIds::new());
        for opener in &lineage.openers {
            let under = find_opener(opener.under())?;
            if let Some(key) = under.and_then(|under| opener.open(environment, &under)) {
                keys.insert(opener.key.clone(), key);
                opened.insert(opener.key.clone());
            }
        }
        add_wrapped(&mut keys, keyring, lineage)?;
        add_held(&mut keys, environment, lineage)?;
        Ok(Self { keys, by_hand, opened })
    }

    /// Those of `keys` that are found, and descend from a key of each set of `anchors` that has any.
    fn related(&self, lineage: &Lineage, mut keys: KeyIds, anchors: [KeyIds; 2]) -> KeyIds {
        keys.retain(|id| self.keys.contains_key(id));
        for anchors in anchors.into_iter().filter(|anchors| !anchors.is_empty()) {
            keys = &keys & &self.descendants(lineage, anchors);
        }
        keys
    }

    fn descendants(&self, lineage: &Lineage, mut keys: KeyIds) -> KeyIds {
        keys.retain(|id| self.keys.contains_key(id));
        lineage.onward_from(keys, |step| self.keys.contains_key(&step.new))
    }

    /// Whether a newest key descends from `id`. With none of those at hand, the file's word costs nothing.
    fn descends(&self, lineage: &Lineage, id: &str) -> bool {
        let newest = lineage.newest();
        if newest.iter().all(|id| !self.keys.contains_key(id)) {
            return lineage.ids().contains(id);
        }
        !self.descendants(lineage, [id.to_owned()].into()).is_disjoint(&newest)
    }
}

/// Adds the keys that are wrapped for the user.
fn add_wrapped(keys: &mut Keys, keyring: &Keyring, lineage: &Lineage) -> Result<()> {
    if lineage.members.iter().all(|member| keys.contains_key(&member.key)) {
        return Ok(());
    }
    for identity in keyring.identities()? {
        let public_key = identity.public_key().to_string();
        for member in lineage.members.iter().filter(|member| member.public_key == public_key) {
            let key = identity.open(&member.wrapped).filter(|key| key.id() == member.key);
            keys.extend(key.map(|key| (member.key.clone(), key)));
        }
    }
    Ok(())
}

/// Adds the older keys that these hold, and verifies each step that has one of them at either end.
fn add_held(keys: &mut Keys, environment: &str, lineage: &Lineage) -> Result<()> {
    let mut by_new: BTreeMap<&str, Vec<&Succession>> = BTreeMap::new();
    for succession in &lineage.successions {
        by_new.entry(&succession.step.new).or_default().push(succession);
    }
    let mut waiting = Vec::from_iter(keys.values().cloned());
    while let Some(new) = waiting.pop() {
        for succession in by_new.remove(new.id()).unwrap_or_default() {
            let old = succession.open(&new).ok_or_else(|| altered(environment, new.id()))?;
            keys.extend(old.clone().map(|old| (old.id().to_owned(), old)));
            waiting.extend(old);
        }
    }
    for succession in &lineage.successions {
        if keys.get(&succession.step.old).is_some_and(|old| !succession.is_vouched_by(old)) {
            return Err(altered(environment, &succession.step.new));
        }
    }
    Ok(())
}

fn altered(environment: &str, id: &str) -> Error {
    let file = state_file(environment);
    let message =
        format!("{file}: the line of the key {id} was altered, or was not made by a holder");
    Error::new("altered_key", message).with_help("find who changed it, and restore it from git")
}
