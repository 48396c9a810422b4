//! Which stored values name what, so that many renames need one pass over the environment.

use std::collections::{BTreeSet, HashMap};

use varlace_grammar::Syntax;

use super::addresses::addressee;
use crate::environment::Owner;
use crate::references::references;
use crate::{Environment, Variable};

/// Where a variable is stored.
pub(super) type Slot = (Owner, String);

/// By service and key. A shared value's `${{ KEY }}` has no service, and a host name has no key.
/// A slot may since have changed or gone, so read it before trusting it.
#[derive(Default)]
pub(super) struct Mentions(HashMap<Option<String>, HashMap<String, Vec<Slot>>>);

impl Mentions {
    pub(super) fn of(syntax: &Syntax, environment: &Environment) -> Self {
        let mut mentions = Self::default();
        for (owner, variables) in environment.maps() {
            variables
                .iter()
                .for_each(|(key, variable)| mentions.add(syntax, &owner, key, variable));
        }
        mentions
    }

    pub(super) fn add(&mut self, syntax: &Syntax, owner: &Owner, key: &str, variable: &Variable) {
        // A file's values are never rewritten.
        let (Some(stored), Owner::Shared | Owner::Service(_)) = (variable.value(), owner) else {
            return;
        };
        let targets = references(syntax, stored.text()).map(|(_, it)| {
            (it.service.map(|service| service.text).or(owner.service()), it.key.text)
        });
        let hosts = stored.produced().filter_map(addressee).map(|service| (Some(service), ""));
        for (service, target) in targets.chain(hosts).collect::<BTreeSet<_>>() {
            let keys = self.0.entry(service.map(str::to_owned)).or_default();
            keys.entry(target.to_owned()).or_default().push((owner.clone(), key.to_owned()));
        }
    }

    /// Takes out the slots that name a service. Putting them again adds them anew.
    pub(super) fn take_service(&mut self, service: &str) -> BTreeSet<Slot> {
        self.0
            .remove(&Some(service.to_owned()))
            .into_iter()
            .flat_map(HashMap::into_values)
            .flatten()
            .collect()
    }

    /// Takes out the slots that name a variable.
    pub(super) fn take_variable(&mut self, service: Option<&str>, key: &str) -> Vec<Slot> {
        self.0
            .get_mut(&service.map(str::to_owned))
            .and_then(|keys| keys.remove(key))
            .unwrap_or_default()
    }
}
