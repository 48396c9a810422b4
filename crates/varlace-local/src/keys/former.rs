//! Who has left, and which keys they still have.

use std::collections::BTreeSet;

use super::lines::Person;
use super::{KeyId, Lineage};
use crate::Project;
use crate::state::State;

impl State {
    /// The former members who can open what was sealed with the key `id`.
    pub(super) fn former_members(&self, project: &Project, id: &str) -> BTreeSet<Person> {
        let mut people = self.lineage.left_with(id);
        for opener in &self.lineage.openers {
            people.extend(self.former_through_opener(project, &opener.key));
        }
        let current = self.current_members();
        people.retain(|person| !current.contains(&person.fingerprint));
        people
    }

    /// Who has left the environment whose key opens `key`, which is a preview's.
    pub(super) fn former_through_opener(&self, project: &Project, key: &KeyId) -> BTreeSet<Person> {
        let mut people = BTreeSet::new();
        for opener in self.lineage.openers.iter().filter(|opener| opener.key == *key) {
            if let Ok(Some((_, owner))) = project.owner(opener.under()) {
                people.extend(owner.left_with(opener.under()));
            }
        }
        people
    }
}

impl Lineage {
    /// Who was left behind with the key `id` or a later one. A key that it does not know is older than all.
    fn left_with(&self, id: &str) -> BTreeSet<Person> {
        let ids = self.ids();
        let later =
            if ids.contains(id) { self.onward_from([id.to_owned()].into(), |_| true) } else { ids };
        let steps = self.steps().filter(|step| later.contains(&step.old));
        steps.flat_map(|step| step.without.iter().cloned()).collect()
    }
}
