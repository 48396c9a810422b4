//! Ways in which a secret could get out, and does not.
#![allow(clippy::unwrap_used, clippy::indexing_slicing)]

use serde_json::{json, to_string};
use varlace::dialect::Injected;
use varlace::eval::{Function, Output};
use varlace::resolve::Filter;
use varlace::{
    Change, Dialect, Engine, Environment, Fork, Install, Set, Subject, Template, UpdateService,
};

const SECRET: &str = "hunter2-prod";

fn with_web(engine: &Engine, changes: impl IntoIterator<Item = Change>) -> Environment {
    let changes = [Change::add_service("web")].into_iter().chain(changes);
    engine.apply(&Environment::default(), changes).unwrap().into_environment()
}

fn marked(key: &str, value: &str) -> Change {
    Set::new("web", key, value).secret(true).into()
}

#[test]
fn a_templates_apps_inherit_nothing_unless_the_install_says_so() {
    let engine = Engine::default();
    let shop = with_web(&engine, [Set::shared("STRIPE", SECRET).secret(true).into()]);
    let template = |app| -> Template {
        serde_json::from_value(json!({ "services": { "wiki": app } })).unwrap()
    };
    let gets_it = |environment: &Environment, app| {
        engine.resolve(environment, app).unwrap().get("STRIPE").is_some()
    };
    let installed =
        |install: Install| engine.apply(&shop, [install.into()]).unwrap().into_environment();

    let apart = installed(Install::new(template(json!({}))));
    assert!(!gets_it(&apart, "wiki") && gets_it(&apart, "web"));
    assert!(!gets_it(&serde_json::from_str(&to_string(&apart).unwrap()).unwrap(), "wiki"));
    assert!(!gets_it(&installed(Install::new(template(json!({ "inherit": true })))), "wiki"));
    assert!(gets_it(&installed(Install::new(template(json!({}))).inherit()), "wiki"));

    let asking = Install::new(template(json!({ "variables": { "LOOT": "${{ STRIPE }}" } })));
    let error = engine.apply(&shop, [asking.into()]).unwrap_err().errors.remove(0);
    assert_eq!(error.help(), Some("it is shared, but wiki has `inherit` turned off"));

    let plan = engine.apply(&apart, [UpdateService::new("wiki").inherit(true).into()]).unwrap();
    assert!(gets_it(plan.environment(), "wiki"));
    assert_eq!(
        (plan.redeploy(), &*plan.services()[0].settings),
        (&[vec!["wiki".into()]][..], &["inherit".into()][..])
    );
}

#[test]
fn a_calls_typed_arguments_are_as_secret_as_their_value() {
    let hash = Function::new("hash(text)", |_, draws| Ok(Output::plain(draws.text(8, "ab"))));
    let sign = Filter::with_arguments(1, |input, _, output| output.push_str(input));
    let engine =
        Engine::new(Dialect::standard().with_function("hash", hash).with_filter("sign", sign));
    for value in [
        "${{ secret(16, \"#\") }}",
        "${{ hash('#') }}",
        "${{ hash(#) }}",
        "${{ secret() | sign('#') }}",
        "${{ host(web) | sign(#) }}",
    ] {
        let environment = with_web(&engine, [marked("A", &value.replace('#', SECRET))]);
        assert_eq!(
            engine.view(&environment).services["web"].variables["A"].written.as_deref(),
            Some("***")
        );
        assert!(
            !to_string(&engine.explain(&environment, "web", "A").unwrap())
                .unwrap()
                .contains(SECRET)
        );
        let fork = engine.fork(&environment, Fork::new("pr-1")).unwrap();
        assert!(fork.variable("web", "A").unwrap().1.is_required(), "{value}");
    }
    // A host's function may take a PIN, where `secret` takes a length.
    let environment =
        with_web(&engine, [marked("PIN", "${{ hash(4471) }}"), marked("KEY", "${{ secret(20) }}")]);
    let (view, fork) =
        (engine.view(&environment), engine.fork(&environment, Fork::new("pr-1")).unwrap());
    let written =
        ["PIN", "KEY"].map(|key| view.services["web"].variables[key].written.clone().unwrap());
    assert_eq!(written, ["***", "${{ secret(20) }}"]);
    assert_eq!(fork.variable("web", "KEY").unwrap().1.value().unwrap().text().len(), 20);
}

#[test]
fn a_secret_that_spells_a_reference_to_a_real_service_is_not_quoted() {
    for name in Dialect::PRESETS {
        let engine = Engine::new(Dialect::preset(name).unwrap());
        let shop = with_web(&engine, [Change::add_service("db")]);
        let write = || marked("A", "x${{ db.TR0UB4DOR }}");
        for changes in [vec![write()], vec![write(), Change::remove_service("db")]] {
            let said = format!("{:?}", engine.apply(&shop, changes));
            assert!(said.contains("***") && !said.contains("TR0UB4DOR"), "{name}: {said}");
        }
    }
    // Beside a draw, what was typed is no secret.
    let engine = Engine::default();
    let refused = engine
        .apply(&with_web(&engine, []), [Change::set("web", "A", "${{ secret() }}${{ web.TYPO }}")]);
    assert!(refused.unwrap_err().to_string().contains("web.TYPO is referenced"));
}

#[test]
fn a_secret_that_spells_a_reference_is_in_no_fork_and_no_list_of_dependents() {
    let engine = Engine::new(Dialect::railway());
    let values = [("A", "${{db.Xk29fQ}}"), ("B", "${{Xk29fQ}}"), ("REAL", "${{db.REDIS_URL}}")];
    let changes = values.map(|(key, value)| marked(key, value));
    let shared = Set::shared("C", "${{Xk29fQ}}").secret(true).into();
    let shop =
        with_web(&engine, changes.into_iter().chain([shared, Change::add_database("db", "redis")]));

    let fork = engine.fork(&shop, Fork::new("pr-1")).unwrap();
    let dependents =
        ["db", "web"].map(|name| engine.dependents(&shop, Subject::Service(name)).unwrap());
    assert!(!to_string(&(&fork, &dependents)).unwrap().contains("Xk29fQ"));
    assert_eq!(dependents[0].len(), 2);
    assert_eq!(fork.variable("web", "REAL"), shop.variable("web", "REAL"));
}

#[test]
fn what_was_secret_when_it_was_written_stays_so() {
    let (shed, standard) = (Engine::new(Dialect::shed()), Engine::default());
    let written = with_web(
        &shed,
        [Change::set("web", "A", SECRET), Set::new("web", "B", SECRET).secret(false).into()],
    );
    let environment: Environment = serde_json::from_str(&to_string(&written).unwrap()).unwrap();
    assert_eq!(environment, written);

    assert!(!to_string(&standard.view(&environment)).unwrap().contains(SECRET));
    assert_eq!(standard.resolve(&environment, "web").unwrap().get("B").unwrap().masked(), "***");
    assert!(
        !to_string(&standard.fork(&environment, Fork::new("pr-1")).unwrap())
            .unwrap()
            .contains(SECRET)
    );
    #[cfg(feature = "seal")]
    {
        let sealed =
            standard.seal(&environment, &varlace::seal::Key::generate().unwrap(), "").unwrap();
        assert!(!to_string(&sealed).unwrap().contains(SECRET));
    }
    // In `shed` every value is so, and a fork that left them all out would be empty.
    assert!(
        to_string(&shed.fork(&environment, Fork::new("pr-1")).unwrap()).unwrap().contains(SECRET)
    );
}

#[test]
fn a_plan_and_a_delta_can_be_logged() {
    let engine = Engine::default();
    let plan = engine.apply(&with_web(&engine, []), [marked("A", SECRET)]).unwrap();
    let logged =
        format!("{} {plan:?} {:?} {:?}", to_string(&plan).unwrap(), plan.delta(), plan.snapshot());
    assert!(logged.contains("differences") && !logged.contains(SECRET), "{logged}");
    assert!(to_string(&plan.delta()).unwrap().contains(SECRET));
}

#[test]
fn a_hosts_injected_token_and_its_filters_output_can_be_secret() {
    let token = Injected::new(|facts| Some(format!("{SECRET}-of-{}", facts.name).into())).secret();
    let fetch =
        Filter::new(|path, output| output.push_str(&format!("{SECRET}-at-{path}"))).secret();
    let engine =
        Engine::new(Dialect::standard().with_injected("TOKEN", token).with_filter("fetch", fetch));
    let values = [
        ("AUTH", "Bearer ${{ TOKEN }}"),
        ("KEY", "k=${{ 'mail' | fetch }}"),
        ("OTHER", "${{ NONE | default('sms') | fetch | json }}"),
    ];
    let environment = with_web(&engine, values.map(|(key, value)| Change::set("web", key, value)));

    let release = engine.resolve(&environment, "web").unwrap();
    let masked = ["TOKEN", "AUTH", "KEY", "OTHER"].map(|key| release.get(key).unwrap().masked());
    assert_eq!(masked, ["***", "Bearer ***", "k=***", "***"]);
    let log = format!("{SECRET}-of-web {SECRET}-at-mail {SECRET}-at-sms mail");
    assert_eq!(release.redactor().unwrap().redact(log.as_bytes()), b"*** *** *** mail");
    for key in ["TOKEN", "AUTH", "KEY"] {
        assert!(
            !to_string(&engine.explain(&environment, "web", key).unwrap())
                .unwrap()
                .contains(SECRET)
        );
    }
}
