//! What only the library has of access. The conformance cases have the rest.
#![allow(clippy::unwrap_used, clippy::indexing_slicing)]

use serde_json::json;
use varlace::{
    Access, Address, Change, Engine, Environment, Grants, Options, Problems, Resource, Supplied,
    UpdateService, Variable,
};

fn shop() -> Environment {
    serde_json::from_value(json!({ "services": {
        "web": { "variables": { "A": "a", "ADMIN": { "value": "tulip", "secret": true } } },
        "billing": { "variables": { "KEY": { "value": "poppy", "secret": true } } },
    } }))
    .unwrap()
}

fn contractor() -> Grants {
    Grants::default().write(["web.*"]).unwrap().read(["web.*"]).unwrap()
}

#[track_caller]
fn assert_forbidden<T>(outcome: Result<T, Problems>) -> String {
    let refused = outcome.err().unwrap();
    assert!(refused.errors.iter().all(|error| error.code() == "forbidden"), "{refused}");
    refused.to_string()
}

/// Everything, but for one variable.
struct AllButAdmin;

impl Access for AllButAdmin {
    fn may_write(&self, resource: Resource<'_>) -> bool {
        resource != Resource::Variable("web", "ADMIN")
    }

    fn may_read(&self, resource: Resource<'_>) -> bool {
        self.may_write(resource)
    }
}

#[test]
fn a_whole_service_is_no_way_to_a_variable_that_is_held_back() {
    let snapshot = Engine::default().snapshot(shop());
    let apply =
        |change: Change| snapshot.apply_with([change], Options::default().access(&AllButAdmin));
    assert_forbidden(apply(Change::rename_service("web", "site")));
    assert_forbidden(apply(Change::remove_service("web")));
    assert_forbidden(apply(Change::set("web", "B", "${{ ADMIN }}")));
    apply(Change::rename_service("billing", "pay")).unwrap();

    let caller = snapshot.for_caller(&AllButAdmin);
    assert_eq!(caller.resolve("web", None, &Supplied::new()).unwrap_err().code(), "forbidden");
    assert_eq!(Vec::from_iter(caller.view().services["web"].variables.keys()), ["A"]);
}

#[test]
fn evaluate_is_no_way_around() {
    let steal = Change::set("web", "B", "${{ billing.KEY }}");
    assert_forbidden(Engine::default().evaluate(
        &shop(),
        [steal],
        Options::default().access(&contractor()),
    ));
}

#[test]
fn each_edit_of_a_comparison_is_a_write() {
    let engine = Engine::default();
    let peer = Change::set("billing", "PEER", "${{ host(web) }}");
    let before = engine.apply(&shop(), [peer]).unwrap().into_environment();
    let compare = |grants: &Grants, service: &str, variable: Variable| {
        let mut after = before.clone();
        after.put(&Address::new(Some(service), "HIDDEN"), variable);
        engine.compare_with(&before, &after, Options::default().access(grants))
    };
    compare(&contractor(), "web", "${{ A }}".into()).unwrap();
    assert_forbidden(compare(&contractor(), "web", "${{ billing.KEY }}".into()));
    assert_forbidden(compare(&contractor(), "web", Variable::sealed("1")));
    assert_forbidden(compare(&contractor(), "web", Variable::from_outside("v:a".parse().unwrap())));
    let said = assert_forbidden(compare(&contractor(), "billing", "x".into()));
    assert_eq!(said, "you may not write all that this changes");

    let (_, old_secret) = before.variable("web", "ADMIN").unwrap();
    let blind = Grants::default().write(["web.*"]).unwrap();
    assert_forbidden(compare(&blind, "web", old_secret.clone()));

    // Another service's value follows the host name.
    let moved =
        engine.apply(&before, [UpdateService::new("web").host(Some("www")).into()]).unwrap();
    let plan =
        engine.compare_with(&before, moved.environment(), Options::default().access(&contractor()));
    assert_eq!(plan.unwrap().redeploy().concat(), ["billing", "web"]);
}

#[test]
fn patterns_stand_for_what_the_manual_says() {
    let (variable, service) = (Resource::Variable, Resource::Service);
    for (pattern, covered, other) in [
        ("db.URL", variable("db", "URL"), variable("db", "URL2")),
        ("db.a.b", variable("db", "a.b"), variable("db.a", "b")),
        ("db.PUBLIC_*", variable("db", "PUBLIC_A"), service("db")),
        ("web.*", service("web"), variable("web2", "A")),
        ("team-*.*", service("team-a"), service("team")),
        ("*.PORT", variable("a", "PORT"), Resource::Shared("PORT")),
        ("\"Cal.com\".*", service("Cal.com"), variable("Cal", "com.A")),
        ("\"*\".*", service("*"), service("web")),
        ("shared:*", Resource::Shared("A"), variable("shared", "A")),
        ("shared.*", variable("shared", "A"), Resource::Shared("A")),
        ("*.*", service("a"), Resource::Environment),
    ] {
        let grants = Grants::default().read([pattern]).unwrap();
        assert!(grants.may_read(covered) && !grants.may_read(other), "{pattern}");
        assert!(!grants.may_write(covered));
    }
    for pattern in [
        "",
        "web",
        "web.",
        ".A",
        "*web.*",
        "web.*_KEY",
        "web.A,web.B",
        "!web.A",
        "web.* ",
        "shared:",
    ] {
        assert!(Grants::default().read([pattern]).is_err(), "{pattern}");
    }
    for prefix in ["", "vault", "*", "vault:web/*", "vault:web/.."] {
        assert!(Grants::default().addresses([prefix]).is_err(), "{prefix}");
    }
}
