//! What each command does.

use serde_json::{Value, json};

use crate::sandbox::{STATE, Sandbox, run, succeed};

#[test]
fn apply_twice_changes_no_byte_and_a_config_edit_needs_none() {
    let shop = Sandbox::shop();
    let (files, key) = (shop.files(), shop.values("web")["SESSION_KEY"].clone());
    shop.ok("apply");
    assert!(files == shop.files());
    shop.edit("varlace.toml", "\"${{ secret(48) }}\"", "\"v2.${{secret( 48 )}}\"");
    assert_eq!(shop.values("web")["SESSION_KEY"], format!("v2.{key}"));
    shop.edit("varlace.toml", "secret( 48 )", "secret(64)");
    shop.refuses("check", "not_drawn");
    shop.ok("resolve worker --format json");
}

#[test]
fn a_preview_has_its_own_draws_and_copies_plain_values() {
    let shop = Sandbox::shop();
    shop.ok("set web MODE fast");
    shop.ok("set web PEER ${{host(worker)}} --plain");
    shop.ok("-e pr-7 apply --from development");
    shop.refuses("-e pr-7 resolve web --format json", "unset");
    shop.ok("-e pr-7 unset web TOKEN");
    let values = shop.values("web -e pr-7");
    assert_eq!(
        ["MODE", "PEER", "VARLACE_PUBLIC_DOMAIN"].map(|key| values[key].as_str()),
        ["fast", "svc-worker", "pr-7.shop.example"]
    );
    assert!(
        !values.contains_key("TOKEN") && values["SESSION_KEY"] != shop.values("web")["SESSION_KEY"]
    );
    shop.ok("-e pr-7 apply --from development --copy-secrets");
    assert_eq!(shop.values("web -e pr-7")["TOKEN"], "tulip-4471");
    shop.refuses("env remove pr-7", "needs_prune");
    shop.ok("env remove pr-7 --prune");
    assert!(
        shop.refuses("-e producton list", "unknown_environment")
            .contains("did you mean production")
    );
    shop.refuses("-e pr-/../x apply", "unknown_environment");
}

#[test]
fn standard_input_is_literal_text_less_one_newline() {
    let shop = Sandbox::shop();
    succeed(&mut shop.varlace("set --shared PEM"), "a${{ b }}\r\n$$c\n\n");
    assert_eq!(shop.values("worker")["PEM"], "a${{ b }}\r\n$$c\n");
    assert_eq!(run(&mut shop.varlace("set web TOKEN"), "").code, Some(2));
}

#[test]
fn a_change_that_would_break_a_release_is_refused() {
    let shop = Sandbox::shop();
    shop.refuses("set web A ${{db.NOPE}}", "unknown_key");
    shop.ok("set worker T ${{web.TOKEN}}");
    assert!(shop.refuses("unset web TOKEN", "unknown_key").contains("worker.T"));
    shop.refuses("rotate web TOKEN", "not_allowed_here");
}

#[test]
fn a_rename_reaches_every_environment_and_keeps_comments() {
    let shop = Sandbox::shop();
    shop.ok("-e production apply");
    shop.ok("-e production set web STRIPE_KEY sk_live_4471");
    shop.ok("-e production set worker PAY ${{web.STRIPE_KEY}}");
    let (config, session) =
        (shop.read("varlace.toml"), shop.values("web -e production")["SESSION_KEY"].clone());
    assert!(
        shop.ok("rename web app")
            .err
            .contains("in production, its host name changes from svc-web to svc-app")
    );
    shop.ok("rename app.STRIPE_KEY app.PAY_KEY");
    shop.ok("rename --shared LOG_LEVEL LOG");
    assert_eq!(shop.values("app -e production")["SESSION_KEY"], session);
    assert_eq!(
        (&*shop.values("worker -e production")["PAY"], &*shop.values("app")["TOKEN"]),
        ("sk_live_4471", "tulip-4471")
    );
    shop.ok("check");

    for words in
        ["rename --shared LOG LOG_LEVEL", "rename app.PAY_KEY STRIPE_KEY", "rename app web"]
    {
        shop.ok(words);
    }
    assert_eq!(shop.read("varlace.toml"), config);
    shop.refuses("rename web worker", "service_exists");
    shop.refuses("rename wbe app", "unknown_service");
    shop.refuses("rename web.NOPE X", "unknown_key");
    shop.refuses("rename db.POSTGRES_PASSWORD X", "not_allowed_here");
    shop.write("web/service.toml", "[env]\nU = '${{ db.POSTGRES_USER }}'");
    assert!(shop.refuses("rename db main", "unknown_service").contains("web/service.toml:2"));
}

#[test]
fn a_secret_answer_goes_to_the_state_alone() {
    let shop = Sandbox::shop();
    shop.write("wiki.toml", "[inputs.MAIL]\n[inputs.SMTP]\nsecret = true\n[services.db]\nkind = 'mysql'\n[services.wiki.env]\nDB = '${{ db.DATABASE_URL }}'\nMAIL = '${{ inputs.MAIL }}'\nSMTP = 'pw:${{ inputs.SMTP }}'");
    shop.refuses("install wiki.toml --name db=wiki-db", "missing_input");
    shop.ok("install wiki.toml --name db=wiki-db --input MAIL=${{db.POSTGRES_PASSWORD}}\" --input SMTP=poppy=9023");
    assert!(!(shop.read("varlace.toml") + &shop.read(STATE)).contains("poppy"));
    shop.ok("apply");
    let values = shop.values("wiki");
    assert!(
        values["DB"].starts_with("mysql://")
            && values["MAIL"] == "${{db.POSTGRES_PASSWORD}}\""
            && values["SMTP"] == "pw:poppy=9023"
    );
}

#[test]
fn check_finds_every_problem_once_and_says_where() {
    let project = Sandbox::with(
        "project = 'p'\n[services.web.env]\nA = '${{ B }}'\n[environments.production]\nenv.C = '${{ oops'",
    );
    let ran = run(&mut project.varlace("check --json"), "");
    let errors = ran.out.parse::<Value>().unwrap()["errors"].as_array().unwrap().clone();
    let found: Vec<Value> =
        errors.iter().map(|it| json!([it["code"], it["line"], it["environments"]])).collect();
    assert_eq!(
        (ran.code, found),
        (
            Some(1),
            vec![
                json!(["unknown_key", 3, ["development", "production"]]),
                json!(["unterminated", 5, ["production"]])
            ]
        )
    );
}

#[test]
fn wrong_calls_and_closed_pipes() {
    let shop = Sandbox::shop();
    assert_eq!(
        ["resolve", "set web", "frobnicate"].map(|words| run(&mut shop.varlace(words), "").code),
        [Some(2); 3]
    );
    for words in ["list", "completions bash", "resolve web --format json"] {
        let (reader, writer) = std::io::pipe().unwrap();
        drop(reader);
        let output = shop.varlace(words).stdout(writer).output().unwrap();
        assert!(output.status.success() && output.stderr.is_empty(), "{words}");
    }
    assert!(
        succeed(shop.varlace("graph --format dot").current_dir(shop.path("web")), "")
            .out
            .contains("n2 -> n1")
    );
}

#[test]
fn a_wrong_call_changes_nothing_and_quotes_no_secret() {
    let shop = Sandbox::shop();
    let before = shop.files();
    for (words, tip) in [
        ("set web TOKEN -hunter4471", "before a value"),
        ("run web --set TOKEN hunter4471 -- true", "--set takes KEY=VALUE"),
        ("run web npm install", "before the command"),
        ("key import hunter4471", "standard input"),
        ("--json resolve web --format shell", "--json cannot"),
        ("--no-local set web A 1 --local", "--local cannot"),
    ] {
        let ran = run(&mut shop.varlace(words), "");
        assert_eq!((ran.code, &*ran.out), (Some(2), ""), "{words}");
        assert!(ran.err.contains(tip) && !ran.err.contains("4471"), "{words}: {}", ran.err);
    }
    assert!(before == shop.files() && shop.ok("set -h").out.contains("Usage"));
}
