//! Files as people save them.

use std::fs::{self, File};
use std::os::unix::fs::{PermissionsExt, symlink};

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
fn a_file_to_parse_may_have_8_mib_and_no_more() {
    let padded = |start: &str, length: usize| start.to_owned() + &"x".repeat(length - start.len());
    let config = "project = 'p'\nservices.web = {}\n#";
    let project = Sandbox::with(&padded(config, 8 << 20));
    project.write("big.env", padded("A=1\n#", (8 << 20) + 1));
    assert!(
        project.refuses("import web big.env", "file_too_large").contains("big.env is over 8 MiB")
    );
    project.write("varlace.toml", padded(config, (8 << 20) + 1));
    assert!(project.refuses("list", "file_too_large").contains("varlace.toml is over 8 MiB"));
}

#[test]
fn a_fault_far_down_a_file_has_its_line() {
    let project =
        Sandbox::with(&format!("project = 'p'{}env.A = 'é${{{{'\n", "\n# é".repeat(5_000) + "\n"));
    let told = project.refuses("list", "unterminated");
    assert!(
        told.contains("varlace.toml:5002:11") && told.contains("5002 | env.A = 'é${{'"),
        "{told}"
    );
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

#[test]
fn a_link_stays_and_its_target_is_written_with_its_mode() {
    let project = Sandbox::starter("");
    fs::create_dir(project.path("../real")).unwrap();
    for (name, target) in [("varlace.toml", "../real/config"), (STATE, "../real/state")] {
        fs::rename(project.path(name), project.path(target)).unwrap();
        fs::set_permissions(project.path(target), PermissionsExt::from_mode(0o640)).unwrap();
        symlink(project.path(target), project.path(name)).unwrap();
    }
    project.ok("set web WORKERS 4");
    project.ok("rename web site");
    for (name, target, new) in [
        ("varlace.toml", "../real/config", "services.site"),
        (STATE, "../real/state", "site WORKERS"),
    ] {
        assert!(project.path(name).is_symlink() && project.read(target).contains(new), "{name}");
        assert_eq!(project.path(target).metadata().unwrap().permissions().mode(), 0o100_640);
    }
}

#[test]
fn what_a_kill_leaves_is_ignored_and_then_removed() {
    let project = Sandbox::starter("").in_git();
    project.write(".varlace/.production.state.staged", "cut short");
    project.write(".varlace/.production.state.backup", "the user's");
    assert_eq!(project.git("status --porcelain").out, "");
    project.ok("set web WORKERS 4");
    assert!(!project.path(".varlace/.production.state.staged").exists());
    assert!(project.path(".varlace/.production.state.backup").exists());
}

#[test]
fn a_port_may_be_in_quotes() {
    let project = Sandbox::with("project = 'p'\nservices.web.port = '3000'");
    assert_eq!(project.values("web")["PORT"], "3000");
    project.edit("varlace.toml", "3000", "65536");
    assert!(project.refuses("list", "bad_config").contains("up to 65535"));
}

#[test]
fn a_file_of_secrets_that_is_named_by_mistake_is_not_quoted() {
    for (text, place) in [
        ("A=1\nSTRIPE_KEY=sk_live_poppy\n", ".env:2:12"),
        ("poppy='sk_live_poppy'\nenv='poppy, expected'\n", ".env:"),
    ] {
        let project = Sandbox::with("project = 'p'\n[services.web]");
        project.write(".env", text);
        let installed = project.refuses("install .env", "bad_config");
        project.append("\nfile = '.env'");
        for told in [installed, project.refuses("list", "bad_config")] {
            assert!(told.contains(place) && !told.contains("poppy"), "{told}");
        }
    }
}
