//! Plans, forks, views and the questions about an environment.
#![allow(clippy::unwrap_used, clippy::indexing_slicing)]

use serde_json::{Value, json, to_value};
use varlace::{Change, Dialect, Engine, Environment, Fork, Set, Subject};

fn shop() -> (Engine, Environment) {
    let engine = Engine::default();
    let changes = [
        Change::host_pattern(Some("{slug}.{environment}")),
        Change::add_database("db", "postgres"),
        Change::add_service("web"),
        Set::shared("LOG", "info").into(),
        Change::set("web", "LOG", "debug"),
        Change::set("web", "DB", "${{ db.DATABASE_URL }}"),
        Change::set("web", "HOST", "${{ host(db) }}"),
        Change::set("web", "SESSION", "v1.${{ secret() }}"),
        Set::new("web", "TYPED", "tulip").secret(true).into(),
        Set::new("web", "MIXED", "tulip${{ secret() }}").secret(true).into(),
        Set::new("web", "ALIAS", "${{ SESSION }}").secret(true).into(),
    ];
    let environment = engine.apply(&Environment::default(), changes).unwrap().into_environment();
    (engine, environment)
}

#[test]
fn a_plan_says_what_changes_and_through_what() {
    let (engine, environment) = shop();
    let changes = [
        Change::rotate("db", "POSTGRES_PASSWORD"),
        Change::unset("web", "LOG"),
        Set::shared("LOG", "warn").secret(true).into(),
    ];
    let plan = to_value(engine.apply(&environment, changes).unwrap()).unwrap();
    assert_eq!(
        plan["differences"],
        json!([
            { "action": "changed", "service": null, "tier": "shared", "key": "LOG", "before": "***", "after": "***" },
            { "action": "changed", "service": "db", "tier": "variables", "key": "POSTGRES_PASSWORD", "before": "***", "after": "***" },
            { "action": "removed", "service": "web", "tier": "variables", "key": "LOG", "before": "debug", "after": null },
        ])
    );
    assert_eq!(
        plan["effects"]["web"],
        json!([
            { "action": "changed", "key": "DB", "through": [{ "service": "db", "key": "DATABASE_URL" }] },
            { "action": "changed", "key": "LOG", "through": [] },
        ])
    );
    assert_eq!(plan["warnings"][0]["code"], "first_start_only");
}

#[test]
fn a_view_shows_what_was_written_and_no_typed_secret() {
    let (engine, environment) = shop();
    let view = engine.view(&environment);
    let written = |key: &str| view.services["web"].variables[key].written.clone().unwrap();
    assert_eq!(
        ["HOST", "SESSION", "TYPED", "MIXED"].map(written),
        ["${{ host(db) }}", "v1.${{ secret() }}", "***", "***${{ secret() }}"]
    );
}

#[test]
fn a_fork_has_its_own_draws_and_hosts_and_asks_for_typed_secrets() {
    let (engine, parent) = shop();
    // Through JSON, and set twice as a config does: neither may blur which secrets were typed.
    let parent =
        engine.apply(&parent, [Change::set("web", "SESSION", "v1.${{ secret() }}")]).unwrap();
    let parent: Environment =
        serde_json::from_value(to_value(parent.environment()).unwrap()).unwrap();
    let text = |environment: &Environment, key: &str| {
        Some(environment.variable("web", key)?.1.value()?.text().to_owned())
    };

    let fork = engine.fork(&parent, Fork::new("pr-7")).unwrap();
    assert_eq!(["TYPED", "MIXED"].map(|key| text(&fork, key)), [None, None]);
    assert_eq!(
        ["HOST", "ALIAS"].map(|key| text(&fork, key).unwrap()),
        ["db.pr-7", "${{ SESSION }}"]
    );
    assert!(
        text(&fork, "SESSION").unwrap().starts_with("v1.")
            && text(&fork, "SESSION") != text(&parent, "SESSION")
    );

    let copy = engine.fork(&parent, Fork::new("pr-7").host("localhost").copy_secrets()).unwrap();
    assert_eq!(["HOST", "TYPED"].map(|key| text(&copy, key).unwrap()), ["localhost", "tulip"]);
    assert!(
        text(&copy, "MIXED").unwrap().starts_with("tulip")
            && text(&copy, "MIXED") != text(&parent, "MIXED")
    );
}

#[test]
fn an_explanation_has_tiers_and_what_they_shadow() {
    let (engine, environment) = shop();
    assert_eq!(
        to_value(engine.explain(&environment, "web", "LOG").unwrap()).unwrap(),
        json!({
            "value": "debug", "problem": null,
            "sources": [{ "service": "web", "key": "LOG", "tier": "variables", "written": "debug", "secret": false,
                          "shadows": [{ "tier": "shared", "written": "info", "secret": false }], "references": [] }],
        })
    );
    let url = engine.explain(&environment, "web", "DB").unwrap();
    let keys: Vec<&str> = url.sources.iter().map(|source| source.name.key.as_str()).collect();
    assert_eq!(
        keys.join(" "),
        "DB DATABASE_URL POSTGRES_USER POSTGRES_PASSWORD VARLACE_PRIVATE_DOMAIN VARLACE_PRIVATE_PORT POSTGRES_DB"
    );
    assert_eq!(url.value.unwrap(), "postgresql://postgres:***@db.production:5432/app");
}

#[test]
fn dependents_come_nearest_first() {
    let (engine, environment) = shop();
    let of = |subject| {
        engine
            .dependents(&environment, subject)
            .unwrap()
            .iter()
            .map(|it| it.name.to_string())
            .collect::<Vec<_>>()
    };
    assert_eq!(of(Subject::Variable("db", "POSTGRES_USER")), ["db.DATABASE_URL", "web.DB"]);
    assert_eq!(of(Subject::Service("db")), ["web.DB"]);
    assert_eq!(of(Subject::Shared("LOG")), [""; 0]);
    assert_eq!(
        engine.dependents(&environment, Subject::Shared("LOGS")).unwrap_err().code(),
        "unknown_key"
    );
}

#[test]
fn a_check_warns_of_a_raw_password_in_a_url() {
    let check = |dialect: Dialect, url: &str, part: &str| -> Vec<Value> {
        let environment = json!({ "services": { "web": { "variables": { "URL": url, "P": { "value": part, "secret": true } } } } });
        let found = Engine::new(dialect).check(&serde_json::from_value(environment).unwrap());
        found
            .warnings
            .iter()
            .map(|it| json!([it.span().unwrap().of(url), it.message().split("; ").last()]))
            .collect()
    };
    let warns = |url: &str, part: &str| !check(Dialect::standard(), url, part).is_empty();
    assert_eq!(
        check(Dialect::standard(), "pg://u:${{P}}@h", "a@b"),
        [json!(["${{P}}", "add `| urlencode` to the reference"])]
    );
    assert_eq!(
        check(Dialect::railway(), "pg://u:${{P}}@h", "a#b"),
        [json!(["${{P}}", "percent-encode them"])]
    );
    assert!(
        warns("pg://${{P}}:x@h", "a:b")
            && warns("pg://u:${{P}}@h", "100%")
            && warns("pg://u:${{P|base64}}@h", "???")
    );
    assert!(
        !warns("pg://u:${{P|urlencode}}@h", "a@b")
            && !warns("pg://u:${{P}}@h", "a%40b-c")
            && !warns("pg://${{P}}@h", "u:p")
    );
    assert!(!warns("https://${{P}}/a@b", "h/x") && !warns("${{P}}@example.com", "a/b"));
}
