//! A check and a change set share their work among services, and must judge each by itself.
#![allow(clippy::unwrap_used)]

use serde_json::{Value, json};
use varlace::dialect::Injected;
use varlace::{Change, Dialect, Engine, Environment, Problem};

fn environment(services: Value) -> Environment {
    serde_json::from_value(json!({ "services": services })).unwrap()
}

fn blocked(problems: &[Problem]) -> Vec<(&str, &str)> {
    problems.iter().map(|problem| (problem.code(), problem.blocks().unwrap())).collect()
}

#[test]
fn what_an_earlier_service_reached_still_counts() {
    let mut dialect = Dialect::standard();
    dialect.injected.clear();
    dialect.policy.limits.total = 100;
    let engine = Engine::new(dialect);
    // With `A`, `B` and `C` at 10 bytes each, 70 more are just within the limit.
    let with = |more: usize| {
        let app =
            |more: usize| json!({ "variables": { "A": "${{ z.B }}", "MORE": "x".repeat(more) } });
        let z = json!({ "variables": { "B": "${{ C }}", "C": "x".repeat(10) } });
        environment(json!({ "a": app(0), "b": app(more), "z": z }))
    };
    assert_eq!(blocked(&engine.check(&with(70)).errors), []);
    assert_eq!(blocked(&engine.check(&with(71)).errors), [("total_too_large", "b")]);

    let grow = || [Change::set("z", "C", "x".repeat(11))];
    assert!(engine.apply(&with(67), grow()).is_ok());
    let refused = engine.apply(&with(68), grow()).unwrap_err();
    assert_eq!(blocked(&refused.errors), [("total_too_large", "b")]);
}

#[test]
fn a_variable_that_grows_with_the_commit_is_judged_with_one() {
    let version = Injected::new(|it| Some(it.commit.unwrap_or("dev").into()));
    let mut dialect = Dialect::standard().with_injected("VERSION", version);
    dialect.policy.limits.expanded = 100;
    let (engine, twice) = (Engine::new(dialect), "${{ VERSION }}${{ VERSION }}");

    let stored = environment(json!({ "web": { "variables": { "A": twice } } }));
    assert_eq!(blocked(&engine.check(&stored).errors), [("expanded_too_large", "web")]);
    let refused =
        engine.apply(&environment(json!({ "web": {} })), [Change::set("web", "A", twice)]);
    assert_eq!(blocked(&refused.unwrap_err().errors), [("expanded_too_large", "web")]);
}
