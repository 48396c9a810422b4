//! Reports say what is so.

use serde_json::json;

use crate::sandbox::{Sandbox, run, succeed};

/// `WORKERS` is imported, and then written into this table of the config.
fn imported_and_edited(table: &str) -> Sandbox {
    let project = Sandbox::starter("");
    succeed(&mut project.varlace("import web -"), "WORKERS=4");
    let project = project.in_git();
    project.edit("varlace.toml", table, &format!("{table}\nWORKERS = 16"));
    project
}

#[test]
fn a_hidden_value_is_shown_with_what_hides_it() {
    for (table, line) in [("[services.web.env]", "varlace.toml:14"), ("[env]", "varlace.toml:5")] {
        let project = imported_and_edited(table);
        let checked = project.ok("check").err;
        assert!(
            checked.contains("hidden by web.WORKERS, which is set in .varlace/development.state")
        );
        assert!(checked.contains(line), "{checked}");
        let planned = project.ok("plan").out;
        assert!(
            planned.contains(&format!("WORKERS at {line} is hidden by the `set` of web.WORKERS"))
        );
        let explained = project.ok("explain web WORKERS").out;
        assert!(explained.contains("  hides") && explained.ends_with("  16\n"), "{explained}");
        assert!(project.ok("list web").out.contains("  4\n  hides"));
        project.commit();
        assert_eq!(project.ok("plan").out, "Nothing must redeploy.\n");
    }
}

#[test]
fn a_write_says_what_it_hides_and_what_hides_it() {
    let project = Sandbox::starter("");
    let told =
        succeed(&mut project.varlace("import web -"), "DATABASE_URL=pg://localhost/mine").err;
    assert!(told.contains("web.DATABASE_URL at varlace.toml:14 is hidden by"), "{told}");
    let told = project.ok("set --shared SESSION_KEY poppy-9023").err;
    assert!(told.contains("is hidden by web.SESSION_KEY at varlace.toml:15"), "{told}");
}

#[test]
fn a_plan_shows_an_edit_that_hides_a_shared_set() {
    let project = Sandbox::starter("");
    project.ok("-e production set --shared STRIPE_KEY poppy-9023");
    let project = project.in_git();
    project.append("services.web.env.STRIPE_KEY = 'test'");
    let told = project.ok("plan").out;
    assert!(
        told.contains("! the `set` of shared STRIPE_KEY is hidden by web.STRIPE_KEY at"),
        "{told}"
    );
}

#[test]
fn explain_gives_each_file_and_line() {
    let project = imported_and_edited("[services.web.env]");
    assert_eq!(
        project.ok("explain web WORKERS").out,
        "4\n\nweb.WORKERS  set     .varlace/development.state:6  4\n  hides      config  varlace.toml:14               16\n"
    );
    let source = &project.json("-e production explain web LOG_LEVEL")["sources"][0];
    let places =
        [source, &source["shadows"][0]].map(|origin| json!([origin["written"], origin["line"]]));
    assert_eq!(places, [json!(["warn", 24]), json!(["info", 5])]);
}

#[test]
fn help_is_never_split_from_a_message() {
    let project = Sandbox::with("project = 'p'\nservices.web.env.A = '${{ a; b }}'");
    let title = "web.A: ${{ a; b }} is not a valid expression";
    assert!(project.refuses("list", "invalid_expression").contains(&format!("{title}\n")));
    let report: serde_json::Value =
        run(&mut project.varlace("check --json"), "").out.parse().unwrap();
    assert_eq!(report["errors"][0]["message"], title);
    assert!(report["errors"][0]["help"].as_str().unwrap().starts_with("write a reference"));
}

#[test]
fn in_shed_every_value_is_called_a_secret() {
    let project = Sandbox::with("project = 'p'\ndialect = 'shed'\n[services.web]");
    assert!(project.ok("set web A 12").err.contains("as a secret"));
    let told = succeed(&mut project.varlace("import web -"), "B=12").err;
    assert!(told.contains("Secret: B.\nPlain: none."), "{told}");
}

#[test]
fn a_secret_in_the_config_is_pointed_out_and_not_shown() {
    let project = Sandbox::starter(
        "[services.api.env]\n\
         STRIPE_SECRET_KEY = 'sk_live_0123456789abcdefghij'\n\
         SMTP_PASSWORD = 'poppy'\n\
         DSN = 'pg://app:poppy@${{ host(db) }}'\n\
         MOTTO = 'Always open'\nAUTH_TOKEN = 'Bearer ${{ web.SESSION_KEY }}'\nTOKEN_TTL = 3600\n\
         BUCKET = 'shop-uploads-production-2'\nRULES = '{\"a\": [1, 2]}'\n\
         [environments.development.env]\nADMIN_PASSWORD = 'poppy'",
    );
    let ran = project.ok("check");
    assert_eq!(ran.out, "errors: 0, warnings: 3\n", "{}", ran.err);
    for key in ["STRIPE_SECRET_KEY", "SMTP_PASSWORD", "DSN"] {
        assert!(ran.err.contains(&format!("warning[secret_in_config]: api.{key} ")));
    }
    let all = ran.err + &project.ok("check --json").out;
    assert!(!all.contains("sk_live") && !all.contains("poppy"), "{all}");
}
