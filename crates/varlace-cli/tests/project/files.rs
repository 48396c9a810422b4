//! Files as people save them.

use std::fs::File;

use crate::sandbox::{STATE, Sandbox};

const CONFIG: &str = "project = 'café'\n[services.web]\nfile = 'web.toml'\n[services.web.env]\nN = 1.10\nHEX = 0xFF\nON = true\nDAY = 2026-01-02\nLINES = '''\nà\nb'''\nKEY = '${{ secret() }}'\n";
const TEMPLATE: &str =
    "[inputs.N]\ndefault = 1.50\n[services.app.env]\nA = '''${{ inputs.N }}\né'''\n";

#[test]
fn a_byte_order_mark_crlf_and_no_final_newline_change_nothing() {
    let clean = Sandbox::with(CONFIG);
    clean.write("web.toml", "[env]\nF = 'ñ'\nI = 1_000\n");
    clean.write("template.toml", TEMPLATE);
    clean.ok("apply");
    let values = clean.values("web");
    assert_eq!(
        ["N", "HEX", "ON", "DAY", "LINES", "F", "I"].map(|key| values[key].as_str()),
        ["1.10", "0xFF", "true", "2026-01-02", "à\nb", "ñ", "1_000"]
    );

    for name in ["varlace.toml", "web.toml", "template.toml", STATE] {
        clean.write(name, format!("\u{feff}{}", clean.read(name).trim_end().replace('\n', "\r\n")));
    }
    let before = clean.files();
    assert_eq!(clean.values("web"), values);
    clean.ok("install template.toml");
    assert_eq!((clean.values("web"), clean.values("app")["A"].as_str()), (values, "1.50\né"));
    assert!(
        !clean.read("varlace.toml").replace("\r\n", "").contains('\n')
            && before[&clean.path(STATE)] == clean.read(STATE).as_bytes()
    );
}

#[test]
fn another_encoding_is_named() {
    let project = Sandbox::with("");
    project.write(
        "varlace.toml",
        Vec::from_iter("\u{feff}project = 'p'".encode_utf16().flat_map(u16::to_le_bytes)),
    );
    assert!(project.refuses("list", "bad_encoding").contains("UTF-16"));
    project.write("varlace.toml", b"\nproject = 'caf\xe9'");
    assert!(
        project
            .refuses("list", "bad_encoding")
            .contains("varlace.toml:2: this is an encoding such as Windows-1252")
    );
}

#[test]
fn a_huge_file_is_refused_unread() {
    let project = Sandbox::with("");
    File::create(project.path("varlace.toml")).unwrap().set_len(1 << 40).unwrap();
    assert!(crate::sandbox::run(&mut project.varlace("list"), "").err.contains("over 64 MiB"));
}

#[test]
fn a_fault_is_underlined_in_its_file() {
    for (line, code, underlined) in [
        ("A = 'é ${{ secret(1) }}'", "out_of_range", "\n  |        ^^^^^^^^^^^^^^^^\n"),
        ("A = \"\\t${{ NOPE }}\"", "unknown_key", "\n  |     ^^^^^^^^^^^^^^^\n"),
        ("A = '${{\u{a0}B }}'", "invalid_expression", "${{ \\u{a0}B }}"),
        ("1A = 'x'", "invalid_key", "\n  | ^^\n"),
        ("a.b = 'x'", "bad_config", "\n  | ^\n"),
        ("[services.api.envs]", "bad_config", "\n  |               ^^^^\n"),
    ] {
        let shown = Sandbox::with(&format!("project = 'p'\n[services.web.env]\n{line}"))
            .refuses("resolve web", code);
        assert!(shown.contains("varlace.toml:3:") && shown.contains(underlined), "{shown}");
    }
}
