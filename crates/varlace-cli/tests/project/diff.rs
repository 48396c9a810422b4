//! `diff`.

use serde_json::json;

use crate::sandbox::Sandbox;

#[test]
fn a_secret_of_one_is_masked_where_the_other_has_it_as_plain_text() {
    let user = Sandbox::starter("");
    user.ok("set web WORD tulip-4471 --plain");
    user.ok("set web LINK https://a.example/tulip-4471 --plain");
    user.ok("-e production set web WORD tulip-4471 --secret");
    user.ok("-e production set web LINK https://b.example/${{WORD}} --plain");
    user.ok("set --local web MINE 1");

    let (text, diff) =
        (user.ok("diff development production").out, user.json("diff production development"));
    for hidden in ["tulip", "MINE", &user.values("web")["SESSION_KEY"]] {
        assert!(!text.contains(hidden) && !diff.to_string().contains(hidden), "{text}");
    }
    assert_eq!(diff["equal_secrets"], json!([{ "service": "web", "key": "WORD" }]));
    assert!(text.contains("https://a.example/*** -> https://b.example/***"), "{text}");
}

#[test]
fn what_has_no_value_is_lacking_and_an_outside_one_goes_by_its_address() {
    let user = Sandbox::starter(
        "services.api.env = { NEED = { required = true }, B = { from = 'vault:live#b' } }\nservices.mail.enabled = false
        [services.api.env]\nNEED = 'dev'\nA = { from = 'vault:all#a' }\nB = { from = 'vault:dev#b' }\n[services.mail]\nport = 25",
    );
    let diff = user.json("diff development production");
    let lacking = json!({ "environment": "development", "services": ["mail"], "variables": [{ "service": "api", "key": "NEED" }] });
    assert_eq!((&diff["only"][0], &diff["only"][1]["variables"]), (&lacking, &json!([])));
    assert_eq!(diff["equal_secrets"], json!([{ "service": "api", "key": "A" }]));
    assert!(
        user.ok("diff development production")
            .out
            .contains("(from vault:dev#b) -> (from vault:live#b)")
    );
}

#[test]
fn without_a_key_it_says_what_it_could_not_compare() {
    let user = Sandbox::starter("");
    let ran = user.job("", "diff development production").ok();
    let (compared, rest) = ran.out.split_once("Not compared").unwrap();
    assert!(compared.contains("info -> warn") && rest.contains("web.SESSION_KEY"), "{}", ran.out);
    assert!(ran.err.contains("you have no key for production"));
    user.refuses("diff development prod", "unknown_environment");
}
