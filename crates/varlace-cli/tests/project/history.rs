//! `check` and `plan` against git.

use std::fs;
use std::os::unix::fs::symlink;

use serde_json::{Value, json};

use crate::sandbox::{Ran, STATE, Sandbox, run, succeed};

const PRODUCTION: &str = ".varlace/production.state";

fn redeploy(ran: &Ran) -> Value {
    assert_eq!(ran.code, Some(0), "{}", ran.err);
    ran.out.parse::<Value>().unwrap()["redeploy"].clone()
}

#[test]
fn a_state_that_git_has_is_not_drawn_again() {
    let project = Sandbox::starter("").in_git();
    fs::remove_file(project.path(PRODUCTION)).unwrap();
    for words in
        ["check", "plan", "-e production apply", "-e production run web -- true", "rename db main"]
    {
        let told = project.refuses(words, "missing_state");
        assert!(told.contains(&format!("git checkout HEAD -- {PRODUCTION}")), "{told}");
        assert!(told.contains("env remove production --prune"), "{told}");
    }
    let told = run(project.varlace("-C project check").current_dir(project.path("..")), "").err;
    assert!(told.contains(&format!("HEAD -- project/{PRODUCTION}")), "{told}");
    project.refuses("env remove production", "needs_prune");
    project.ok("env remove production --prune");
    project.ok("check");
    assert_eq!(project.git("status --porcelain").out, format!(" D {PRODUCTION}\n"));

    project.ok("-e production apply");
    project.ok("set web WORKERS 4");
    fs::remove_file(project.path(PRODUCTION)).unwrap();
    project.refuses("check", "missing_state");
}

#[test]
fn a_plan_covers_every_environment_and_says_what_it_leaves_out() {
    let project = Sandbox::starter("[environments.'pr-*']");
    project.ok("-e pr-7 apply");
    let project = project.in_git();
    project.ok("-e production rotate web SESSION_KEY");
    project.ok("env remove pr-7 --prune");
    let ran = project.ok("plan");
    let lines: Vec<&str> = ran.out.lines().filter(|line| !line.starts_with(['-', '~'])).collect();
    assert_eq!(
        lines,
        [
            "[development] unchanged",
            "[pr-7]",
            "Removed",
            "  db, web",
            "[production]",
            "Wave 1",
            "  web  SESSION_KEY"
        ]
    );
    assert!(ran.err.contains("leaves out any pr-* that has no state"), "{}", ran.err);
    assert_eq!(project.json("plan")["environments"]["production"]["redeploy"], json!([["web"]]));
    assert!(project.ok("-e development plan").err.contains("leaves out pr-7; production"));
}

#[test]
fn a_plan_shows_a_service_that_can_no_longer_be_released() {
    let project = Sandbox::starter("").in_git();
    project.append("services.web.env.MAIL_KEY = { required = true }");
    let told = project.ok("-e production plan").out;
    assert!(told.contains("Cannot be released\n  web") && !told.contains("Nothing"), "{told}");
}

#[test]
fn a_plan_in_a_worktrees_hook_finds_the_project() {
    let project = Sandbox::starter("");
    fs::create_dir(project.path("deploy")).unwrap();
    for name in ["varlace.toml", ".varlace"] {
        fs::rename(project.path(name), project.path("deploy").join(name)).unwrap();
    }
    let project = project.in_git();
    project.git("worktree add ../other");
    project.ok("-C ../other/deploy rotate web SESSION_KEY");
    let mut hook = project.varlace("-C deploy -e development plan --json");
    hook.current_dir(project.path("../other")).env("GIT_DIR", project.path(".git/worktrees/other"));
    assert_eq!(redeploy(&run(&mut hook, "")), json!([["web"]]));
}

#[test]
fn a_file_that_git_cannot_give_is_not_taken_for_absent() {
    for name in ["varlace.toml", STATE] {
        let project = Sandbox::starter("").in_git();
        let id = project.git(&format!("rev-parse HEAD:{name}")).out;
        fs::remove_file(project.path(&format!(".git/objects/{}/{}", &id[..2], id[2..].trim())))
            .unwrap();
        assert!(project.refuses("plan", "git").contains(id.trim()));
    }
}

#[test]
fn gits_own_refusal_is_shown() {
    let project = Sandbox::starter("[environments.staging]").in_git();
    for words in ["plan", "check", "-e staging apply"] {
        let ran = run(
            project
                .varlace(words)
                .env("GIT_TEST_ASSUME_DIFFERENT_OWNER", "1")
                .env("GIT_CONFIG_NOSYSTEM", "1"),
            "",
        );
        assert!(ran.code == Some(1) && ran.err.contains("safe.directory"), "{words}: {}", ran.err);
    }
}

#[test]
fn a_shallow_clone_is_named() {
    let project = Sandbox::starter("").in_git();
    project.ok("set web WORKERS 4");
    project.commit();
    project.git(&format!("clone --depth=1 file://{} ../clone", project.path("").display()));
    assert!(project.refuses("-C ../clone plan --since HEAD~", "git").contains("shallow"));
}

#[test]
fn the_fix_of_a_broken_config_is_planned() {
    for broken in ["[oops", "services.web.env.A = '${{ oops'"] {
        let project = Sandbox::starter("");
        project.append(broken);
        let project = project.in_git();
        project.edit("varlace.toml", broken, "");
        let ran = project.ok("-e production plan --json");
        assert!(ran.err.contains("does not load"), "{}", ran.err);
        assert_eq!(redeploy(&ran), json!([["db"], ["web"]]));
    }
}

#[test]
fn a_plan_follows_links() {
    let project = Sandbox::starter("[services.api]\nfile = 'varlace.toml'");
    fs::create_dir(project.path("real")).unwrap();
    for (name, target) in [("varlace.toml", "real/config"), (".varlace", "./real/../real/states")] {
        fs::rename(project.path(name), project.path(target)).unwrap();
        symlink(target, project.path(name)).unwrap();
    }
    let project = project.in_git();
    assert_eq!(project.ok("plan").out, "Nothing must redeploy.\n");
    project.edit("real/config", "3000", "4000");
    assert_eq!(redeploy(&project.ok("-e production plan --json")), json!([["web"]]));

    project.write("../api.toml", "env.A = 1");
    project.edit("real/config", "'varlace.toml'", "'../api.toml'");
    project.commit();
    let told = succeed(&mut project.varlace("plan"), "").err;
    assert!(told.contains("../api.toml is outside this repository"), "{told}");
}

#[test]
fn git_is_not_given_the_key() {
    let shop = Sandbox::shop().in_git();
    shop.stand_in("git", r#"echo "[$VARLACE_KEY]" >> "$XDG_CONFIG_HOME/seen"; exit 1"#);
    let key = shop.ok("key show").out;
    run(shop.varlace("plan").env("VARLACE_KEY", key.trim()), "");
    let seen = shop.read("../config/seen");
    assert!(seen.starts_with("[]") && !seen.contains("varlace-key"));
}

#[test]
fn an_import_from_a_nested_repository_has_the_projects_commit() {
    let config = "project = 'p'\nservices.web.env.SHA = '${{ VARLACE_GIT_COMMIT_SHA }}'";
    let project = Sandbox::with(config).in_git();
    project.write("in.json", project.ok("resolve web --format json").out);
    project.git("init nested");
    project.git("-C nested commit --allow-empty --message=other");
    assert!(project.ok("-C nested import web in.json").err.contains("Unchanged: SHA"));
}
