//! An environment's keys as its state tells of them: which follows which, and who has the newest.

use std::collections::{BTreeMap, BTreeSet};
use std::fmt;

use super::lines::{Member, Opener, Step, Succession};
use super::{KeyId, KeyIds, is_id};

/// Nothing in it has been verified.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub(crate) struct Lineage {
    /// The keys that follow none.
    pub(super) first: KeyIds,
    pub(super) successions: BTreeSet<Succession>,
    pub(crate) members: BTreeSet<Member>,
    pub(crate) openers: BTreeSet<Opener>,
}

impl Lineage {
    pub(super) fn of_one(id: &str) -> Self {
        Self { first: [id.to_owned()].into(), ..Self::default() }
    }

    /// The lines of `text` that are about keys, whatever is wrong with the rest.
    pub(super) fn skim(text: &str) -> Self {
        let mut lineage = Self::default();
        for line in text.lines() {
            lineage.read(&Vec::from_iter(line.split_whitespace()));
        }
        lineage
    }

    /// Takes in one line, and says whether it is one of its own.
    pub(crate) fn read(&mut self, words: &[&str]) -> bool {
        if let &["key", id] = words
            && is_id(id)
        {
            self.first.insert(id.to_owned());
        } else if let Some(succession) = Succession::parse(words) {
            self.successions.insert(succession);
        } else if let Some(member) = Member::parse(words) {
            self.members.insert(member);
        } else if let Some(opener) = Opener::parse(words) {
            self.openers.insert(opener);
        } else {
            return false;
        }
        true
    }

    /// An environment has no key before its first write.
    pub(crate) fn is_empty(&self) -> bool {
        self.first.is_empty() && self.successions.is_empty()
    }

    /// Whether it is one key and nothing else, which is all that format 1 can say.
    pub(crate) fn is_one_key(&self) -> bool {
        self.first.first().is_some_and(|id| *self == Self::of_one(id))
    }

    pub(super) fn steps(&self) -> impl Iterator<Item = &Step> {
        self.successions.iter().map(|succession| &succession.step)
    }

    pub(crate) fn ids(&self) -> KeyIds {
        let of_steps = self.steps().flat_map(|step| [&step.old, &step.new]);
        self.first.iter().chain(of_steps).cloned().collect()
    }

    /// The keys that none follows. There are several if two branches have each replaced the key.
    pub(crate) fn newest(&self) -> KeyIds {
        &self.ids() - &self.steps().map(|step| step.old.clone()).collect()
    }

    /// The keys that the newest open, themselves included.
    pub(crate) fn held(&self) -> KeyIds {
        self.held_by(self.newest())
    }

    /// Those of them that hold no other.
    pub(super) fn oldest_held(&self) -> KeyIds {
        &self.held()
            - &self.steps().filter(|step| step.holds).map(|step| step.new.clone()).collect()
    }

    pub(super) fn held_by(&self, keys: KeyIds) -> KeyIds {
        reach(keys, self.steps().filter(|step| step.holds).map(|step| (&step.new, &step.old)))
    }

    /// These keys, and all that came before them.
    pub(super) fn up_to(&self, keys: KeyIds) -> KeyIds {
        reach(keys, self.steps().map(|step| (&step.new, &step.old)))
    }

    /// These keys, and all that descend from them by the steps that `counts` picks.
    pub(super) fn onward_from(&self, keys: KeyIds, counts: impl Fn(&Step) -> bool) -> KeyIds {
        reach(keys, self.steps().filter(|step| counts(step)).map(|step| (&step.old, &step.new)))
    }

    /// Adds every line of `other`.
    pub(crate) fn join(&mut self, other: &Self) {
        self.first.extend(other.first.iter().cloned());
        self.successions.extend(other.successions.iter().cloned());
        self.members.extend(other.members.iter().cloned());
        self.openers.extend(other.openers.iter().cloned());
    }
}

fn reach<'a>(start: KeyIds, edges: impl Iterator<Item = (&'a KeyId, &'a KeyId)>) -> KeyIds {
    let mut next: BTreeMap<&KeyId, Vec<&KeyId>> = BTreeMap::new();
    for (from, to) in edges {
        next.entry(from).or_default().push(to);
    }
    let mut waiting = Vec::from_iter(start.iter().cloned());
    let mut reached = start;
    while let Some(id) = waiting.pop() {
        for &to in next.get(&id).into_iter().flatten() {
            if reached.insert(to.clone()) {
                waiting.push(to.clone());
            }
        }
    }
    reached
}

impl fmt::Display for Lineage {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.first.iter().try_for_each(|id| writeln!(f, "key {id}"))?;
        self.successions.iter().try_for_each(|line| writeln!(f, "{line}"))?;
        self.openers.iter().try_for_each(|line| writeln!(f, "{line}"))?;
        self.members.iter().try_for_each(|line| writeln!(f, "{line}"))
    }
}
