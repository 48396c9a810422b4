//! Which forms of a secret are masked.

use varlace_redact::Redactor;

#[track_caller]
fn check(secret: &str, log: &str, expected: &str) {
    let masked = Redactor::new([secret]).map(|redactor| redactor.redact(log.as_bytes()));
    assert_eq!(masked.as_deref().map(String::from_utf8_lossy), Ok(expected.into()));
}

#[test]
fn a_short_secret_is_masked_as_a_whole_word() {
    check("app", "happy apps my_app app-1 ‘app’ 是app。", "happy apps my_app ***-1 ‘***’ 是***。");
    check(
        "4471",
        "pin=\x1b[33m4471\x1b[39m a\\n4471 %4471%",
        "pin=\x1b[33m***\x1b[39m a\\n*** %***%",
    );
    check("a b", "a b, a%20b, a+b, data%20base", "***, ***, ***, data%20base");
    check("tulip\n", "[tulip] tulips", "[***] tulips");
}

#[test]
fn base64_needs_eight_bytes() {
    check("a b", "YSBi", "YSBi");
    check("a b c", "YSBiIGM=", "***");
}

#[test]
fn a_longer_secret_is_masked_anywhere() {
    check("tulip-44", "xtulip-44x C:\\tulip-44", "x***x C:\\***");
    check("4471beef", "LIKE '%4471beef%'", "LIKE '%***%'");
}

#[test]
fn a_log_that_ends_inside_a_secret() {
    check("tulip-4471", "a tulip-44", "a ***");
    check("tulip-4471", "a tulip-4", "a tulip-4");
    check("tulip-4471", "a tulip-44 b", "a tulip-44 b");
    check("correct horse battery", "that is correct\n", "that is correct\n");
    check("Tr0ub'dor-horse9", r"a Tr0ub\'dor-h", "a ***");
    check("Tr0ub4dor+horse9", r"a Tr0ub4dor\u00", r"a ***\u00");
}

#[test]
fn any_mix_of_escapes() {
    let secret = r#"x$9'K&m"<é\p q"#;
    for printed in [
        r#"x\$9\'K\&m\"\<\303\251\\p\ q"#,
        r#"x$$9''K&m"<é\p q"#,
        r#"x$9'\''K&m"<é\p q"#,
        r#"x$9'"'"'K&m"<é\p q"#,
        r#"x$9'K&m""<é\p q"#,
        r"x$9&#39;K&amp;m&quot;&lt;&#xE9;\p q",
        r"x$9\u0027K\u0026m\u0022\u003C\u00E9\\p q",
        r#"x$9'K&m\"<\xE9\\p q"#,
        r#"x$9'K&m\\\"<\\u{e9}\\\\p q"#,
        "x$9'K&m\"<é\\p\\\n  \\ q",
        r#"x\$9'K&m\"<\x{e9}\\p q"#,
        "x%249%27K%26m%22%3c%c3%a9%5cp+q",
        "x$9'K\x1b[01;31m\x1b[K&m\x1b[m\"<é\\p\r\n    q",
    ] {
        check(secret, &format!("[{printed}]"), "[***]");
    }
}

#[test]
fn a_secret_that_itself_looks_escaped() {
    let secret = r"a\nb%41c&lt;d";
    for printed in [r"a\\nb%41c\u0026lt;d", r"a\nb%41c&amp;lt;d", "a%5Cnb%2541c%26lt%3Bd"] {
        check(secret, printed, "***");
    }
}

#[test]
fn base64_that_is_wrapped_or_escaped() {
    let start = "QUFB".repeat(17);
    for wrap in ["\n", "\r\n", "\n    ", "\\n"] {
        check(
            "quince-80417",
            &format!("{start}cXVpbmNl{wrap}LTgwNDE3\n"),
            &format!("{start}***\n"),
        );
    }
    check("???>>>???", r"Pz8%2FPj4%2BPz8%2F Pz8\/Pj4\u002BPz8\/", "*** ***");
}

#[test]
fn json_as_four_languages_escape_it() {
    let secret = "é</\u{7f}\u{2028}😀";
    check(secret, r"\u00e9</\u007f\u2028\ud83d\ude00", "***");
    check(secret, "é\\u003c/\u{7f}\\u2028😀", "***");
    check(secret, "\\u00e9<\\/\u{7f}\\u2028\\ud83d\\ude00", "***");
}

#[test]
fn url_safe_base64() {
    check("???>>>???", "Pz8/Pj4+Pz8/ Pz8_Pj4-Pz8_", "*** ***");
}

#[test]
fn a_secret_that_was_saved_with_a_line_ending() {
    check("tulip-4471\r\n", "[tulip-4471]", "[***]");
}

#[test]
fn a_urls_password() {
    check("redis://:p@ss:word@h/0", "p@ss:word", "***");
    check("pg://u:p/ss#word@h/db", "p/ss#word", "***");
    check("https://u:password@h/a@b", "password@h", "***@h");
    check("https://example.com:8443/hook", "example.com:8443", "example.com:8443");
}
