//! Which variables a set of edits can reach.

use std::collections::{BTreeMap, BTreeSet};

use itertools::{EitherOrBoth, Itertools};
use varlace_model::Redeclared;
use varlace_resolve::{Source, Value};

use crate::index::{Index, Named, Readers};
use crate::scope::Scope;
use crate::{Edits, Environment, Variable};

pub(crate) struct Impact<'a> {
    /// By service, the keys of either state that may resolve differently. A new service may have none.
    pub(crate) affected: BTreeMap<&'a str, BTreeSet<&'a str>>,
    /// The variables that reference something which is gone.
    pub(crate) dangling: BTreeSet<Named<'a>>,
}

impl<'a> Impact<'a> {
    /// `index` is that of `after`.
    pub(crate) fn of(
        before: Scope<'a>,
        after: Scope<'a>,
        index: &'a Index,
        edits: &'a Edits,
    ) -> Self {
        let mut readers = Readers::new(after.environment, index);
        let mut impact = Self { affected: BTreeMap::new(), dangling: BTreeSet::new() };
        let mut services = edits.services();
        if edits.heading.is_some() {
            services.extend(after.services());
        }
        let arrived: BTreeSet<&str> =
            edits.added.keys().chain(edits.renamed.values()).map(String::as_str).collect();

        let mut changed: Vec<Named<'a>> = Vec::new();
        let mut gone: Vec<Named<'a>> = Vec::new();
        for address in edits.addresses().filter(|address| address.service.is_none()) {
            let list =
                if after.environment.stored(address).is_some() { &mut changed } else { &mut gone };
            // Those among `services` are compared whole, below.
            let heirs =
                after.environment.heirs(&address.key).filter(|heir| !services.contains(heir));
            list.extend(heirs.map(|heir| (heir, address.key.as_str())));
        }
        for &name in &services {
            if after.environment.service(name).is_none() {
                impact.dangling.extend(readers.of_service(name));
                continue;
            }
            let is_new = arrived.contains(name);
            for pair in values(before, name)
                .into_iter()
                .merge_join_by(values(after, name), |old, new| old.0.cmp(new.0))
            {
                match pair {
                    EitherOrBoth::Both((_, old), (_, new)) if old == new && !is_new => {}
                    EitherOrBoth::Both(_, (key, _)) | EitherOrBoth::Right((key, _)) => {
                        changed.push((name, key))
                    }
                    EitherOrBoth::Left((key, _)) => gone.push((name, key)),
                }
            }
        }
        changed.extend(with_same_text(before.environment, after.environment, edits));
        for &variable in &gone {
            impact.dangling.extend(readers.of_variable(variable));
        }
        for name in arrived {
            impact.affected.entry(name).or_default();
            changed.extend(readers.of_service(name));
        }
        changed.extend(gone);
        changed.extend(&impact.dangling);
        impact.spread(changed, &mut readers);
        impact
    }

    /// Adds these variables, and every one that reaches them.
    fn spread(&mut self, mut variables: Vec<Named<'a>>, readers: &mut Readers<'a>) {
        while let Some((service, key)) = variables.pop() {
            if self.affected.entry(service).or_default().insert(key) {
                variables.extend(readers.of_variable((service, key)));
            }
        }
    }
}

/// The variables that may now come to something else, though their text is the same.
fn with_same_text<'a>(
    before: &'a Environment,
    after: &'a Environment,
    edits: &'a Edits,
) -> Vec<Named<'a>> {
    let mut places = Vec::new();
    for Redeclared { service, key, .. } in edits.redeclared(before) {
        places.push((service, key));
    }
    let has_salts = |variable: &Variable| {
        variable.outline().is_some_and(|stored| stored.salts().next().is_some())
    };
    let put = edits.put.iter().filter(|put| has_salts(&put.variable)).map(|put| &put.address);
    let deleted =
        edits.deleted.iter().filter(|address| before.stored(address).is_some_and(has_salts));
    places.extend(put.chain(deleted).map(|address| (address.service(), address.key.as_str())));

    let mut variables = Vec::new();
    for (service, key) in places {
        match service {
            Some(service) => variables.push((service, key)),
            None => {
                let apps = after.services().filter(|(_, app)| app.inherits());
                variables.extend(apps.map(|(name, _)| (name, key)));
            }
        }
    }
    variables
}

/// What a service sees, unresolved. One that is not there sees nothing.
fn values<'a>(scope: Scope<'a>, service: &'a str) -> Vec<(&'a str, Value<'a>)> {
    let mut values = Vec::new();
    let _ = scope.rehearsing(service).variables(service, |key, value| values.push((key, value)));
    values
}
