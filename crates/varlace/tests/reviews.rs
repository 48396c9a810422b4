//! What only the library has of reviewed changes. The conformance cases have the rest.
#![allow(clippy::unwrap_used, clippy::indexing_slicing)]

use std::sync::atomic::{AtomicUsize, Ordering};

use serde_json::{Value, from_value, json, to_value};
use varlace::eval::{Function, Output};
use varlace::{Change, Dialect, Engine, Environment, FingerprintKey, Options, Set, Staged};

fn web() -> Environment {
    from_value(json!({ "services": { "web": {}, "db": { "variables": { "KEY": "poppy" } } } }))
        .unwrap()
}

/// Never edit the sample.
#[test]
fn the_first_stored_form_commits() {
    let sample: Value = include_str!("samples/staged-1.json").parse().unwrap();
    let staged: Staged = from_value(sample["staged"].clone()).unwrap();
    let before = Engine::default().snapshot(from_value(sample["before"].clone()).unwrap());
    let plan = before.commit(&staged, Options::default()).unwrap();
    assert_eq!(plan.environment(), &from_value(sample["after"].clone()).unwrap());
    assert_eq!(staged.new_services(), ["db", "wiki", "worker"]);
}

#[test]
fn a_hosts_function_keeps_its_result() {
    static CALLS: AtomicUsize = AtomicUsize::new(0);
    let serial = Function::new("serial()", |_, _| {
        Ok(Output::plain(CALLS.fetch_add(1, Ordering::Relaxed).to_string()))
    });
    let snapshot = Engine::new(Dialect::standard().with_function("serial", serial)).snapshot(web());
    let change = Change::set("web", "A", "${{ serial() }}");
    let (staged, reviewed) = snapshot.stage([change], Options::default()).unwrap();
    assert_eq!(snapshot.commit(&staged, Options::default()).unwrap().delta(), reviewed.delta());
}

#[test]
fn it_commits_nowhere_else_and_as_nothing_else() {
    let (engine, options) = (Engine::default(), Options::default());
    let change = Set::new("web", "A", "tulip").secret(true);
    let (staged, _) = engine.snapshot(web()).stage([change.into()], options).unwrap();
    assert!(!format!("{staged:?}").contains("tulip"));

    let mut elsewhere = web();
    elsewhere.name = "staging".into();
    let refused = engine.snapshot(elsewhere).commit(&staged, options).unwrap_err();
    assert!(refused.to_string().contains("staged for another environment"));

    let mut altered = to_value(&staged).unwrap();
    altered["changes"][0]["value"] = json!("${{ db.KEY }}");
    let refused =
        engine.snapshot(web()).commit(&from_value(altered).unwrap(), options).unwrap_err();
    assert_eq!(refused.errors[0].code(), "stale_review");
}

#[test]
#[cfg(feature = "seal")]
fn a_sealed_one_opens_only_as_its_own_review() {
    use varlace::seal::{Key, SealError, SealedDelta, SealedStaged};

    let (snapshot, keys) = (Engine::default().snapshot(web()), [Key::generate().unwrap()]);
    let (staged, _) =
        snapshot.stage([Change::set("web", "A", "tulip")], Options::default()).unwrap();
    let sealed = SealedStaged::new(&staged, &keys[0], "review 1").unwrap();
    assert!(!to_value(&sealed).unwrap().to_string().contains("tulip"));
    assert_eq!(sealed.open(&keys, "review 1"), Ok(staged));
    assert_eq!(sealed.open(&keys, "review 2"), Err(SealError::AlteredOrMoved));
    let as_delta: SealedDelta = from_value(to_value(&sealed).unwrap()).unwrap();
    assert_eq!(as_delta.open(&keys, "review 1"), Err(SealError::AlteredOrMoved));
}

/// The digits are from Python's `hmac`, by the manual's recipe.
#[test]
fn a_fingerprint_is_the_same_in_every_release() {
    let engine = Engine::new(Dialect::nebula());
    let environment = json!({ "services": { "web": { "variables": { "B": "", "A": "é" } } } });
    let environment = from_value(environment).unwrap();
    let key = FingerprintKey::new(b"0123456789abcdef").unwrap();
    assert_eq!(
        engine.resolve(&environment, "web").unwrap().fingerprint(&key),
        "45d205c5279d2f09eaee67d821382241c71adbbc8c5f9973aec7347dc569a563"
    );
}
