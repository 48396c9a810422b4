use std::collections::{BTreeMap, BTreeSet};

use itertools::Itertools;
use serde::Serialize;
use varlace_ast::{ErrorKind, Name};
use varlace_resolve::{Resolver, Source};

use super::Action;
use crate::Kind;
use crate::apply::Renames;
use crate::references::{Keys, Named, references, target};
use crate::scope::Scope;

/// One key whose resolved value a change set alters, for one service.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[non_exhaustive]
pub struct Effect {
    /// What happens to it.
    pub action: Action,
    /// The key.
    pub key: String,
    /// The variables that it references and whose values change. None if the change is its own.
    pub through: Vec<Name>,
}

#[derive(PartialEq)]
enum Outcome<'a> {
    Absent,
    Fails,
    Value(&'a str),
}

fn outcome<'a, 'r>(
    resolver: &'r mut Resolver<'a, Scope<'a>>,
    (service, key): Named<'a>,
) -> Outcome<'r> {
    match resolver.variable(service, key) {
        Ok(value) => Outcome::Value(value.expose()),
        Err(error)
            if matches!(
                error.kind(),
                ErrorKind::UnknownKey { .. } | ErrorKind::UnknownService { .. }
            ) =>
        {
            Outcome::Absent
        }
        Err(_) => Outcome::Fails,
    }
}

/// The services to redeploy, each with its effects. Only the `affected` variables are resolved.
pub(super) fn of<'a>(
    before: Scope<'a>,
    after: Scope<'a>,
    affected: &Keys<'a>,
    renames: &'a Renames,
) -> BTreeMap<String, Vec<Effect>> {
    let mut all = BTreeMap::new();
    for (&name, keys) in affected {
        if after.environment.service(name).is_none_or(|service| service.kind == Kind::Group) {
            continue;
        }
        let former = renames.former_service(name);
        let (mut old, mut new) =
            (before.rehearsing(former).resolver(), after.rehearsing(name).resolver());
        let mut effects = Vec::new();
        let former_keys = if former == name { None } else { before.keys(former) };
        for key in keys.iter().copied().merge(former_keys.unwrap_or_default()).dedup() {
            let action = match (outcome(&mut old, (former, key)), outcome(&mut new, (name, key))) {
                // A key that is only declared gives the service nothing new to run with.
                (Outcome::Absent, Outcome::Fails) => continue,
                (was, is) if was == is => continue,
                (was, is) => Action::between(was != Outcome::Absent, is != Outcome::Absent),
            };
            let stored =
                after.environment.variable(name, key).and_then(|(_, variable)| variable.value());
            let referenced =
                references(&after.dialect.syntax, stored.map_or("", |stored| stored.text()));
            let targets: BTreeSet<Named<'a>> =
                referenced.map(|(_, reference)| target(reference, name)).collect();
            let through = targets
                .into_iter()
                .filter(|&target| {
                    outcome(&mut old, renames.former(target)) != outcome(&mut new, target)
                })
                .map(|(service, key)| Name::new(service, key));
            effects.push(Effect { action, key: key.to_owned(), through: through.collect() });
        }
        if !effects.is_empty() || before.environment.service(name).is_none() || former != name {
            all.insert(name.to_owned(), effects);
        }
    }
    all
}
