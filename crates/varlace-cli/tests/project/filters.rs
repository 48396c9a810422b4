//! Tokens, hashes and alphabets in a project.

use crate::sandbox::{Sandbox, succeed};

fn backend() -> Sandbox {
    let project = Sandbox::with(include_str!("../../examples/backend/varlace.toml"));
    project.ok("apply");
    project
}

#[test]
fn a_hash_is_the_same_until_its_password_is_rotated() {
    let project = backend();
    let first = project.values("proxy")["BASIC_AUTH"].clone();
    project.edit("varlace.toml", "\"admin:$", "\"root:$");
    project.ok("apply");
    project.ok("rename admin.PASSWORD WORD");
    assert_eq!(project.values("proxy")["BASIC_AUTH"], first.replace("admin:", "root:"));
    assert!(project.ok("rotate admin WORD").err.ends_with("Redeploy proxy.\n"));
    assert_ne!(project.values("proxy")["BASIC_AUTH"], first.replace("admin:", "root:"));
}

#[test]
fn a_reader_without_the_key_sees_who_has_a_token() {
    let project = backend().in_git();
    let token = r#"${{ '{"role":"job"}' | jwt(auth.JWT_SECRET) }}"#;
    succeed(project.varlace("set proxy TOKEN").arg(token), "");
    project.commit();
    project.ok("rotate auth JWT_SECRET");
    let redeploy = project.json("-e development plan")["redeploy"].clone();
    assert_eq!(redeploy, serde_json::json!([["auth"], ["dashboard", "rest", "web"], ["proxy"]]));
    project.commit();

    let stranger = project.cloned();
    stranger.ok("check");
    assert_eq!(stranger.json("-e development plan --since HEAD~")["redeploy"], redeploy);

    let before = project.values("proxy")["TOKEN"].clone();
    project.ok("rename auth login");
    assert_eq!(project.values("proxy")["TOKEN"], before);
}

#[test]
fn apply_stores_no_draw_that_a_filter_or_a_declaration_would_refuse() {
    for (entry, code) in [
        ("'${{ secret(100) | bcrypt }}'", "filter_failed"),
        ("{ value = '${{ secret() }}', type = 'port' }", "wrong_shape"),
    ] {
        let project = Sandbox::with(&format!("project = 'p'\nservices.web.env.A = {entry}"));
        project.ok("check");
        project.refuses("apply", code);
    }
}

#[test]
fn an_alphabet_with_a_range_works_in_every_environment_once_one_has_drawn_it() {
    // An alphabet is a set, so this has drawn what the range would.
    let config = "project = 'p'\nservices.web.env.A = '${{ secret(16, \"-09\") }}'\n[environments.production]";
    let project = Sandbox::with(&config.replace("-09", "0-9"));
    project.refuses("apply", "misleading_argument");
    project.write("varlace.toml", config);
    project.ok("apply");
    let drawn = project.values("web")["A"].clone();

    project.edit("varlace.toml", "-09", "0-9");
    assert!(project.ok("check").err.contains("warning[misleading_argument]"));
    assert_eq!(project.values("web")["A"], drawn);
    project.ok("rename web site");
    project.ok("rotate site A");
    project.ok("-e production apply");
    assert_eq!(project.values("site -e production")["A"].len(), 16);
}

#[test]
fn a_config_with_a_key_as_a_bare_word_does_not_load() {
    let project =
        Sandbox::with("project = 'p'\n[services.web.env]\nA = '${{ B | default(C) }}'\nC = 'c'");
    assert!(project.refuses("resolve web", "misleading_argument").contains("write web.C"));
}

#[test]
fn a_salt_is_no_secret_to_issue_again() {
    let told = backend().ok("key rotate").err;
    assert!(told.contains("admin.PASSWORD") && !told.contains("BASIC_AUTH"), "{told}");
}
