//! A person's own values, and those of one run.

use std::fs;

use crate::sandbox::{Sandbox, run};

const LOCAL: &str = ".varlace/.development.local";

fn database_url(user: &Sandbox) -> String {
    user.values("web").remove("DATABASE_URL").unwrap()
}

#[test]
fn they_win_are_followed_and_stay_out_of_all_that_is_committed() {
    let user = Sandbox::starter("").in_git();
    user.ok("set db POSTGRES_PASSWORD tulip-4471 --force");
    user.commit();
    let committed = database_url(&user);
    user.ok("set --local db POSTGRES_PASSWORD p@ss/9023");

    assert_eq!(database_url(&user), "postgresql://postgres:p%40ss%2F9023@localhost:5432/app");
    assert!(!user.read(LOCAL).contains("9023") && !user.read(LOCAL).contains("POSTGRES"));
    assert_eq!(user.git("status --porcelain").out, "");
    assert_eq!(user.ok("plan").out, "Nothing must redeploy.\n");
    assert_eq!(user.ok("--no-local get web DATABASE_URL").out.trim(), committed);
    assert_eq!(user.ok("run db --mask -- printenv POSTGRES_PASSWORD").out, "***\n");
    let listed = user.json("list db");
    let row =
        listed.as_array().unwrap().iter().find(|row| row["key"] == "POSTGRES_PASSWORD").unwrap();
    assert_eq!(
        (&row["written_in"], &row["hides"][0]["written_in"]),
        (&"local".into(), &"state".into())
    );
    assert!(
        user.ok("set db POSTGRES_PASSWORD aster-1188 --force")
            .err
            .contains("hidden by your local value")
    );

    user.ok("unset --local db POSTGRES_PASSWORD");
    assert!(database_url(&user).contains("aster-1188") && !user.path(LOCAL).exists());
    user.refuses("unset --local db POSTGRES_PASSWORD", "unknown_key");
}

#[test]
fn check_does_not_count_them() {
    let user =
        Sandbox::starter("[environments.development.services.web.env]\nKEY = { required = true }");
    user.ok("set --local web KEY tulip");
    assert_eq!(user.values("web")["KEY"], "tulip");
    user.refuses("check", "unset");
}

#[test]
fn a_shared_one_wins_over_an_apps_own_but_not_over_its_local_one() {
    let user = Sandbox::starter(
        "[services.api]\nenv.LOG_LEVEL = 'error'\n[services.apart]\ninherit = false\nenv.LOG_LEVEL = 'own'",
    );
    user.ok("set --local web LOG_LEVEL trace");
    user.ok("set --local --shared LOG_LEVEL debug");
    let levels = ["api", "web", "apart"].map(|app| user.values(app).remove("LOG_LEVEL").unwrap());
    assert_eq!(levels, ["debug", "trace", "own"]);
    assert!(user.ok("explain api LOG_LEVEL").out.contains("shared, local"));
}

#[test]
fn they_need_no_key_and_open_for_nobody_else() {
    let lead = Sandbox::starter("").in_git();
    let stranger = lead.cloned();
    stranger.refuses("get web SESSION_KEY", "missing_key");
    stranger.write("mine.env", "SESSION_KEY=tulip-4471\nDATABASE_URL=sqlite:///app.db\n");
    stranger.ok("import --local web mine.env");
    assert_eq!(stranger.values("web")["SESSION_KEY"], "tulip-4471");
    assert_eq!(stranger.git("status --porcelain .varlace").out, "");

    fs::copy(stranger.path(LOCAL), lead.path(LOCAL)).unwrap();
    lead.refuses("get web SESSION_KEY", "missing_key");
    lead.refuses("set --local web A 1", "missing_key");
    lead.ok("--no-local get web SESSION_KEY");
    lead.ok("set web A 1");
}

#[test]
fn they_are_checked_and_a_broken_one_can_be_dropped() {
    let user = Sandbox::starter("[services.api.env]\nN = { value = 1, type = 'integer' }\nM = 2");
    user.refuses("set --local api N many", "wrong_shape");
    user.refuses("set --local api N ${{nothing.N}}", "unknown_service");
    user.refuses("set --local nothing N 1", "unknown_service");
    user.ok("set --local web N ${{api.M}}");
    user.ok("set --local api N 5");
    user.edit("varlace.toml", "[services.api.env]", "[services.other.env]");

    let refusal = user.refuses("resolve web", "unknown_service");
    assert!(refusal.contains("unset --local web N"), "{refusal}");
    user.ok("unset --local web N");
    assert!(user.ok("get web PORT").err.contains("api.N belong to no service"));
    user.ok("unset --local api N");
}

#[test]
fn they_follow_a_teammates_rename_on_the_branches_that_have_it() {
    let user = Sandbox::starter("").in_git();
    user.ok("set --local web SESSION_KEY tulip-4471");
    user.git("switch --create renamed");
    user.ok("rename web site");
    user.ok("rename site.SESSION_KEY COOKIE_KEY");
    user.commit();
    assert_eq!(user.values("site")["COOKIE_KEY"], "tulip-4471");
    user.git("switch main");
    assert_eq!(user.values("web")["SESSION_KEY"], "tulip-4471");
}

#[test]
fn they_follow_a_rename_without_a_state_and_are_not_overrun_by_one() {
    let user = Sandbox::with("project = 'p'\nservices.web.env = { A = 1, B = 2 }");
    user.ok("set --local web A tulip");
    user.ok("set --local web TAKEN poppy");
    assert!(user.refuses("rename web.B TAKEN", "key_exists").contains("unset --local web TAKEN"));
    user.ok("rename web.A C");
    user.ok("rename web site");
    let values = user.values("site");
    assert_eq!([&values["C"], &values["TAKEN"], &values["B"]], ["tulip", "poppy", "2"]);
}

#[test]
fn a_committed_change_says_that_it_leaves_them() {
    let user = Sandbox::starter("");
    user.ok("set --local web SESSION_KEY tulip-4471");
    assert!(user.ok("rotate web SESSION_KEY").err.contains("only --local changes that"));
    assert!(user.refuses("unset web SESSION_KEY", "unknown_key").contains("only --local"));
}

#[test]
fn they_go_with_their_environment_and_are_named_outside_development() {
    let user = Sandbox::starter("");
    user.ok("-e production set --local web REGION eu");
    assert!(!user.values("web").contains_key("REGION"));
    user.ok("env rename production live");
    let exported = user.ok("-e live resolve web --format json");
    assert!(exported.out.contains("eu") && exported.err.contains("local values of web.REGION"));
    user.ok("env remove live --prune");
    assert!(!user.path(".varlace/.live.local").exists());
}

#[test]
fn a_damaged_file_is_an_error_and_no_reason_to_run_without_it() {
    let user = Sandbox::starter("");
    user.ok("set --local web A 1");
    let text = user.read(LOCAL);
    user.write(LOCAL, text.replace('\n', "\r\n"));
    assert_eq!(user.values("web")["A"], "1");
    for (damaged, code) in [
        (&text[..text.len() - 9], "damaged_state"),
        ("", "damaged_state"),
        (&text.replace("local 1", "local 2"), "newer_format"),
    ] {
        user.write(LOCAL, damaged);
        user.refuses("get web A", code);
    }
}

#[test]
fn a_value_for_one_run_is_followed_masked_and_stored_nowhere() {
    let user = Sandbox::starter(
        "[services.api.env]\n'node.name' = 'a'\nN = { value = 1, type = 'integer' }",
    );
    user.ok("set --local db POSTGRES_DB mine");
    user.ok("set --local db POSTGRES_USER me");
    let before = user.files();
    let ran = user.ok("run web --no-mask --set db.POSTGRES_DB=test --set db.POSTGRES_PASSWORD=a=b -- printenv DATABASE_URL");
    assert_eq!(ran.out, "postgresql://me:a%3Db@localhost:5432/test\n");
    assert_eq!(user.ok("run web --mask --set TOKEN=tulip-4471 -- printenv TOKEN").out, "***\n");
    assert_eq!(user.ok("run api --set node.name=b -- printenv node.name").out, "b\n");
    assert!(before == user.files());

    user.refuses("run api --set N=many -- true", "wrong_shape");
    user.refuses("run web --set db.POSTGRES_BD=test -- true", "unknown_key");
    for wrong in ["bd.POSTGRES_DB=tulip", "tulip"] {
        let ran = run(&mut user.varlace(&format!("run web --set {wrong} -- true")), "");
        assert!(ran.code == Some(2) && !ran.err.contains("tulip"), "{}", ran.err);
    }
}

#[test]
fn they_follow_a_rename_in_a_preview_that_has_no_state() {
    let user = Sandbox::with("project = 'p'\nservices.web.env.A = 'team'\n[environments.'pr-*']");
    user.ok("-e pr-7 set --local web A mine");
    user.ok("rename web.A web.B");
    assert_eq!(user.ok("-e pr-7 get web B").out, "mine\n");
}
