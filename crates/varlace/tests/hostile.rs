//! Input that is large, or made to be slow. How time grows is for the benchmarks to show.
#![allow(clippy::unwrap_used)]

use serde_json::{Value, json};
use varlace::{Change, Dialect, Engine, Environment, Problems};

fn web(variables: impl Iterator<Item = (String, String)>) -> Environment {
    serde_json::from_value(
        json!({ "services": { "web": { "variables": variables.collect::<Value>() } } }),
    )
    .unwrap()
}

fn doubling(leaf: &str) -> Environment {
    let rungs = (0..60).map(|n| (format!("V{n}"), format!("${{{{ V{} }}}}", n + 1).repeat(2)));
    web(rungs.chain([("V60".into(), leaf.into())]))
}

fn codes(problems: &Problems) -> Vec<&str> {
    problems.errors.iter().map(|error| error.code()).collect()
}

#[test]
fn values_full_of_marks() {
    let environment = web([].into_iter());
    for (mark, code) in [
        ("${{", "invalid_expression"),
        ("\"", "invalid_expression"),
        ("\\\"", "invalid_expression"),
        ("'", "invalid_expression"),
        ("|", "invalid_expression"),
        ("|json", "invalid_expression"),
        ("|f(", "invalid_expression"),
        ("(", "invalid_expression"),
        (".", "unknown_service"),
    ] {
        let value = format!(
            "${{{{ a{}{} }}}}",
            if mark == "." { ".A" } else { "" },
            mark.repeat(65_000 / mark.len())
        );
        for name in Dialect::PRESETS {
            let engine = Engine::new(Dialect::preset(name).unwrap());
            match engine.apply(&environment, [Change::set("web", "A", value.as_str())]) {
                Ok(plan) => assert!(
                    matches!(name, "shed" | "railway")
                        && engine.resolve(plan.environment(), "web").is_ok()
                ),
                Err(refused) if name == "standard" => {
                    assert_eq!(codes(&refused), [code], "{mark}");
                    assert!(refused.to_string().len() < 500);
                }
                Err(refused) => assert_eq!((name, refused.errors.len()), ("nebula", 1)),
            }
        }
    }
}

#[test]
fn errors_stop_at_a_hundred() {
    let environment = web([].into_iter());
    for value in ["${{}}", "${{ ghost.A }}"] {
        let changes = (0..3).map(|n| Change::set("web", format!("V{n}"), value.repeat(4_000)));
        let refused = Engine::default().apply(&environment, changes).unwrap_err();
        assert_eq!(refused.errors.len(), 100);
        assert!(refused.errors.iter().all(|error| error.change() == Some(0)));
    }
}

#[test]
fn a_suggestion_among_100_000_variables() {
    let environment = web((0..100_000).map(|n| (format!("SETTING_{n}_URL"), String::new())));
    let changes =
        (0..100).map(|n| Change::set("web", format!("V{n}"), format!("${{{{ SETTING_{n}_UR }}}}")));
    let refused = Engine::default().apply(&environment, changes).unwrap_err();
    assert!(
        refused.errors[42].message().ends_with("did you mean SETTING_42_URL?"),
        "{}",
        refused.errors[42]
    );
}

#[test]
fn a_write_that_sets_off_a_doubling_graph_is_refused() {
    let (engine, environment) = (Engine::default(), doubling(""));
    assert_eq!(engine.check(&environment), Problems::default());
    let refused = engine.apply(&environment, [Change::set("web", "V60", "x")]).unwrap_err();
    assert_eq!(codes(&refused), ["expanded_too_large"]);
    assert_eq!(refused.errors[0].breaks().len(), 44);
}

#[test]
fn questions_stay_small_on_a_doubling_graph() {
    let (engine, environment) = (Engine::default(), doubling("x"));
    let explanation = engine.explain(&environment, "web", "V0").unwrap();
    assert_eq!(
        (explanation.sources.len(), explanation.problem.as_ref().unwrap().code()),
        (61, "expanded_too_large")
    );
    assert!(serde_json::to_string(&explanation).unwrap().len() < 20_000);
    assert_eq!(codes(&engine.check(&environment)), ["expanded_too_large"]);
}

#[test]
fn questions_stay_small_on_a_ring_of_10_000_services() {
    let ring = |key: &str| -> Environment {
        let service = |n: usize| json!({ "variables": { "NEXT": format!("${{{{ s{}.{key} }}}}", (n + 1) % 10_000), "N": "1" } });
        serde_json::from_value(json!({ "services": (0..10_000).map(|n| (format!("s{n}"), service(n))).collect::<Value>() })).unwrap()
    };
    let (engine, of_variables, of_services) = (Engine::default(), ring("NEXT"), ring("N"));
    let explanation = engine.explain(&of_variables, "s0", "NEXT").unwrap();
    assert_eq!(explanation.sources.len(), 10_000);
    assert!(serde_json::to_string(&explanation).unwrap().len() < 10_000 * 200);
    let found = engine.check(&of_variables);
    assert_eq!(codes(&found), ["too_deep"; 10_000]);
    assert!(serde_json::to_string(&found).unwrap().len() < 10_000 * 450);

    assert_eq!(engine.check(&of_services), Problems::default());
    let plan = engine.apply(&of_services, [Change::set("s1", "N", "2")]).unwrap();
    assert_eq!(plan.redeploy(), [["s0", "s1"]]);
}

#[test]
fn a_check_meets_a_costly_fault_once() {
    let users = (0..20_000).map(|n| (format!("U{n}"), "${{ BAD }}".to_owned()));
    let bad = "${{E}}".repeat(10_000) + "${{ NOPE }}";
    let environment = web(users.chain([("BAD".into(), bad), ("E".into(), String::new())]));
    let found = Engine::default().check(&environment);
    assert_eq!(codes(&found), ["unknown_key"]);
    assert_eq!(found.errors[0].breaks().len(), 20_001);
}
