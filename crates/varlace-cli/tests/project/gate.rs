//! No write loses a secret, or changes what a database has read, without the flag for that.

use crate::sandbox::{STATE, Sandbox, succeed};

const FIRST_START: &str = "first_start_only";

fn password(project: &Sandbox) -> String {
    project.values("db")["POSTGRES_PASSWORD"].clone()
}

#[test]
fn another_undrawn_secret_does_not_make_a_database_new() {
    let project = Sandbox::starter("[services.db.env]");
    project.append("EXTRA = '${{ secret() }}'");
    project.refuses("rotate db POSTGRES_PASSWORD", FIRST_START);
    project.ok("rotate db POSTGRES_PASSWORD --force");
}

#[test]
fn pruning_does_not_replace_a_databases_password() {
    for value in ["${{ secret(40) }}", "typed-by-hand", "${{ web.SESSION_KEY }}"] {
        let project = Sandbox::starter("[services.db.env]");
        let old = password(&project);
        project.append(&format!("POSTGRES_PASSWORD = '{value}'"));
        project.refuses("apply --prune", FIRST_START);
        project.ok("apply --prune --force");
        assert_ne!(password(&project), old);
    }
}

#[test]
fn a_password_that_a_database_references_is_guarded_too() {
    let project = Sandbox::starter(
        "[services.vault]\nkind = 'group'\nenv.PW = '${{ secret(20) }}'\n\
         [services.db.env]\nPOSTGRES_PASSWORD = '${{ vault.PW }}'",
    );
    project.refuses("rotate vault PW", FIRST_START);
    project.edit("varlace.toml", "secret(20)", "secret(30)");
    project.refuses("apply --prune", FIRST_START);
    project.refuses("set vault PW poppy-9023", FIRST_START);
}

#[test]
fn copying_does_not_change_a_database_that_may_have_started() {
    let project = Sandbox::starter("[environments.'pr-*']");
    project.ok("-e production set db POSTGRES_DB live --force");
    project.refuses("apply --from production", FIRST_START);
    project.ok("-e pr-7 apply --from production");
    assert_eq!(project.values("db -e pr-7")["POSTGRES_DB"], "live");
}

#[test]
fn copying_does_not_hide_a_drawn_secret() {
    let project = Sandbox::starter("");
    project.ok("-e production set web SESSION_KEY poppy-9023");
    project.refuses("apply --from production --copy-secrets", "loses_secret");
    project.ok("apply --from production --copy-secrets --force");
    assert_eq!(project.values("web")["SESSION_KEY"], "poppy-9023");
}

#[test]
fn a_new_database_takes_any_first_values() {
    let project = Sandbox::with("project = 'p'\nservices.db.kind = 'postgres'");
    for words in
        ["set db POSTGRES_DB a", "set db POSTGRES_DB b", "set db POSTGRES_PASSWORD poppy-9023"]
    {
        project.ok(words);
    }
    project.refuses("set db POSTGRES_DB c", FIRST_START);
}

#[test]
fn a_rename_does_not_replace_a_databases_password() {
    let project = Sandbox::starter("");
    project.ok("set db PW x");
    project.refuses("rename db.PW db.POSTGRES_PASSWORD", "key_exists");
}

#[test]
fn a_rename_does_not_hide_a_drawn_key() {
    let project = Sandbox::starter("");
    project.ok("set web OLD x");
    project.refuses("rename web.OLD web.SESSION_KEY", "key_exists");
}

#[test]
fn a_key_that_was_renamed_by_hand_keeps_its_secret() {
    let project = Sandbox::starter("[services.api.env]\nPAY = { required = true }");
    project.ok("set api PAY poppy-9023");
    let session = project.values("web")["SESSION_KEY"].clone();
    project.edit("varlace.toml", "SESSION_KEY =", "COOKIE_KEY =");
    project.edit("varlace.toml", "PAY =", "BILL =");
    project.ok("rename web.SESSION_KEY web.COOKIE_KEY");
    project.ok("rename api.PAY api.BILL");
    assert_eq!(project.values("web")["COOKIE_KEY"], session);
    assert_eq!(project.values("api")["BILL"], "poppy-9023");
}

#[test]
fn a_rename_does_not_change_a_databases_name() {
    let project =
        Sandbox::starter("[services.db.env]\nPOSTGRES_DB = '${{ VARLACE_SERVICE_NAME }}'");
    assert!(project.refuses("rename db main", FIRST_START).contains("in production"));
    project.ok("rename db main --force");
}

#[test]
fn mysqls_own_user_is_read_at_its_first_start() {
    let project = Sandbox::starter(
        "[services.my]\nkind = 'mysql'\nenv.MYSQL_USER = 'app'\nenv.MYSQL_PASSWORD = '${{ secret() }}'",
    );
    project.refuses("rotate my MYSQL_PASSWORD", FIRST_START);
    project.refuses("set my MYSQL_USER other", FIRST_START);
    project.write("in", "MYSQL_USER=other");
    project.refuses("import my in", FIRST_START);
    assert!(project.ok("set my MYSQL_ROOT_HOST %").err.contains("warning[first_start_only]"));
}

#[test]
fn a_templates_service_does_not_get_what_an_earlier_one_left() {
    let project = Sandbox::starter("[services.worker]");
    project.ok("-e production set worker STRIPE_KEY sk_live_4471");
    project.edit("varlace.toml", "[services.worker]", "");
    project.write("template.toml", "[services.worker]");
    let told = project.refuses("install template.toml", "unused_secret");
    assert!(told.contains("worker.STRIPE_KEY") && told.contains("in production"), "{told}");
    project.refuses("rename web worker", "unused_secret");
    project.ok("install template.toml --name worker=jobs");
}

#[test]
fn an_environment_is_renamed_with_its_secrets() {
    let project = Sandbox::starter("[environments.staging]");
    succeed(&mut project.varlace("-e production set web TOKEN"), "poppy-9023");
    let project = project.in_git();
    let secrets = |name: &str| {
        let values = project.values(&format!("web -e {name}"));
        ["SESSION_KEY", "DATABASE_URL", "TOKEN", "LOG_LEVEL"].map(|key| values[key].clone())
    };
    let before = secrets("production");
    project.refuses("env rename production development", "environment_exists");
    project.refuses("env rename production staging", "environment_exists");
    project.refuses("env rename production ../x", "unknown_environment");
    project.ok("env rename production live");
    assert_eq!(secrets("live"), before);
    assert_eq!(project.ok("check").out, "errors: 0, warnings: 0\n");

    project.edit("varlace.toml", "environments.live", "environments.main");
    assert!(project.refuses("check", "unused_state").contains("env rename live NEW"));
    assert!(project.refuses("-e main apply", "unused_state").contains("env rename live main"));
    project.ok("env rename live main");
    assert_eq!(secrets("main"), before);
}

#[test]
fn an_environments_new_name_does_not_change_its_database() {
    let project = Sandbox::starter("[environments.'l*'.services.db.env]\nPOSTGRES_DB = 'other'");
    project.refuses("env rename production live", FIRST_START);
}

#[test]
fn a_draw_does_not_replace_what_a_database_had_before_an_edit() {
    let project = Sandbox::starter("[services.db.env]");
    project.append("POSTGRES_PASSWORD = '${{ secret(24) }}${{ secret(16) }}'");
    project.refuses("apply", FIRST_START);

    let project = Sandbox::with(
        "project = 'p'\nservices.db = { kind = 'postgres', env.POSTGRES_PASSWORD = '${{ web.PW }}' }\n\
         [services.web]\n",
    );
    project.ok("set --shared PW poppy-9023");
    project.append("env.PW = '${{ secret() }}'");
    project.refuses("apply", FIRST_START);
}

#[test]
fn git_knows_a_password_that_the_state_has_no_trace_of() {
    let project = Sandbox::starter("services.db.env.POSTGRES_PASSWORD = 'typed'").in_git();
    project.edit("varlace.toml", "'typed'", "'${{ secret() }}'");
    project.refuses("-e production apply", FIRST_START);
    project.ok("-e production set db POSTGRES_PASSWORD typed");

    let state = project.read(STATE);
    project.edit(STATE, state.lines().find(|line| line.starts_with("db ")).unwrap(), "");
    project.refuses("apply", FIRST_START);
}

#[test]
fn the_same_password_is_no_change() {
    let project = Sandbox::starter("[services.db.env]");
    let old = password(&project);
    project.append("POSTGRES_PASSWORD = { required = true }");
    project.refuses("set db POSTGRES_PASSWORD poppy-9023", FIRST_START);
    project.ok(&format!("set db POSTGRES_PASSWORD {old}"));
    project.ok("apply --prune");
    assert_eq!(password(&project), old);
}

#[test]
fn a_variable_is_not_renamed_into_another_service() {
    Sandbox::starter("").refuses("rename web.SESSION_KEY db.SESSION_KEY", "not_allowed_here");
}
