//! Random text, and what the properties of one write start from.

use proptest::collection::vec;
use proptest::prelude::*;
use proptest::sample::select;
use varlace::{Dialect, Environment, Template};

pub(crate) fn dialect() -> impl Strategy<Value = &'static str> {
    select(&Dialect::PRESETS[..])
}

/// Text that is dense in the marks of the grammar.
pub(crate) fn noise() -> impl Strategy<Value = String> {
    const MARKS: &[&str] = &[
        "${{", "${{", "}}", "}}", "$", "${", "{", "{{", "}", "\"", "'", "\\", "|", "(", ")", ",",
        ".", " ", "\n", "\u{c}", "\u{a0}", "é", "a", "A", "a.A", "secret", "host", "json",
        "default", "inputs", "20", "-",
    ];
    let mark = prop_oneof![20 => select(MARKS).prop_map(str::to_owned), 1 => "[^\0]"];
    vec(mark, 0..14).prop_map(|marks| marks.concat())
}

/// One service `a` with `value` under `A`, and one input `I`.
pub(crate) fn template(value: &str, secret: bool) -> Template {
    let json = serde_json::json!({ "inputs": { "I": { "secret": secret } }, "services": { "a": { "variables": { "A": value } } } });
    serde_json::from_value(json).unwrap()
}

/// Two services, of which `b` references `a`.
pub(crate) fn start() -> Environment {
    let services = serde_json::json!({ "services": {
        "a": { "port": 80, "variables": { "A": "1", "B": "2" } },
        "b": { "variables": { "A": "${{ a.A }}", "C": "3" } },
    } });
    serde_json::from_value(services).unwrap()
}
