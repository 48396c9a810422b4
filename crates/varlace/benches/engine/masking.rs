//! The cost of masking a log.

use aho_corasick::AhoCorasick;
use criterion::Criterion;
use serde_json::json;
use varlace::eval::ALPHANUMERIC;
use varlace::redact::{Redactor, forms};
use varlace::{Engine, Environment};

use crate::compare;
use crate::logs::{full_releases, log, mask, secrets};

pub(crate) fn bench(criterion: &mut Criterion) {
    for (count, short) in
        [(10, None), (100, None), (1_000, None), (100, Some("x7Kq")), (1_000, Some("x7Kq"))]
    {
        let secrets: Vec<String> =
            secrets(count, 24, ALPHANUMERIC).into_iter().chain(short.map(String::from)).collect();
        let (redactor, log) = (Redactor::new(&secrets).unwrap(), log(&secrets));
        let bare = AhoCorasick::new(secrets.iter().flat_map(|secret| forms(secret))).unwrap();
        let name = format!("mask_{count}{}", if short.is_some() { "_short" } else { "" });
        compare(criterion, &name, || mask(&redactor, &log, 1), || bare.find_iter(&log).count());
        if (count, short) == (100, None) {
            compare(criterion, "mask_floor", || mask(&redactor, &log, 1), || log.clone());
        }
    }

    // Passwords full of marks have the most forms. Where lines have escapes, the log is searched twice.
    let passwords = secrets(100, 24, &('!'..='~').collect::<String>());
    let plain = String::from_utf8(log(&passwords)).unwrap();
    let quoted: String =
        plain.lines().map(|line| format!("{}\n", json!({ "log": line }))).collect();
    let escaped = &quoted.as_bytes()[..1 << 20];
    let redactor = Redactor::new(&passwords).unwrap();
    let bare = AhoCorasick::new(passwords.iter().flat_map(|secret| forms(secret))).unwrap();
    for (name, log) in [("mask_marks", plain.as_bytes()), ("mask_escaped", escaped)] {
        compare(criterion, name, || mask(&redactor, log, 1), || bare.find_iter(log).count());
    }

    let (keys, repeated) = (secrets(100, 64, ALPHANUMERIC), ["a".repeat(8), "a".repeat(65_536)]);
    let near_misses: Vec<u8> =
        keys.iter().flat_map(|key| key.bytes().take(63)).cycle().take(1 << 16).collect();
    for (name, secrets, text) in
        [("near_misses", &keys[..], near_misses), ("repeats", &repeated, vec![b'a'; 1 << 16])]
    {
        let redactor = Redactor::new(secrets).unwrap();
        compare(criterion, name, || mask(&redactor, &text, 100), || mask(&redactor, &text, 10));
    }

    let engine = Engine::default();
    let build =
        |environment: &Environment| engine.resolve(environment, "web").unwrap().redactor().unwrap();
    for (name, [whole, tenth]) in full_releases() {
        compare(criterion, name, || build(&whole), || build(&tenth));
    }
}
