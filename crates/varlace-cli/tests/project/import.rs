//! `import`, and what an export refuses.

use crate::sandbox::{Sandbox, succeed};

const ENV: &str = r#"# a comment
export A = spaced  # and a comment
EMPTY=
DOLLARS=ab$$cd
SHELL_LIKE="$HOME/${USER}"
HASH=a#b
COLOUR=#fff
QUOTED_HASH="a # b"
JSON={"a": "x\"y\\z\n", "b": "c #d"}
UNC=\\server\share\
SINGLE='a\\b\n $c'
ESCAPES="a\nb\"c"
PEM="-----BEGIN KEY-----
EMPTY=\\
-----END KEY-----"
BARE=${{ db.DATABASE_URL }}
IN_QUOTES='${{ db.DATABASE_URL }}'
"#;

#[test]
fn a_dotenv_file_reads_as_people_mean_it() {
    for text in [ENV.to_owned(), format!("\u{feff}{}", ENV.trim_end().replace('\n', "\r\n"))] {
        let shop = Sandbox::shop();
        let told = succeed(&mut shop.varlace("import worker - --plain JSON"), text).err;
        let values = shop.values("worker");
        for (key, expected) in [
            ("A", "spaced"),
            ("EMPTY", ""),
            ("DOLLARS", "ab$$cd"),
            ("SHELL_LIKE", "$HOME/${USER}"),
            ("HASH", "a#b"),
            ("COLOUR", "#fff"),
            ("QUOTED_HASH", "a # b"),
            ("JSON", r#"{"a": "x\"y\\z\n", "b": "c #d"}"#),
            ("UNC", r"\\server\share\"),
            ("SINGLE", r"a\\b\n $c"),
            ("ESCAPES", "a\nb\"c"),
            ("PEM", "-----BEGIN KEY-----\nEMPTY=\\\n-----END KEY-----"),
            ("BARE", &values["DATABASE_URL"]),
            ("IN_QUOTES", &values["DATABASE_URL"]),
        ] {
            assert_eq!(values[key], expected, "{key}");
        }
        assert!(
            told.contains("Secret: DOLLARS, ESCAPES, HASH, PEM, QUOTED_HASH, SHELL_LIKE, SINGLE, UNC.\nPlain: A, BARE, COLOUR, EMPTY, IN_QUOTES, JSON.")
                && told.contains("DOLLARS, SHELL_LIKE, SINGLE"),
            "{told}"
        );
    }
}

#[test]
fn json_numbers_and_booleans_are_their_text() {
    let shop = Sandbox::shop();
    succeed(
        &mut shop.varlace("import web - --literal"),
        r#"{"A": 1.10, "B": true, "C": 1e999, "D": "\u00e9${{"}"#,
    );
    assert_eq!(
        ["A", "B", "C", "D"].map(|key| shop.values("web")[key].clone()),
        ["1.10", "true", "1e999", "é${{"]
    );
}

#[test]
fn a_broken_file_imports_nothing_and_is_not_quoted() {
    let shop = Sandbox::shop();
    for (text, code, place) in [
        (&b"A=1\npoppy 9023"[..], "bad_import", "in:2:"),
        (b"A=1\n\nB='poppy", "bad_import", "in:3:"),
        (b"A=1\npoppy!=9023", "bad_import", "in:2:"),
        (b"{\"A\": 1,\n\"B\": {\"poppy\": 1}}", "bad_import", "in:2:"),
        (b"[\"poppy\"]", "bad_import", "in:1:"),
        (b"A=1\nB=poppy\xe9", "bad_encoding", "in:2:"),
        (b"A=1\nB=poppy${{ poppy! }}", "invalid_expression", "web.B"),
    ] {
        shop.write("in", text);
        let told = shop.refuses("import web in", code);
        assert!(told.contains(place) && !told.contains("poppy"), "{told}");
    }
    shop.write("in", "A=1");
    shop.refuses("import web in --plain B", "unknown_key");
}

#[test]
fn an_example_file_blanks_no_secret() {
    let project = Sandbox::starter("services.web.env.MAIL_KEY = { required = true }");
    project.ok("set web STRIPE_KEY sk_test_4471");
    let before = project.files();
    let example = "STRIPE_KEY=\nSESSION_KEY=\nDATABASE_URL=''\n";
    let told = succeed(&mut project.varlace("import web -"), example).err;
    assert!(told.contains("required value: DATABASE_URL, SESSION_KEY, STRIPE_KEY."), "{told}");
    for words in ["-e production import web -", "-e production import --shared -"] {
        succeed(&mut project.varlace(words), "MAIL_KEY=");
    }
    assert!(before == project.files());
    let told = succeed(&mut project.varlace("import web -"), "LOG_LEVEL=\nSTRIPE_KEY=other").err;
    assert!(told.contains("Replaced a secret: STRIPE_KEY."), "{told}");
    assert_eq!(project.values("web")["LOG_LEVEL"], "");
}

#[test]
fn masked_values_are_refused() {
    let project = Sandbox::starter("services.web.env.SIGNED = 'v2.${{ SESSION_KEY }}'");
    project.write("all", project.ok("resolve web --json").out);
    project.write("url", "DSN=postgresql://postgres:***@db/app");
    project.write("part", "SIGNED=v2.***");
    for file in ["all", "url", "part"] {
        let told = project.refuses(&format!("-e production import web {file}"), "bad_import");
        assert!(told.contains("*** in place of a secret"), "{told}");
    }
    succeed(&mut project.varlace("import web -"), "BANNER='*** closed ***'");
}

#[test]
fn importing_a_services_own_export_changes_nothing() {
    let project =
        Sandbox::starter("[services.api.env]\nAT = '${{ VARLACE_GIT_COMMIT_SHA }}'").in_git();
    succeed(&mut project.varlace("set --shared ODD"), "it's ${{ \"$A\" }} \\");
    project.ok("set web FROM_PORT $PORT");
    let before = project.files();
    for (service, format) in
        [("web", "dotenv"), ("web", "json"), ("api", "dotenv"), ("db", "dotenv")]
    {
        let export = project.ok(&format!("resolve {service} --format {format}")).out;
        let told = succeed(&mut project.varlace(&format!("import {service} -")), export).err;
        assert!(before == project.files() && told.contains("Imported 0"), "{told}");
    }
    succeed(&mut project.varlace("import web -"), "VARLACE_ENVIRONMENT_NAME=staging\nPORT=4000");
    let values = project.values("web");
    assert_eq!((&*values["VARLACE_ENVIRONMENT_NAME"], &*values["PORT"]), ("development", "4000"));
}

#[test]
fn ciphertext_is_refused() {
    let project = Sandbox::starter("");
    for text in [
        "DOTENV_PUBLIC_KEY=\"03ab\"\nKEY=\"encrypted:BDmade0up+ciphertext/0123456789==\"",
        "A=1\nKEY=ENC[AES256_GCM,data:bWFkZQ==,iv:dXA=,tag:dXA=,type:str]",
        "{\"sops\": {},\n\"KEY\": \"ENC[AES256_GCM,data:bWFkZQ==,type:str]\"}",
    ] {
        project.write("in", text);
        let told = project.refuses("import web in --literal", "bad_import");
        assert!(told.contains("in:2:") && told.contains("decrypt"), "{told}");
    }
    succeed(&mut project.varlace("import web -"), "MODE=encrypted:true");
}

#[test]
fn bash_keeps_more_names_for_itself() {
    let project = Sandbox::with("project = 'p'\n[services.web.env]\nDIRSTACK = 1\nBASH_SOURCE = 1");
    let told = project.refuses("resolve web --format shell", "unfit_for_format");
    assert!(told.contains("web.DIRSTACK") && told.contains("web.BASH_SOURCE"));
}

#[test]
fn a_format_refuses_by_name_what_it_cannot_hold() {
    let project = Sandbox::with(
        "project = 'p'\ndialect = 'railway'\n[services.Web.env]\n'a.b' = 1\nUID = 1\nPEM = \"a\\nb\"",
    );
    let shell = project.refuses("resolve Web --format shell", "unfit_for_format");
    assert!(shell.contains("Web.a.b") && shell.contains("Web.UID"));
    assert!(project.refuses("resolve Web --format docker", "unfit_for_format").contains("Web.PEM"));
    assert!(
        project.refuses("resolve Web --format kubernetes", "unfit_for_format").contains("Web-env")
    );
}
