//! Which variables a change can reach.

use std::collections::BTreeSet;

use itertools::{EitherOrBoth, Itertools};
use varlace_resolve::Source;

use crate::references::{Keys, Named};
use crate::referrers::Referrers;
use crate::scope::Scope;

/// What differs between two states of an environment.
pub(crate) struct Impact<'a> {
    /// The variables, of either state, that may resolve differently.
    pub(crate) affected: Keys<'a>,
    /// The variables that reference something which is gone.
    pub(crate) dangling: BTreeSet<Named<'a>>,
}

impl<'a> Impact<'a> {
    /// `referrers` are those of `after`.
    pub(crate) fn between(before: Scope<'a>, after: Scope<'a>, referrers: &Referrers<'a>) -> Self {
        let (old, new) = (before.environment, after.environment);
        let mut names: BTreeSet<&str> = old.touched(new).collect();
        if (&old.project, &old.name, &old.host) != (&new.project, &new.name, &new.host) {
            names.extend(after.services());
        }
        let (mut seeds, mut dangling, mut added) = (Vec::new(), BTreeSet::new(), Vec::new());
        for key in old.shared.keys().merge(new.shared.keys()).dedup() {
            if old.shared.get(key) != new.shared.get(key) {
                // Those among `names` are compared whole, below.
                for heir in new.heirs(key).filter(|heir| !names.contains(heir)) {
                    seeds.push((heir, key.as_str()));
                    if !new.shared.contains_key(key) {
                        dangling.extend(referrers.of_variable((heir, key)));
                    }
                }
            }
        }
        for name in names {
            if new.service(name).is_none() {
                dangling.extend(referrers.of_service(name));
                continue;
            }
            if old.service(name).is_none() {
                added.push(name);
                seeds.extend(referrers.of_service(name));
            }
            let [old, new] = [before, after].map(|scope| {
                let mut variables = Vec::new();
                // A service that one side lacks has none there.
                let _ = scope
                    .rehearsing(name)
                    .variables(name, |key, value| variables.push((key, value)));
                variables
            });
            for pair in old.into_iter().merge_join_by(new, |a, b| a.0.cmp(b.0)) {
                match pair {
                    EitherOrBoth::Both(a, b) if a.1 == b.1 => {}
                    EitherOrBoth::Both(_, (key, _)) | EitherOrBoth::Right((key, _)) => {
                        seeds.push((name, key))
                    }
                    EitherOrBoth::Left((key, _)) => {
                        seeds.push((name, key));
                        dangling.extend(referrers.of_variable((name, key)));
                    }
                }
            }
        }
        seeds.extend(&dangling);
        let mut affected = referrers.closure(seeds);
        for name in added {
            affected.entry(name).or_default();
        }
        Self { affected, dangling }
    }
}
