//! Undoing deltas leads back exactly, and the plan of that way is right.

use std::collections::{BTreeMap, BTreeSet};

use varlace::{Delta, Environment, Kind, Mark, Options};

use crate::history::{Dice, for_each_step};
use crate::plans::bytes;

/// A state of a history, with the delta that leads back to it from the next.
struct Past {
    environment: Environment,
    undo: Delta,
    /// The services that are still there, from their present name to the one that they had.
    names: BTreeMap<String, String>,
    /// The same for the names that a removal has freed. The next service of that name takes it up.
    freed: BTreeMap<String, Option<String>>,
}

#[test]
fn a_rollback_renames_what_was_renamed_and_redeploys_who_differs() {
    let mut pasts: Vec<Past> = Vec::new();
    let mut newest = Environment::default();
    let tally = for_each_step(|step, tally| {
        let Ok(plan) = step.outcome else { return };
        if *step.before != newest {
            pasts.clear();
        }
        newest = plan.environment().clone();
        let names = step.before.services().map(|(name, _)| (name.into(), name.into())).collect();
        pasts.push(Past {
            environment: step.before.clone(),
            undo: plan.undo(),
            names,
            freed: BTreeMap::new(),
        });
        let edits = plan.delta().edits().clone();
        for past in &mut pasts {
            past.freed
                .extend(edits.removed.iter().map(|name| (name.clone(), past.names.remove(name))));
            let renamed = |name: &String| edits.renamed.get(name).unwrap_or(name).clone();
            past.names = past.names.iter().map(|(now, old)| (renamed(now), old.clone())).collect();
            for name in edits.added.keys() {
                past.names.extend(past.freed.remove(name).flatten().map(|old| (name.clone(), old)));
            }
        }

        let undone = &pasts[Dice::new(step.seed).below(pasts.len())..];
        let mut way_back = plan.snapshot().rollback();
        for past in undone.iter().rev() {
            way_back.undo(&past.undo).unwrap();
            assert_eq!(way_back.environment(), &past.environment);
        }
        let Ok(rollback) = way_back.plan(Options::default()) else {
            return tally.count("refused");
        };
        let Past { environment, names, .. } = &undone[0];
        let target = &mut environment.clone();
        for (address, old) in environment.all_stored() {
            if !old.is_marked() && rollback.environment().stored(&address).unwrap().is_marked() {
                target.put(&address, old.clone().with_mark(Mark::Given));
            }
        }
        let rebuilt = step.engine.snapshot(target.clone());
        assert_eq!(rollback.snapshot(), &rebuilt);
        assert_eq!(plan.snapshot().advance(&rollback.delta()).unwrap(), rebuilt);
        assert_eq!(rollback.undo().apply_to(target).unwrap(), newest);

        let mut renamed = names.clone();
        renamed.retain(|now, old| now != old);
        assert_eq!(rollback.delta().edits().renamed, renamed);
        tally.count_if("renamed back", !renamed.is_empty());

        let (now, then) = (step.world(&newest), step.world(target));
        let listed: BTreeSet<&String> = rollback.redeploy().iter().flatten().collect();
        for (name, service) in target.services().filter(|(_, service)| service.kind != Kind::Group)
        {
            let is_listed = listed.contains(&name.to_owned());
            let stays = names.get(name).is_some_and(|old| old == name);
            match (stays.then(|| bytes(&now, name)).flatten(), bytes(&then, name)) {
                (Some(present), Some(old))
                    if newest.service(name).unwrap().kind == service.kind =>
                {
                    assert_eq!(is_listed, present != old, "{name}");
                    tally.count(if is_listed { "changed" } else { "unchanged" });
                }
                _ => assert!(is_listed || !renamed.values().any(|old| old == name), "{name}"),
            }
        }
    });
    tally.assert_floors(&[("renamed back", 100), ("changed", 500), ("unchanged", 300)]);
}
