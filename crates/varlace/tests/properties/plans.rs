//! A plan agrees with releasing everything before and after.

use std::collections::{BTreeMap, BTreeSet};

use proptest::prelude::*;
use varlace::{Change, Engine, Environment, Kind};

use crate::generate::{dialect, history, start};
use crate::{config, engine};

fn bytes(
    engine: &Engine,
    environment: &Environment,
    service: &str,
) -> Option<BTreeMap<String, String>> {
    let release = engine.resolve_at(environment, service, "c0ffee").ok()?;
    Some(release.iter().map(|(key, value)| (key.into(), value.expose().into())).collect())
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

/// The wave of each of `redeploy`: one past the last of those that it reaches and that don't reach it.
fn waves(
    engine: &Engine,
    environment: &Environment,
    redeploy: &BTreeSet<&str>,
) -> Vec<Vec<String>> {
    let mut reaches: BTreeSet<(String, String)> =
        engine.graph(environment).edges.into_iter().map(|it| (it.from, it.to)).collect();
    for (via, _) in environment.services() {
        let (into, out): (Vec<_>, Vec<_>) = (
            reaches.iter().filter(|it| it.1 == via).collect(),
            reaches.iter().filter(|it| it.0 == via).collect(),
        );
        let joined: Vec<_> =
            into.iter().flat_map(|a| out.iter().map(|b| (a.0.clone(), b.1.clone()))).collect();
        reaches.extend(joined);
    }
    let waits = |a: &str, b: &str| {
        reaches.contains(&(a.into(), b.into())) && !reaches.contains(&(b.into(), a.into()))
    };
    let (mut left, mut waves) = (redeploy.clone(), Vec::new());
    while !left.is_empty() {
        let wave: Vec<String> = left
            .iter()
            .filter(|a| !left.iter().any(|b| waits(a, b)))
            .map(|it| it.to_string())
            .collect();
        left.retain(|name| !wave.iter().any(|done| done == name));
        waves.push(wave);
    }
    waves
}

proptest! {
    #![proptest_config(config())]

    #[test]
    fn redeploy_is_exactly_who_changed_in_order(dialect in dialect(), history in history()) {
        let (engine, mut before) = (engine(dialect), start());
        for changes in history {
            let Ok(plan) = engine.apply(&before, changes.clone()) else { continue };
            let after = plan.environment();
            let listed: BTreeSet<&str> = plan.redeploy().iter().flatten().map(String::as_str).collect();
            prop_assert!(listed.iter().all(|name| after.service(name).is_some()));
            prop_assert_eq!(plan.redeploy(), waves(&engine, after, &listed));

            for (name, service) in after.services() {
                let is_new = before.service(name).is_none() || former(&changes, name) != name;
                match (bytes(&engine, &before, name), bytes(&engine, after, name)) {
                    _ if service.kind == Kind::Group => prop_assert!(!listed.contains(name)),
                    _ if is_new => prop_assert!(listed.contains(name)),
                    (Some(old), Some(new)) => {
                        let changed: BTreeSet<&String> = old.keys().chain(new.keys()).filter(|key| old.get(*key) != new.get(*key)).collect();
                        let told = plan.effects().get(name).into_iter().flatten().map(|effect| &effect.key);
                        prop_assert_eq!(told.collect::<BTreeSet<_>>(), changed);
                        prop_assert_eq!(listed.contains(name), old != new);
                    }
                    (None, Some(_)) => prop_assert!(listed.contains(name)),
                    (_, None) => {}
                }
            }
            before = plan.into_environment();
        }
    }
}
