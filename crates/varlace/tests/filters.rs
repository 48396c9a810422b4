//! Salts, slow filters, and a host's own in place of a built-in.
#![allow(clippy::unwrap_used, clippy::indexing_slicing)]

use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering};

use varlace::eval::{Function, Output};
use varlace::resolve::Filter;
use varlace::{
    Address, Change, Declaration, Dialect, Engine, Environment, Fork, Options, Place, Set, Variable,
};

const HASH: &str = "${{ PASSWORD | bcrypt(4) }}";

fn web(engine: &Engine, hash: &str) -> Environment {
    let changes = [
        Change::add_service("web"),
        Change::set("web", "PASSWORD", "tulip-4471"),
        Change::set("web", "HASH", hash),
    ];
    engine.apply(&Environment::default(), changes).unwrap().into_environment()
}

fn hash(engine: &Engine, environment: &Environment) -> String {
    engine.resolve(environment, "web").unwrap().get("HASH").unwrap().expose().to_owned()
}

/// An engine with the slow filter `slow`, and how often that has run.
fn counting() -> (Engine, Arc<AtomicUsize>) {
    let runs = Arc::new(AtomicUsize::new(0));
    let counter = Arc::clone(&runs);
    let slow = Filter::new(move |input, output| {
        counter.fetch_add(1, Ordering::Relaxed);
        output.extend(input.chars().rev());
    });
    (Engine::new(Dialect::standard().with_filter("slow", slow.slow(20).secret())), runs)
}

#[test]
fn a_hash_stays_until_its_password_changes_or_it_is_written_anew() {
    let engine = Engine::default();
    let start = web(&engine, HASH);
    let first = hash(&engine, &start);
    let stored = serde_json::from_str(&serde_json::to_string(&start).unwrap()).unwrap();
    assert_eq!(hash(&Engine::default(), &stored), first);

    let in_config = Set::new("web", "HASH", HASH).place(Place::Config).into();
    for (change, stays) in [
        (Change::rename_key("web", "PASSWORD", "P"), true),
        (in_config, true),
        (Change::set("web", "PASSWORD", "poppy-9023"), false),
        (Change::set("web", "HASH", HASH), false),
    ] {
        let plan = engine.apply(&start, [change]).unwrap();
        assert_eq!(hash(&engine, plan.environment()) == first, stays);
        let mut effects = plan.effects().values().flatten();
        assert_eq!(effects.all(|effect| effect.key != "HASH"), stays);
    }
    assert_ne!(hash(&engine, &engine.fork(&start, Fork::new("preview")).unwrap()), first);
}

#[test]
fn each_hash_of_a_value_has_its_own_salt() {
    let engine = Engine::default();
    let both = hash(&engine, &web(&engine, &format!("{HASH} {HASH}")));
    let (first, second) = both.split_once(' ').unwrap();
    assert_ne!(first, second);
}

#[test]
fn a_commit_has_the_salt_that_was_staged() {
    let engine = Engine::default();
    let snapshot = engine.snapshot(web(&engine, "none"));
    let (staged, plan) =
        snapshot.stage([Change::set("web", "HASH", HASH)], Options::default()).unwrap();
    let committed = snapshot.commit(&staged, Options::default()).unwrap();
    assert_eq!(committed.environment(), plan.environment());
}

#[test]
fn only_a_release_runs_a_slow_filter_and_only_once() {
    let (engine, runs) = counting();
    let snapshot = engine.snapshot(web(&engine, "${{ PASSWORD | slow }}"));
    let environment = snapshot.environment();
    let plan = snapshot.apply([Change::set("web", "PASSWORD", "poppy")]).unwrap();
    assert_eq!(plan.effects()["web"].len(), 2);
    assert!(engine.check(environment).errors.is_empty());
    assert_eq!(engine.explain(environment, "web", "HASH").unwrap().value.unwrap(), "***");
    assert!(
        engine.preview(environment, "web", None).is_ok()
            && engine.needs(environment, "web").is_ok()
    );
    assert_eq!(runs.load(Ordering::Relaxed), 0);

    let release = engine.resolve(environment, "web").unwrap();
    assert_eq!(release.redactor().unwrap().redact(b"got 1744-pilut"), b"got ***");
    assert_eq!(runs.load(Ordering::Relaxed), 1);
}

#[test]
fn no_call_runs_more_slow_filters_than_the_limit() {
    let (engine, runs) = counting();
    let mut environment = web(&engine, "none");
    for number in 0..100 {
        environment
            .put(&Address::new(Some("web"), &format!("A{number}")), "${{ 'a' | slow }}".into());
    }
    assert_eq!(engine.check(&environment).errors[0].code(), "too_much_work");
    assert_eq!(engine.resolve(&environment, "web").unwrap_err().code(), "too_much_work");
    assert_eq!(runs.swap(0, Ordering::Relaxed), 16);
    engine.resolve_each(&environment, "web", None, |_, _| {}).unwrap();
    assert_eq!(runs.load(Ordering::Relaxed), 16);
}

#[test]
fn costly_patterns_are_bounded_too() {
    let engine = Engine::default();
    let declared = |count: usize, value: &str| {
        let mut changes = vec![Change::set("web", "LONG", "a".repeat(1_000))];
        for key in (0..count).map(|number| format!("A{number}")) {
            changes.push(Change::set("web", &key, value));
            changes.push(Change::declare(
                "web",
                key,
                Declaration::default().pattern("(?:a*){999}"),
            ));
        }
        engine.apply(&web(&engine, "none"), changes)
    };
    assert!(declared(100, "aaaa").is_ok() && declared(2, "${{ LONG }}").is_ok());
    for long in ["${{ LONG }}", &"a".repeat(1_000)] {
        assert_eq!(declared(3, long).unwrap_err().errors[0].code(), "too_much_work");
    }
}

#[test]
fn text_that_filters_drop_is_bounded_too() {
    let engine = Engine::default();
    let hashes = |count: usize| {
        let large = Change::set("web", "PASSWORD", "x".repeat(65_536));
        let hashes = Change::set("web", "HASH", "${{ PASSWORD | sha256 }}".repeat(count));
        engine.apply(&web(&engine, "none"), [large, hashes])
    };
    assert!(hashes(64).is_ok());
    assert_eq!(hashes(70).unwrap_err().errors[0].code(), "too_much_work");
}

#[test]
fn what_is_made_of_a_sealed_value_is_neither_judged_nor_shown() {
    let length = Filter::new(|input, output| output.push_str(&input.len().to_string()));
    let picky =
        length.checking(|input| if input.contains('-') { Ok(()) } else { Err("no hyphen") });
    let engine = Engine::new(Dialect::standard().with_filter("length", picky.public()));
    let mut environment = web(&engine, "${{ PASSWORD | length }}");
    let sealed = |environment: &mut Environment, version: &str| {
        environment.put(&Address::new(Some("web"), "PASSWORD"), Variable::sealed(version));
        environment.clone()
    };
    let (first, second) = (sealed(&mut environment, "1"), sealed(&mut environment, "2"));
    assert_eq!(engine.preview(&first, "web", None).unwrap().get("HASH").unwrap().masked(), "***");
    assert_eq!(engine.compare(&first, &second).unwrap().effects()["web"].len(), 2);
}

#[test]
fn a_hosts_own_replaces_a_built_in() {
    let dialect = Dialect::standard()
        .with_function("uuid", Function::new("uuid()", |_, _| Ok(Output::plain("own"))))
        .with_filter("bcrypt", Filter::new(|input, output| output.extend([input, "!"])));
    let engine = Engine::new(dialect);
    assert_eq!(hash(&engine, &web(&engine, "${{ uuid() | bcrypt }}")), "own!");
}
