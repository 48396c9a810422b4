//! A delta leads from one state to the next, and from no other.
#![allow(clippy::unwrap_used, clippy::indexing_slicing)]

use serde_json::{from_str, from_value, json, to_string, to_value};
use varlace::{Change, Delta, DeltaError, Engine, Environment, Set, Snapshot};

fn sample() -> Environment {
    from_str(include_str!("samples/environment.json")).unwrap()
}

fn apps(count: usize) -> Snapshot {
    let mut changes = vec![Change::add_database("db", "redis")];
    for name in (0..count).map(|n| format!("app-{n}")) {
        changes
            .extend([Change::add_service(&name), Change::set(&name, "A", "${{ db.REDIS_URL }}")]);
    }
    Engine::default().snapshot(Environment::default()).apply(changes).unwrap().snapshot().clone()
}

#[test]
fn a_stored_delta_still_applies() {
    let delta: Delta = from_str(include_str!("samples/delta-1.json")).unwrap();
    let after = delta.apply_to(&sample()).unwrap();
    assert_eq!(after.shared["GREETING"], "hello".into());
    assert_eq!(Engine::default().snapshot(sample()).advance(&delta).unwrap().environment(), &after);
}

#[test]
fn it_holds_only_what_differs_in_the_end() {
    let changes = [
        Set::new("app-1", "B", "tulip").secret(true).into(),
        Change::unset("app-1", "B"),
        Change::set("app-2", "B", "1"),
    ];
    assert_eq!(
        to_value(apps(50).apply(changes).unwrap().delta().edits()).unwrap(),
        json!({
            "removed": [], "renamed": {}, "added": {}, "updated": {}, "deleted": [],
            "put": [{ "address": { "service": "app-2", "key": "B" }, "variable": { "value": "1", "secret": false } }],
        })
    );
    assert!(apps(1).apply([]).unwrap().delta().edits().is_empty());
}

#[test]
fn one_from_another_state_is_refused_though_they_touch_nothing_in_common() {
    let start = apps(0).apply([Change::add_service("web")]).unwrap().snapshot().clone();
    let first = start.apply([Change::set("web", "A", "${{ db.REDIS_URL }}")]).unwrap().delta();
    let second = start.apply([Change::remove_service("db")]).unwrap().delta();
    let next = start.advance(&first).unwrap();
    assert_eq!(next.advance(&second), Err(DeltaError::Stale));
    assert_eq!(next.advance(&first), Err(DeltaError::Stale));
    assert_eq!(second.apply_to(next.environment()), Err(DeltaError::Stale));

    let altered = to_string(&first).unwrap().replace("REDIS_URL", "REDIS_PASSWORD");
    assert_eq!(start.advance(&from_str(&altered).unwrap()), Err(DeltaError::Altered));
    for (edit, stray) in [
        ("removed", json!(["gone"])),
        ("renamed", json!({ "gone": "new" })),
        ("added", json!({ "web": {} })),
        ("updated", json!({ "gone": {} })),
        ("deleted", json!([{ "service": "web", "key": "GONE" }])),
        ("put", json!([{ "address": { "service": "gone", "key": "A" }, "variable": "1" }])),
    ] {
        let mut altered = to_value(start.apply([]).unwrap().delta()).unwrap();
        altered["edits"][edit] = stray;
        assert_eq!(
            start.advance(&from_value(altered).unwrap()),
            Err(DeltaError::Altered),
            "{edit}"
        );
    }
}

#[test]
fn an_old_snapshot_stays_valid_for_a_reader_on_another_thread() {
    let old = apps(3);
    let password = |snapshot: &Snapshot| {
        snapshot
            .engine()
            .resolve(snapshot.environment(), "app-0")
            .unwrap()
            .get("A")
            .unwrap()
            .expose()
            .to_owned()
    };
    let (before, reader) = (password(&old), old.clone());
    let plan = old
        .apply([Change::rotate("db", "REDIS_PASSWORD"), Change::remove_service("app-1")])
        .unwrap();
    assert_ne!(password(plan.snapshot()), before);
    let read = std::thread::spawn(move || (password(&reader), reader.graph().edges.len()));
    assert_eq!(read.join().unwrap(), (before, 3));
}

#[test]
fn the_index_holds_while_hundreds_come_to_use_one_variable_and_leave() {
    let mut snapshot = apps(100);
    let engine = snapshot.engine().clone();
    for n in 0..600 {
        let (app, key) = (format!("app-{}", n * 37 % 100), ["B", "C", "A"][n / 100 % 3]);
        let change = if n < 300 {
            Change::set(app, key, "x${{ db.REDIS_URL }}")
        } else {
            Change::unset(app, key)
        };
        snapshot = snapshot.advance(&snapshot.apply([change]).unwrap().delta()).unwrap();
        assert!(n % 7 > 0 || snapshot == engine.snapshot(snapshot.environment().clone()), "{n}");
    }
    assert!(snapshot.graph().edges.is_empty());
}

#[test]
#[cfg(feature = "seal")]
fn a_sealed_one_opens_only_where_it_belongs() {
    use varlace::seal::{Key, SealError, SealedDelta};

    let (delta, keys) = (
        apps(1).apply([Change::set("app-0", "B", "tulip")]).unwrap().delta(),
        [Key::generate().unwrap()],
    );
    let stored = to_string(&SealedDelta::new(&delta, &keys[0], "revision 2").unwrap()).unwrap();
    assert!(!stored.contains("tulip") && !stored.contains("app-0"));
    let sealed: SealedDelta = from_str(&stored).unwrap();
    assert_eq!(sealed.open(&keys, "revision 2"), Ok(delta));
    assert_eq!(sealed.open(&keys, "revision 3"), Err(SealError::AlteredOrMoved));
}
