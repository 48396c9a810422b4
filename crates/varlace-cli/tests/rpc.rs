//! The line protocol: what cannot be read is answered, and the next line is served.
#![allow(clippy::unwrap_used, clippy::indexing_slicing)]

mod program;

use program::Rpc;
use serde_json::{Value, json};

const GOOD: &str = r#"{"op":"resolve","dialect":"nebula","service":"web","environment":{"services":{"web":{"variables":{"A":"é"}}}}}"#;
const ANSWER: &str = "{\"variables\":{\"A\":\"é\"},\"masked\":{},\"warnings\":[]}\n";

#[track_caller]
fn check_refused(line: impl AsRef<[u8]>, mention: &str) {
    let mut rpc = Rpc::start();
    let answer = rpc.ask(line);
    assert!(answer.contains(mention) && !answer.contains("4471"), "{answer}");
    let answer: Value = serde_json::from_str(&answer).unwrap();
    assert_eq!(
        (&answer["errors"][0]["code"], &answer["warnings"]),
        (&json!("bad_request"), &json!([]))
    );
    assert_eq!(rpc.ask(GOOD), ANSWER);
}

#[test]
fn unreadable_lines() {
    check_refused("", "EOF");
    check_refused("{", "EOF");
    check_refused(b"\xff\xfe{\0", "not UTF-8");
    check_refused(format!("{GOOD} {GOOD}"), "trailing");
    check_refused(GOOD.replace("resolve", "release"), "op: unknown variant, expected");
    check_refused(GOOD.replace("nebula", "heroku"), "standard, nebula, shed, railway");
    check_refused(r#"{"op":"resolve","environment":{}}"#, "missing field `service`");
    check_refused(r#"{"op":"apply","changes":[]}"#, "missing field `environment`");
    let nested = "[".repeat(100_000);
    check_refused(
        format!(r#"{{"op":"apply","changes":[{{"do":"set","key":{nested}"#),
        "recursion limit",
    );
}

#[test]
fn a_misplaced_secret_is_not_quoted() {
    let with = |variable: &str| GOOD.replace("\"é\"", variable);
    check_refused(
        with("4471"),
        "environment.services.web.variables.A: invalid type: integer, expected a string",
    );
    check_refused(with(r#"{"value":"x","secret":"a, expected 4471"}"#), "expected a boolean");
    check_refused(with(r#"{"value":"4471","secert":true}"#), "unknown field `secert`");
    check_refused(with(r#"{"value":"x","parts":["4471"]}"#), "parts");
    check_refused(with(r#"{"value":"x","parts":[{"written":"4471"}]}"#), "drop its `parts`");
}

#[test]
fn a_line_may_have_64_mib_and_no_more() {
    let padded = |length: usize| GOOD.to_owned() + &" ".repeat(length - GOOD.len());
    assert_eq!(Rpc::start().ask(padded(64 << 20)), ANSWER);
    check_refused(padded((64 << 20) + 1), "64 MiB");
}

#[test]
fn a_byte_order_mark_and_crlf_change_nothing() {
    assert_eq!(Rpc::start().ask(format!("\u{feff}{GOOD}\r")), ANSWER);
}

#[test]
fn an_error_says_where_it_is() {
    let request = json!({ "op": "apply", "environment": { "services": { "web": {} } }, "changes": [
        { "do": "set", "service": "web", "key": "A", "value": "1" },
        { "do": "set", "service": "web", "key": "B", "value": "${{ secret() }}é${{ wbe.A }}" },
    ] });
    let answer: Value = serde_json::from_str(&Rpc::start().ask(request.to_string())).unwrap();
    let error = &answer["errors"][0];
    assert_eq!(json!([error["service"], error["key"], error["change"]]), json!(["web", "B", 1]));
    assert_eq!(error["span"], json!({ "start": 17, "end": 29 }));
    assert_eq!(answer.get("environment"), None);
}

#[test]
fn questions_and_forks() {
    let environment = json!({ "shared": { "S": "1" }, "services": {
        "db": { "variables": { "P": { "value": "a/4471", "secret": true } } },
        "web": { "variables": { "U": "pg://u:${{ db.P }}@h" } },
    } });
    let mut rpc = Rpc::start();
    let mut ask = |mut request: Value| {
        request["environment"] = environment.clone();
        let answer = rpc.ask(request.to_string());
        assert_eq!(answer.contains("4471"), request["copy_secrets"] == true, "{answer}");
        serde_json::from_str::<Value>(&answer).unwrap()
    };
    let check = ask(json!({ "op": "check" }));
    assert_eq!((check.get("errors"), &check["warnings"][0]["code"]), (None, &json!("raw_in_url")));
    assert_eq!(
        ask(json!({ "op": "explain", "service": "web", "key": "U" }))["explanation"]["value"],
        "pg://u:***@h"
    );
    assert_eq!(
        ask(json!({ "op": "explain", "service": "web", "key": "V" }))["errors"][0]["code"],
        "unknown_key"
    );
    assert_eq!(
        ask(json!({ "op": "dependents", "service": "db" })),
        json!({ "warnings": [], "dependents": [
            { "service": "web", "key": "U", "by": "reference", "through": { "service": "db", "key": "P" } },
        ] })
    );
    assert_eq!(
        ask(json!({ "op": "dependents", "key": "S" }))["dependents"][0],
        json!({ "service": "db", "key": "S", "by": "inheritance" })
    );
    assert_eq!(
        ask(json!({ "op": "graph" }))["graph"]["edges"],
        json!([{ "from": "web", "to": "db" }])
    );
    assert_eq!(
        ask(json!({ "op": "view" }))["view"]["services"]["db"]["variables"]["P"]["written"],
        "***"
    );
    assert_eq!(
        ask(json!({ "op": "fork", "name": "pr-1", "host": "h" }))["environment"]["host"],
        "h"
    );
    assert_eq!(
        ask(json!({ "op": "fork", "name": "pr-1", "copy_secrets": true }))["environment"]["name"],
        "pr-1"
    );
}
