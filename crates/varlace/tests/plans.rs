//! What plans, checks and questions say where that is easily got wrong.
#![allow(clippy::unwrap_used, clippy::indexing_slicing)]

use serde_json::{Value, from_value, json, to_value};
use varlace::{Change, Dialect, Engine, Environment, Problems, Subject, Summary, UpdateService};

fn environment(services: Value) -> Environment {
    from_value(json!({ "services": services })).unwrap()
}

fn waiting() -> Environment {
    environment(json!({
        "v": { "kind": "group", "variables": { "A": { "required": true }, "B": { "required": true } } },
        "db": { "kind": "group", "variables": { "NAME": "shop" } },
        "web": { "variables": { "URL": "pg://${{ v.A }}@h/${{ db.NAME }}" } },
    }))
}

#[test]
fn a_value_that_waits_for_a_required_one_changes_all_the_same() {
    let plan = |change: Change| Engine::default().apply(&waiting(), [change]).unwrap();
    let renamed_database = plan(Change::set("db", "NAME", "store"));
    assert_eq!(renamed_database.redeploy(), [["web"]]);
    assert_eq!(renamed_database.effects()["web"][0].through[0].to_string(), "db.NAME");
    assert_eq!(renamed_database.blocked(), ["web"]);
    assert_eq!(
        plan(Change::set("web", "URL", "pg://${{ v.B }}@h/${{ db.NAME }}")).redeploy(),
        [["web"]]
    );

    for same in [
        Change::set("web", "URL", "pg://${{v.A}}@h/shop"),
        Change::rename_key("v", "A", "C"),
        Change::rename_service("v", "w"),
    ] {
        assert!(plan(same).redeploy().is_empty());
    }
}

#[test]
fn a_lenient_dialect_says_whom_a_change_blocks() {
    let shop = environment(
        json!({ "web": { "variables": { "A": "1" } }, "api": { "variables": { "A": "${{ web.A }}" } } }),
    );
    for dialect in [Dialect::nebula(), Dialect::shed(), Dialect::railway()] {
        let engine = Engine::new(dialect);
        let plan = |key: &str| {
            engine.apply(&shop, [Change::set("web", key, format!("${{{{ web.{key} }}}}"))]).unwrap()
        };
        assert_eq!(plan("A").redeploy(), [["web"], ["api"]]);
        assert_eq!(plan("A").blocked(), ["api", "web"]);
        assert!(plan("NEW").redeploy().is_empty());
        assert_eq!(plan("NEW").blocked(), ["web"]);
        assert!(engine.apply(&shop, [Change::set("web", "A", "2")]).unwrap().blocked().is_empty());
    }
}

#[test]
fn a_plan_has_each_service_that_changes() {
    let shop = environment(
        json!({ "bare": {}, "web": { "domains": ["a.example"], "variables": { "A": "1" } } }),
    );
    let plan = |changes: &[Change]| {
        to_value(Engine::default().apply(&shop, changes.to_vec()).unwrap()).unwrap()
    };
    let app = |domains: &[&str], host: Option<&str>| json!({ "kind": "app", "port": null, "domains": domains, "branch": null, "host": host });
    let second_domain =
        UpdateService::new("web").domains(vec!["a.example".into(), "b.example".into()]);

    assert_eq!(
        plan(&[Change::remove_service("bare")])["services"],
        json!([{ "action": "removed", "service": "bare" }])
    );
    assert_eq!(
        plan(&[Change::add_service("new")])["services"],
        json!([{ "action": "added", "service": "new", "after": app(&[], None) }])
    );
    assert_eq!(
        plan(&[second_domain.into()])["services"],
        json!([{ "action": "updated", "service": "web", "settings": ["domains"], "after": app(&["a.example", "b.example"], None) }])
    );
    assert_eq!(
        plan(&[Change::host_pattern(Some("h"))])["services"],
        json!([{ "action": "updated", "service": null, "settings": ["host"], "after": app(&[], Some("h")) }])
    );
    let renamed = plan(&[Change::rename_service("web", "site")]);
    assert_eq!(
        renamed["services"],
        json!([{ "action": "renamed", "service": "site", "from": "web" }])
    );
    assert_eq!(renamed["differences"], json!([]));
}

#[test]
fn a_service_that_takes_the_name_of_one_like_it_redeploys() {
    let twins = environment(json!({ "a": {}, "b": {} }));
    let swap =
        [("a", "c"), ("b", "a"), ("c", "b")].map(|(from, to)| Change::rename_service(from, to));
    let plan = Engine::default().apply(&twins, swap).unwrap();
    assert_eq!(plan.redeploy(), [["a", "b"]]);
    assert_eq!(plan.services().len(), 2);
}

#[test]
fn a_reference_to_a_missing_key_depends_on_its_service() {
    let shop = environment(
        json!({ "billing": {}, "web": { "variables": { "X": "${{ billing.NEW | default('x') }}" } } }),
    );
    let dependents = Engine::default().dependents(&shop, Subject::Service("billing")).unwrap();
    assert_eq!(
        to_value(dependents).unwrap(),
        json!([{ "service": "web", "key": "X", "by": "reference", "through": { "service": "billing", "key": "NEW" } }])
    );
}

#[test]
fn a_release_has_reached_a_required_variable_behind_a_default() {
    let (engine, mut shop) = (Engine::default(), waiting());
    shop.service_mut("web")
        .unwrap()
        .variables
        .insert("URL".into(), "${{ v.A | default('x') }}".into());
    assert!(engine.resolve(&shop, "web").unwrap().reached().any(|name| name == ("v", "A")));
}

#[test]
fn an_unknown_kind_opens_and_fails_a_check() {
    let (engine, shop) = (Engine::default(), environment(json!({ "jobs": { "kind": "worker" } })));
    let errors = engine.check(&shop).errors;
    assert_eq!(
        (errors.len(), errors[0].code(), errors[0].service()),
        (1, "invalid_service", Some("jobs"))
    );
    assert!(engine.apply(&shop, [Change::set("jobs", "A", "1")]).is_ok());
}

#[test]
fn compare_refuses_what_a_check_does() {
    let before = environment(json!({ "web": {} }));
    for (web, code) in [
        (json!({ "variables": { "": "1" } }), "invalid_key"),
        (json!({ "file": { "A=B": "1" } }), "invalid_key"),
        (json!({ "variables": { "A\0": "1" } }), "invalid_key"),
        (json!({ "variables": { "A": "a\0b" } }), "invalid_value"),
        (json!({ "branch": "a\0b" }), "invalid_value"),
        (json!({ "kind": "worker" }), "invalid_service"),
    ] {
        let after = environment(json!({ "web": web }));
        for name in Dialect::PRESETS {
            let engine = Engine::new(Dialect::preset(name).unwrap());
            assert_eq!(
                engine.compare(&before, &after).unwrap_err().errors[0].code(),
                code,
                "{name}"
            );
            assert_eq!(engine.check(&after).errors[0].code(), code, "{name}");
            assert!(engine.compare(&after, &before).is_ok());
        }
    }
    let refused =
        Engine::default().compare(&before, &Environment::new("shop", "a\0b")).unwrap_err();
    assert!(refused.to_string().starts_with("the name of a project or an environment"));
}

#[test]
fn plans_and_problems_are_read_back_from_json() {
    let engine = Engine::new(Dialect::railway());
    let changes = [Change::rename_service("db", "pg"), Change::set("web", "A", "${{ pg.GONE }}")];
    let json = to_value(engine.apply(&waiting(), changes).unwrap()).unwrap();
    let summary: Summary = from_value(json.clone()).unwrap();
    assert_eq!((summary.warnings[0].code(), summary.warnings[0].key()), ("unknown_key", Some("A")));
    assert_eq!(to_value(summary).unwrap(), json);

    let later =
        json!({ "errors": [{ "code": "not_invented_yet", "message": "m" }], "warnings": [] });
    let problems: Problems = from_value(later.clone()).unwrap();
    assert_eq!((problems.errors[0].code(), problems.to_string()), ("unknown", "m".into()));
    assert_eq!(to_value(problems).unwrap(), later);
}

#[test]
fn each_code_of_the_manual_is_read_back() {
    let manual =
        std::fs::read_to_string(concat!(env!("CARGO_MANIFEST_DIR"), "/../../docs/language.md"))
            .unwrap();
    let rows = manual
        .split_once("| code | cause |")
        .unwrap()
        .1
        .lines()
        .filter_map(|line| line.split('|').nth(1));
    let codes: Vec<&str> = rows.flat_map(|cell| cell.split('`').skip(1).step_by(2)).collect();
    assert!(codes.len() > 30);
    for code in codes {
        let problem: varlace::Problem = from_value(json!({ "code": code, "message": "" })).unwrap();
        assert_eq!(problem.code(), code);
    }
}
