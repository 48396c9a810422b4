//! The grammar of `.env` files.

use std::collections::BTreeMap;

use crate::sandbox::{Sandbox, succeed};

fn project() -> Sandbox {
    Sandbox::with("project = 'p'\nenv.REGION = 'eu'\n[services.web]")
}

/// The values of `web` after an import with these flags, and what it said.
#[track_caller]
fn import(text: &str, flags: &str) -> (BTreeMap<String, String>, String) {
    let project = project();
    let told = succeed(&mut project.varlace(&format!("import web -{flags}")), text).err;
    (project.values("web"), told)
}

#[track_caller]
fn reads(flags: &str, cases: &[(&str, &str)]) {
    for (text, expected) in cases {
        assert_eq!(import(text, flags).0["A"], *expected, "{text}");
    }
}

#[test]
fn backticks_quote() {
    reads("", &[("A=`blue #7`", "blue #7"), ("A=`it's\n\"two\"` # lines", "it's\n\"two\"")]);
}

#[test]
fn backslashes_in_single_quotes_are_as_typed() {
    reads(
        "",
        &[
            ("A='a\\\\b\nc\\\\d'", "a\\\\b\nc\\\\d"),
            ("A='C:\\dir\\'\nB='x'", "C:\\dir\\"),
            ("A='C:\\dir\\' # it's here", "C:\\dir\\"),
            ("A='C:\\\\'", "C:\\\\"),
            ("A='it\\'s'", "it's"),
            ("A='say \\' #1'", "say ' #1"),
            ("A=\"{\\\"a\\\": \\\"b\\\"\n}\"", "{\"a\": \"b\"\n}"),
        ],
    );
}

#[test]
fn the_last_of_two_wins() {
    reads("", &[("A=#fff\nA=", ""), ("A=1\nA=#fff", "#fff"), ("A=1\nA", "1")]);
}

#[test]
fn a_colon_is_read_and_a_bare_key_is_named() {
    let (values, told) = import("A: a: b\nexport HOME_DIR\nPEM=abc\nMIIpoppy9023x\n", "");
    assert!(values["A"] == "a: b" && !values.contains_key("HOME_DIR"));
    assert!(told.contains("no value: HOME_DIR, line 4.") && !told.contains("poppy"), "{told}");
}

#[test]
fn comments_and_line_ends() {
    reads(
        "",
        &[
            ("A=# none", ""),
            ("A= #none", ""),
            ("A=b\t# c", "b"),
            ("A='b'#c", "b"),
            ("A=say \"b #c\" # d", "say \"b #c\""),
            ("A=5\" # inches", "5\""),
            ("export=1\rA=2\rB=3", "2"),
            ("\texport  A = \"b\"  ", "b"),
        ],
    );
}

#[test]
fn an_expression_keeps_its_quotes_and_its_hash() {
    reads(
        "",
        &[
            ("A=${{ NOPE | default('a #b') }} # c", "a #b"),
            ("A=\"${{ NOPE | default(\"b\") }}\"", "b"),
            ("A=\"${{ NOPE | default(\\\"b\\\") }}\"", "b"),
            ("A='${{ NOPE | default('b') }}'", "b"),
        ],
    );
}

#[test]
fn a_shell_variable_of_the_file_is_ambiguous() {
    let text = "DB_USER=app\nA=\"pg://${DB_USER}@h\"";
    let project = project();
    project.write("in", text);
    let told = project.refuses("import web in", "bad_import");
    assert!(told.contains("in:2:") && told.contains("--expand") && told.contains("--literal"));
    reads(" --literal", &[(text, "pg://${DB_USER}@h")]);
    project.ok("import web in --expand");
    project.ok("set web DB_USER other");
    assert_eq!(project.values("web")["A"], "pg://other@h");

    reads("", &[("B=1\nA='$B'", "$B"), ("B=1\nA=\"\\$B\"", "$B"), ("B=1\nA=a$$B", "a$$B")]);
}

#[test]
fn expanding_does_as_a_shell_would_or_refuses() {
    reads(
        " --expand",
        &[
            ("B=1\nA=$B$B-${REGION}", "11-eu"),
            ("B=\nA=${B:-x}/${B-y}/${C-z}", "x//z"),
            ("B=1\nA=${B:?say}${B:-2}", "11"),
            ("A=pa$word", "pa$word"),
        ],
    );
    let project = project();
    for text in ["B=1\nA=${B:+x}", "A=${B:-${C}}", "A=1\nA=${A}2", "B=1\nA=${B", "A=$A:bin"] {
        project.write("in", text);
        assert!(project.refuses("import web in --expand", "bad_import").contains("cannot become"));
    }
}

#[test]
fn expanding_keeps_what_the_file_only_passes_on() {
    let project = project();
    project.append("\nenv.JWT = { required = true }");
    project.ok("set web TOKEN poppy-9023");
    project.write(
        "in",
        "TOKEN=${TOKEN:-changeme}\nPASSED=${PASSED:?}\nNEW=${NEW:-4}\nJWT=\nX=${JWT:-dev}",
    );
    project.refuses("import web in", "bad_import");
    assert!(project.ok("import web in --expand").err.contains("no value: PASSED, TOKEN."));
    project.ok("set web JWT aster-1188");
    let values = project.values("web");
    assert_eq!(
        ["TOKEN", "NEW", "X"].map(|key| values[key].as_str()),
        ["poppy-9023", "4", "aster-1188"]
    );
}

#[test]
fn an_export_has_single_quotes_or_names_the_value() {
    let project = Sandbox::with(
        r#"project = 'p'
        [services.web]
        kind = 'group'
        env = { A = "it's $5", B = 'pa$$word', C = '{"a":"b"}', D = 'a`id`b', E = "it's" }"#,
    );
    let ran = project.ok("resolve web --format dotenv");
    assert_eq!(
        ran.out,
        "B='pa$$word'\nC='{\"a\":\"b\"}'\nD='a`id`b'\nE=\"it's\"\nA=\"it's \\$5\"\n"
    );
    assert!(
        ran.err.matches("warning").count() == 1 && ran.err.contains("web.A may be misread by node")
    );
}
