//! `extends`, `enabled` and `secret` in the config.

use crate::sandbox::Sandbox;

const CONFIG: &str = r#"project = "p"
[env]
A = "base"
B = "base"
C = "base"
[services.web.env]
KEY = "${{ secret(32) }}"
[services.mail]
enabled = false
env.PASSWORD = "${{ secret(32) }}"
[environments."*"]
env = { A = "all", B = "all" }
[environments.production]
env = { A = "live", C = "live" }
[environments.staging]
extends = "production"
env.C = "staged"
[environments."pr-*"]
extends = "staging"
services.mail.enabled = true
services.web.env.SMTP = "${{ host(mail) }}:${{ mail.PASSWORD }}"
"#;

fn printed(user: &Sandbox, environment: &str) -> String {
    user.ok(&format!("-e {environment} apply"));
    user.ok(&format!("-e {environment} run web --no-mask -- printenv A B C")).out.replace('\n', " ")
}

#[test]
fn an_environment_starts_from_the_config_of_another_and_none_of_its_state() {
    let user = Sandbox::with(CONFIG);
    assert_eq!(printed(&user, "production"), "live all live ");
    user.ok("-e production set --shared B set");
    assert_eq!([printed(&user, "staging"), printed(&user, "pr-7")], ["live all staged "; 2]);
    assert_eq!(user.json("diff production staging")["equal_secrets"], serde_json::json!([]));

    user.ok("env rename production live");
    assert_eq!(printed(&user, "pr-7"), "live all staged ");
}

#[test]
fn a_chain_must_end() {
    let user = Sandbox::with(CONFIG);
    user.edit(
        "varlace.toml",
        "[environments.production]",
        "[environments.production]\nextends = 'pr-1'",
    );
    assert!(user.refuses("check", "bad_config").contains("would extend itself"));

    let user = Sandbox::with(
        "project = 'p'\n[environments.production]\n[environments.a]\nextends = 'prodution'",
    );
    assert!(user.refuses("check", "bad_config").contains("did you mean production"));

    let chain = |length: usize| {
        let tables = (1..=length).map(|n| format!("[environments.e{n}]\nextends = 'e{}'\n", n - 1));
        Sandbox::with(&format!("project = 'p'\n[environments.e0]\n{}", String::from_iter(tables)))
    };
    chain(16).ok("check");
    chain(17).refuses("check", "bad_config");
    Sandbox::with(
        "project = 'p'\n[environments.'pr-*']\nextends = 'pr-base'\n[environments.pr-base]",
    )
    .ok("check");
}

#[test]
fn a_service_exists_only_where_it_is_enabled() {
    let user = Sandbox::with(CONFIG);
    assert!(
        !user.ok("apply").err.contains("mail")
            && user.ok("-e pr-7 apply").err.contains("mail.PASSWORD")
    );
    user.ok("check");
    user.refuses("resolve mail", "unknown_service");

    user.edit("varlace.toml", "KEY =", "WRONG = '${{ mail.PASSWORD }}'\nKEY =");
    assert!(user.refuses("check", "unknown_service").contains("mail has `enabled = false` here"));
}

#[test]
fn one_that_is_not_enabled_keeps_its_name_and_can_be_renamed() {
    let user = Sandbox::with(CONFIG);
    user.ok("apply");
    user.ok("-e pr-7 apply");
    let password = user.ok("-e pr-7 get mail PASSWORD").out;
    user.write("mail.toml", "[services.mail]\nport = 25");
    user.refuses("install mail.toml", "service_exists");
    user.refuses("rename web mail", "service_exists");

    user.ok("rename mail.PASSWORD TOKEN");
    user.ok("rename mail inbox");
    assert_eq!(user.ok("-e pr-7 get web SMTP").out, format!("svc-inbox:{password}"));
    user.ok("check");

    user.edit("varlace.toml", "services.inbox.enabled = true\nservices.web", "# ");
    user.refuses("-e pr-7 apply", "unused_secret");
}

#[test]
fn what_the_config_calls_secret_is_never_guessed_plain() {
    let user = Sandbox::with(
        "project = 'p'\n[env]\nA = { optional = true, secret = true }\n[services.web.env]\nB = { secret = true }",
    );
    user.refuses("resolve web", "unset");
    for words in ["set web A on", "set --shared B on", "set --local web B off"] {
        assert!(user.ok(words).err.contains("as a secret"), "{words}");
    }
    assert!(user.ok("set web C on").err.contains("as plain text"));

    user.append("\nD = { value = 'tulip', secret = true }");
    assert!(!user.refuses("check", "bad_config").contains("tulip"));
}

#[test]
fn a_template_has_none_of_these() {
    let user = Sandbox::starter("");
    for table in [
        "enabled = false",
        "env.A = { required = true, secret = true }",
        "env.A = { value = 'a', file = true }",
    ] {
        user.write("template.toml", format!("[services.wiki]\n{table}"));
        user.refuses("install template.toml", "bad_config");
    }
}
