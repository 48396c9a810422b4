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
