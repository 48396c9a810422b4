//! Which forms of a secret are masked.

use varlace_redact::Redactor;

#[track_caller]
fn check(secret: &str, log: &str, expected: &str) {
    let masked = Redactor::new([secret]).map(|redactor| redactor.redact(log.as_bytes()));
    assert_eq!(masked.as_deref().map(String::from_utf8_lossy), Ok(expected.into()));
}

#[test]
fn a_form_needs_eight_bytes() {
    check("a b", "a b, a%20b, a+b, YSBi", "***, a%20b, a+b, YSBi");
    check("a b c", "a%20b%20c, a+b+c, YSBiIGM=", "***, a+b+c, ***");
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
