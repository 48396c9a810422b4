//! How time grows on input that is made to be slow.

use criterion::Criterion;
use serde_json::json;
use varlace::{Change, Engine, Environment};

use crate::compare;
use crate::workload::{environment, release, web};

pub(crate) fn doubling(levels: usize, leaf: &str) -> Environment {
    let rungs = (0..levels).map(|n| (format!("V{n}"), format!("${{{{ V{} }}}}", n + 1).repeat(2)));
    web(rungs.chain([(format!("V{levels}"), leaf.to_owned())]))
}

pub(crate) fn bench(criterion: &mut Criterion) {
    let (engine, empty) = (&Engine::default(), &web([]));
    for (name, mark) in [("openers", "${{"), ("quotes", "\\\""), ("bars", "|json")] {
        let value = |bytes: usize| format!("${{{{ A{} }}}}", mark.repeat((bytes - 8) / mark.len()));
        let (long, short) = (value(64 << 10), value(8 << 10));
        let write =
            |value: &str| engine.apply(empty, [Change::set("web", "A", value)]).unwrap_err();
        compare(criterion, name, || write(&long), || write(&short));
    }

    for (name, leaf) in [("doubling_refused", "x"), ("doubling_empty", "")] {
        let (deep, shallow) = (doubling(60, leaf), doubling(20, leaf));
        let release = |environment: &Environment| {
            assert_eq!(engine.resolve(environment, "web").is_ok(), leaf.is_empty())
        };
        compare(criterion, name, || release(&deep), || release(&shallow));
    }

    let wide = web((0..100_000).map(|n| (format!("SETTING_{n}_URL"), String::new())));
    let write = |suffix: &str| {
        let set = |n: usize| {
            Change::set("web", format!("V{n}"), format!("${{{{ SETTING_{n}_{suffix} }}}}"))
        };
        engine.apply(&wide, (0..100).map(set))
    };
    compare(criterion, "suggestions", || write("UR").unwrap_err(), || write("URL").unwrap());
    hashes(criterion, engine);
    pattern(criterion, engine);
}

fn hashes(criterion: &mut Criterion, engine: &Engine) {
    let set = |n: usize| Change::set("web", format!("V{n}"), "${{ secret(24) | bcrypt }}");
    let plan = engine.apply(&web([]), (0..16).map(set)).unwrap();
    let check = || assert!(engine.check(plan.environment()).errors.is_empty());
    compare(criterion, "hashes", check, || release(engine, plan.environment(), "web"));
}

/// Every state of this pattern stays alive, and it is near the largest that is taken.
fn pattern(criterion: &mut Criterion, engine: &Engine) {
    let declared = |bytes: usize| {
        let (variables, declarations) =
            (json!({ "A": "a".repeat(bytes) }), json!({ "A": { "pattern": "(?:a*){999}" } }));
        environment(json!({ "web": { "variables": variables, "declarations": declarations } }))
    };
    let (long, short) = (declared(1_024), declared(128));
    compare(
        criterion,
        "pattern",
        || release(engine, &long, "web"),
        || release(engine, &short, "web"),
    );
}
