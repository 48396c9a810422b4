//! A plan agrees with releasing everything in the plain model, before and after.

use std::collections::{BTreeMap, BTreeSet};

use varlace::{Change, Kind, ServiceAction};

use crate::history::for_each_step;
use crate::model::{Piece, World};

pub(crate) fn bytes(world: &World, service: &str) -> Option<BTreeMap<String, String>> {
    let (variables, _) = world.release(service).ok()?;
    Some(variables.into_iter().map(|(key, value, _)| (key, value)).collect())
}

/// The name that `service` had before `changes`.
fn former<'a>(changes: &'a [Change], service: &'a str) -> &'a str {
    let mut name = service;
    for change in changes.iter().rev() {
        match change {
            Change::RenameService { service, to } if to == name => name = service,
            Change::RemoveService { service } | Change::RenameService { service, .. }
                if service == name =>
            {
                break;
            }
            _ => {}
        }
    }
    name
}

/// The services that `service` references, directly or not.
fn reach(world: &World, service: &str) -> BTreeSet<String> {
    let (mut reached, mut stack) = (BTreeSet::new(), vec![service.to_owned()]);
    while let Some(service) = stack.pop() {
        for key in world.keys(&service) {
            for piece in world.get(&service, &service, &key).unwrap().pieces.unwrap_or_default() {
                let Piece::Reference { service: named, .. } = &piece else { continue };
                for target in
                    named.iter().chain(piece.arguments().into_iter().map(|(name, _)| name))
                {
                    if reached.insert(target.clone()) {
                        stack.push(target.clone());
                    }
                }
            }
        }
    }
    reached
}

/// The wave of each of `redeploy`: one past the last of those that it reaches and that don't reach it.
fn waves(world: &World, redeploy: &BTreeSet<&str>) -> Vec<Vec<String>> {
    let reaches: BTreeMap<&str, _> =
        redeploy.iter().map(|&name| (name, reach(world, name))).collect();
    let waits = |a: &str, b: &str| reaches[a].contains(b) && !reaches[b].contains(a);
    let (mut left, mut waves) = (redeploy.clone(), Vec::new());
    while !left.is_empty() {
        let ready = left.iter().filter(|a| !left.iter().any(|b| waits(a, b)));
        let wave: Vec<String> = ready.map(|&name| name.to_owned()).collect();
        left.retain(|name| !wave.iter().any(|done| done == name));
        waves.push(wave);
    }
    waves
}

#[test]
fn redeploy_is_exactly_who_changed_in_order() {
    let tally = for_each_step(|step, tally| {
        let Ok(plan) = step.outcome else { return };
        let (before, after) = (step.world(step.before), step.world(plan.environment()));
        let listed: BTreeSet<&str> = plan.redeploy().iter().flatten().map(String::as_str).collect();
        assert!(listed.iter().all(|name| after.services.contains_key(*name)));
        assert_eq!(plan.redeploy(), waves(&after, &listed));
        tally.count_if("two waves", plan.redeploy().len() > 1);

        for (name, service) in plan.environment().services() {
            // One may take the name that a rename has freed.
            let is_added = plan.delta().edits().added.contains_key(name);
            let is_new = is_added
                || !before.services.contains_key(name)
                || former(step.changes, name) != name;
            let is_listed = listed.contains(name);
            match (bytes(&before, name), bytes(&after, name)) {
                _ if service.kind == Kind::Group => assert!(!is_listed, "{name}"),
                _ if is_new => assert!(is_listed, "{name}"),
                (Some(old), Some(new)) => {
                    let keys = old.keys().chain(new.keys());
                    let changed: BTreeSet<&String> =
                        keys.filter(|key| old.get(*key) != new.get(*key)).collect();
                    let told =
                        plan.effects().get(name).into_iter().flatten().map(|effect| &effect.key);
                    assert_eq!(told.collect::<BTreeSet<_>>(), changed, "{name}");
                    assert_eq!(is_listed, old != new, "{name}");
                    tally.count(if is_listed { "changed" } else { "unchanged" });
                }
                (None, Some(_)) => {
                    assert!(is_listed, "{name}");
                    tally.count("mended");
                }
                (_, None) => {}
            }
        }
    });
    tally.assert_floors(&[
        ("changed", 600),
        ("unchanged", 1_500),
        ("mended", 10),
        ("two waves", 100),
    ]);
}

#[test]
fn blocked_is_who_the_changes_leave_without_a_release() {
    let tally = for_each_step(|step, tally| {
        let Ok(plan) = step.outcome else { return };
        let (before, after) = (step.world(step.before), step.world(plan.environment()));
        for (name, service) in plan.environment().services() {
            let is_listed = plan.blocked().iter().any(|blocked| blocked == name);
            let former = former(step.changes, name);
            let did_release =
                before.services.contains_key(former) && before.release(former).is_ok();
            if service.kind == Kind::Group || after.release(name).is_ok() {
                assert!(!is_listed, "{name}");
            } else if did_release || plan.effects().contains_key(name) {
                assert!(is_listed, "{name}");
                tally.count(if did_release { "newly" } else { "still" });
            }
        }
    });
    tally.assert_floors(&[("newly", 50), ("still", 100)]);
}

#[test]
fn a_host_that_follows_the_plans_services_has_the_new_ones() {
    let tally = for_each_step(|step, tally| {
        let Ok(plan) = step.outcome else { return };
        let old: BTreeMap<&str, _> =
            step.before.services().map(|(name, service)| (name, &service.settings)).collect();
        let mut running = old.clone();
        for service in plan.services() {
            let name = service.from.as_ref().or(service.service.as_ref());
            if matches!(service.action, ServiceAction::Removed | ServiceAction::Renamed) {
                running.remove(name.unwrap().as_str()).unwrap();
            }
        }
        for service in plan.services() {
            let Some(name) = service.service.as_deref() else { continue };
            let new = || &plan.environment().service(name).unwrap().settings;
            match service.action {
                ServiceAction::Renamed => {
                    assert!(running.insert(name, old[service.from.as_deref().unwrap()]).is_none())
                }
                ServiceAction::Added => assert!(running.insert(name, new()).is_none()),
                ServiceAction::Updated => assert_ne!(running.insert(name, new()).unwrap(), new()),
                _ => {}
            }
            tally.count(format!("{:?}", service.action));
        }
        assert!(
            running
                .into_iter()
                .eq(plan.environment().services().map(|(name, service)| (name, &service.settings)))
        );
    });
    tally.assert_floors(&[("Added", 50), ("Removed", 40), ("Renamed", 40), ("Updated", 30)]);
}
