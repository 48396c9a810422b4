//! Which values the commands make secret.

use serde_json::Value;

use crate::sandbox::{Sandbox, run, succeed};

fn shown(project: &Sandbox, service: &str, key: &str) -> String {
    let values: Value = project.ok(&format!("resolve {service} --json")).out.parse().unwrap();
    values[key].as_str().unwrap().to_owned()
}

#[test]
fn an_ordinary_file_leaves_the_log_readable() {
    let shop = Sandbox::shop();
    let file = "AUTH_ENABLED=true\nFREE_SHIPPING=0\nREDIS_PASSWORD=null\nDB_USER=postgres\nTZ=Europe/Berlin\nPIN=9023\n";
    let told = succeed(&mut shop.varlace("import web -"), file).err;
    assert!(told.ends_with(
        "Secret: PIN.\nPlain: AUTH_ENABLED, DB_USER, FREE_SHIPPING, REDIS_PASSWORD, TZ.\n"
    ));
    shop.ok("set web DBH ${{host(db)}}");
    let log = r#"{"ok":true,"user":null,"at":"2031"} postgresql://localhost Europe/Berlin 190231 "#;
    let masked = succeed(&mut shop.varlace("redact web"), format!("{log}9023")).out;
    assert_eq!(masked, format!("{log}***"));
}

#[test]
fn what_replaces_a_secret_is_secret_until_it_is_called_plain() {
    let shop = Sandbox::shop();
    shop.ok("set web A 1 --secret");
    shop.ok("set --shared B 1 --secret");
    for key in ["A", "B", "SESSION_KEY"] {
        assert!(shop.ok(&format!("set web {key} 234299")).err.contains("as a secret"));
        succeed(&mut shop.varlace("import web -"), format!("{key}=true"));
        assert_eq!(shown(&shop, "web", key), "***");
    }
    shop.ok("set web A 234299 --plain");
    succeed(&mut shop.varlace("import web - --plain B"), "A=2\nB=3");
    assert_eq!([shown(&shop, "web", "A"), shown(&shop, "web", "B")], ["2", "3"]);
}

#[test]
fn a_required_variable_is_judged_like_a_new_one() {
    let project = Sandbox::with("project = 'p'\n[services.web.env]\nREGION = { required = true }");
    assert!(project.ok("set web REGION eu").err.contains("as plain text"));
}

#[test]
fn standard_input_is_secret_until_it_is_called_plain() {
    let shop = Sandbox::shop();
    succeed(&mut shop.varlace("set web A"), "4\n");
    succeed(&mut shop.varlace("set web B --plain"), "4\n");
    assert_eq!([shown(&shop, "web", "A"), shown(&shop, "web", "B")], ["***", "4"]);
}

#[test]
fn import_takes_keys_for_either_side_and_seals_both() {
    let shop = Sandbox::shop();
    shop.write("in", "ROOM=lobby\nDEMO_KEY=marigold");
    shop.refuses("import web in --secret ROOMS", "unknown_key");
    assert_eq!(
        run(&mut shop.varlace("import web in --secret ROOM --plain ROOM"), "").code,
        Some(2)
    );
    let told = shop.ok("import web in --secret ROOM --plain DEMO_KEY").err;
    assert!(told.ends_with("Secret: ROOM.\nPlain: DEMO_KEY.\n"), "{told}");
    assert!(!shop.read(crate::sandbox::STATE).contains("marigold"));
}

#[test]
fn an_empty_secret_shows_as_empty() {
    let shop = Sandbox::shop();
    succeed(&mut shop.varlace("set web TOKEN"), "a");
    succeed(shop.varlace("set web TOKEN").arg(""), "");
    assert_eq!(shown(&shop, "web", "TOKEN"), "");
    for words in ["list web", "explain web TOKEN"] {
        assert!(!shop.ok(words).out.contains("***"), "{words}");
    }
}

#[test]
fn a_templates_answers_are_judged_as_set_judges_them() {
    let shop = Sandbox::shop();
    let keys = ["SMTP_PASSWORD", "WORD", "SITE_NAME", "ROOM", "DEMO_KEY"];
    let inputs = keys.map(|key| format!("[inputs.{key}]\n")).concat();
    let uses = keys.map(|key| format!("{key} = '${{{{ inputs.{key} }}}}'\n")).concat();
    let uses = uses.replace("\nWORD =", "\nADMIN_PASS =");
    shop.write("wiki.toml", format!("{inputs}[services.wiki.env]\n{uses}"));
    let answers = "--input SMTP_PASSWORD=poppy --input WORD=lilac --input SITE_NAME=Handbook --input ROOM=lobby --input DEMO_KEY=aster";
    shop.refuses(&format!("install wiki.toml {answers} --secret ROOMS"), "unknown_key");
    shop.ok(&format!("install wiki.toml {answers} --secret ROOM --plain DEMO_KEY"));
    let config = shop.read("varlace.toml");
    let in_config = ["poppy", "lilac", "Handbook", "lobby", "aster"].map(|it| config.contains(it));
    assert_eq!(in_config, [false, false, true, false, true]);
    assert_eq!(shop.values("wiki")["ADMIN_PASS"], "lilac");
}

#[test]
fn an_answer_is_secret_where_it_becomes_a_password() {
    let shop = Sandbox::shop();
    let inputs = ["A", "B", "C", "D"].map(|key| format!("[inputs.{key}]\n")).concat();
    let uses = "URL = 'pg://app:${{ inputs.A }}@db/shop'
        ARGS = '--password=${{ inputs.B }}'
        OTHER = 'pg://${{ inputs.C }}:${{ secret(32) }}@db/shop'
        GREETING = 'Welcome to the ${{ inputs.D }}'";
    shop.write("wiki.toml", format!("{inputs}[services.wiki.env]\n{uses}"));
    shop.ok("install wiki.toml --input A=poppy --input B=lilac --input C=aster --input D=lobby");
    let config = shop.read("varlace.toml");
    let in_config = ["poppy", "lilac", "aster", "lobby"].map(|it| config.contains(it));
    assert_eq!(in_config, [false, false, true, true]);
}

#[test]
fn a_secret_that_is_a_word_is_pointed_out() {
    let shop = Sandbox::shop();
    let file = "DB_PASSWORD=postgres\nAPI_KEY=poppy-9023\nDSN=pg://app:postgres@db/shop";
    let told = succeed(&mut shop.varlace("import web -"), file).err;
    assert!(told.contains("--plain KEY: DB_PASSWORD, DSN\n"), "{told}");
    for (words, text, has_note) in [
        ("set web A", "1", true),
        ("set web B", "poppy-9023", false),
        ("set web C --plain", "1", false),
    ] {
        let told = succeed(&mut shop.varlace(words), text).err;
        assert_eq!(told.contains("ordinary word"), has_note, "{told}");
    }
}

#[test]
fn get_prints_one_true_value() {
    let shop = Sandbox::shop();
    assert_eq!(
        shop.ok("get web DATABASE_URL").out,
        shop.values("web")["DATABASE_URL"].clone() + "\n"
    );
    assert_eq!(shop.ok("get web TOKEN --json").out, "\"tulip-4471\"\n");
    assert!(shop.refuses("get web TOKN", "unknown_key").contains("did you mean"));
    shop.refuses("-e pr-7 get web SESSION_KEY", "not_drawn");
    std::fs::remove_dir_all(shop.keys()).unwrap();
    assert!(run(&mut shop.varlace("get web TOKEN"), "").err.contains("missing_key"));
}
