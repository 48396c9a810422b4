//! The cost of a change set, with its check and its plan.

use std::cell::LazyCell;

use criterion::Criterion;
use serde_json::{Value, json};
use varlace::{Change, Engine, Environment, Set};

use crate::compare;
use crate::workload::{building, environment, project, release_all, set_leaf, set_password};

pub(crate) fn bench(criterion: &mut Criterion) {
    let (engine, large, empty) =
        (&Engine::default(), &project(1_000, 100), &Environment::default());
    for (name, set) in [
        ("set_password", Set::new("db-0", "PASSWORD", "new")),
        ("set_shared", Set::shared("LOG", "warn")),
    ] {
        compare(
            criterion,
            name,
            || engine.apply(large, [set.clone().into()]).unwrap(),
            || release_all(engine, large),
        );
    }

    let tenth = &project(100, 100);
    let set = |environment: &Environment| {
        engine.apply(environment, [Change::set("db-0", "PASSWORD", "new")]).unwrap()
    };
    compare(criterion, "check_wide", || engine.check(large), || engine.check(tenth));
    compare(criterion, "set_wide", || set(large), || set(tenth));

    compare(criterion, "snapshot_build", || engine.snapshot(large.clone()), || engine.check(large));
    let huge = &LazyCell::new(|| engine.snapshot(project(10_000, 100)));
    let small = &engine.snapshot(tenth.clone());
    compare(criterion, "snapshot_set", || set_leaf(huge), || set_leaf(small));
    compare(criterion, "snapshot_password", || set_password(huge), || set_password(small));
    let whole = || engine.apply(large, [Change::set("app-1", "SETTING_NEW", "new")]).unwrap();
    let indexed = &engine.snapshot(large.clone());
    compare(criterion, "snapshot_gain", || set_leaf(indexed), whole);

    let (wide, narrow) = (hub(4_000), hub(400));
    let set = |hub: &Environment| engine.apply(hub, [Change::set("hub", "K7", "new")]).unwrap();
    compare(criterion, "hub", || set(&wide), || set(&narrow));

    let app = |n: usize| format!("app-{}", n % 250 * 4 + 1);
    let mut scale = |name: &str, environment: &Environment, change: &dyn Fn(usize) -> Change| {
        let apply = |count: usize| engine.apply(environment, (0..count).map(change)).unwrap();
        compare(criterion, name, || apply(10_000), || apply(1_000));
    };
    scale("many_sets", large, &|n| Change::set(app(n), format!("NEW_{n}"), "${{ db-0.URL }}"));
    scale("many_new", empty, &building);
    scale("many_renames", large, &|n| {
        Change::rename_key(app(n), format!("SETTING_{}", n / 250 + 1), format!("NEW_{n}"))
    });

    let ring = |size: usize| {
        let service = |n: usize| json!({ "variables": { "NEXT": format!("${{{{ s{}.NEXT }}}}", (n + 1) % size) } });
        environment((0..size).map(|n| (format!("s{n}"), service(n))).collect())
    };
    let (long, short) = (ring(10_000), ring(1_000));
    let ask =
        |ring: &Environment| (engine.check(ring), engine.explain(ring, "s0", "NEXT").unwrap());
    compare(criterion, "ring", || ask(&long), || ask(&short));
}

/// `size` apps use one value, which has as many references.
fn hub(size: usize) -> Environment {
    let all: String = (0..size).map(|n| format!("${{{{ K{n} }}}}")).collect();
    let keys = (0..size).map(|n| (format!("K{n}"), "v")).chain([("ALL".to_owned(), all.as_str())]);
    let apps =
        (0..size).map(|n| (format!("app-{n}"), json!({ "variables": { "X": "${{ hub.ALL }}" } })));
    let hub = json!({ "variables": keys.collect::<Value>() });
    environment(apps.chain([("hub".to_owned(), hub)]).collect())
}
