//! Real requests and answers fit the published JSON Schemas.
#![allow(clippy::unwrap_used, clippy::indexing_slicing)]

mod program;

use boon::{Compiler, Schemas};
use program::Rpc;
use serde_json::{Value, json};

fn validate(name: &str, value: &Value) -> Result<(), String> {
    let file = format!("{}/../../docs/rpc/{name}.schema.json", env!("CARGO_MANIFEST_DIR"));
    let mut schemas = Schemas::new();
    let schema = Compiler::new().compile(&file, &mut schemas).unwrap();
    schemas.validate(value, schema).map_err(|error| format!("{error:#}\n{value}"))
}

#[test]
fn every_op_fits() {
    let mut rpc = Rpc::start();
    let mut ask = |request: Value| {
        let answer: Value = serde_json::from_str(&rpc.ask(request.to_string())).unwrap();
        validate("request", &request).unwrap();
        validate("answer", &answer).unwrap();
        answer
    };
    let plan =
        ask(json!({ "op": "apply", "environment": { "shared": { "DB": "none" } }, "changes": [
        { "do": "add_service", "service": "db", "kind": "postgres" },
        { "do": "add_service", "service": "web" },
        { "do": "set", "service": "web", "key": "DB", "value": "${{ db.DATABASE_URL }}" },
        { "do": "require", "service": "db", "key": "LICENCE" },
    ] }));
    for (mut request, field) in [
        (json!({ "op": "resolve", "service": "web" }), "variables"),
        (json!({ "op": "redact", "service": "web", "chunks": ["a"] }), "text"),
        (json!({ "op": "fork", "name": "staging" }), "environment"),
        (json!({ "op": "explain", "service": "web", "key": "DB" }), "explanation"),
        (json!({ "op": "dependents", "service": "db" }), "dependents"),
        (json!({ "op": "graph" }), "graph"),
        (json!({ "op": "view" }), "view"),
        (json!({ "op": "highlight", "key": "A", "text": "${{ db.A }}" }), "tokens"),
        (json!({ "op": "problems", "key": "A", "text": "${{", "secret": true }), "problems"),
        (
            json!({ "op": "complete", "key": "A", "text": "${{", "caret": 3, "units": "utf16" }),
            "offers",
        ),
        (json!({ "op": "target", "key": "A", "text": "${{ web.DB }}", "caret": 5 }), "target"),
        (json!({ "op": "view", "dialect": { "prefix": "A_", "limits": { "depth": 9 } } }), "view"),
        (json!({ "op": "check" }), "errors"),
        (json!({ "op": "resolve" }), "errors"),
        (
            json!({ "op": "apply", "changes": [{ "do": "remove_service", "service": "db" }] }),
            "errors",
        ),
    ] {
        request["environment"] = plan["environment"].clone();
        let answer = ask(request);
        assert!(answer.get(field).is_some(), "{answer}");
    }

    let access =
        json!({ "write": ["*"], "read": ["web.*", "db.*"], "addresses": ["v:"], "injected": true });
    let changes = json!([
        { "do": "set_from", "service": "web", "key": "KEY", "from": "v:a#b" },
        { "do": "set", "service": "web", "key": "URL", "value": "${{ db.DATABASE_URL }}" },
        { "do": "update_service", "service": "web", "injected": { "VOLUME": "/data", "OLD": null } },
    ]);
    let staged = ask(
        json!({ "op": "stage", "environment": plan["environment"], "access": access, "changes": changes }),
    );
    let committed = ask(
        json!({ "op": "commit", "environment": plan["environment"], "change_set": staged["change_set"] }),
    );
    let supplied = json!({ "v:a#b": "tulip" });
    for (mut request, field) in [
        (json!({ "op": "needs", "service": "web" }), "needs"),
        (json!({ "op": "redeploy_for", "address": "v:a" }), "redeploy"),
        (json!({ "op": "view", "access": access }), "view"),
        (
            json!({ "op": "resolve", "service": "web", "supplied": supplied, "fingerprint_key": "k".repeat(16) }),
            "fingerprint",
        ),
    ] {
        request["environment"] = committed["environment"].clone();
        let answer = ask(request);
        assert!(answer.get(field).is_some(), "{answer}");
    }

    let handle =
        ask(json!({ "op": "open", "id": 1, "environment": plan["environment"] }))["handle"].clone();
    let changes = json!([
        { "do": "rename_service", "service": "db", "to": "main" },
        { "do": "add_service", "service": "jobs", "inherit": false },
        { "do": "update_service", "service": "web", "inherit": false },
        { "do": "update_service", "host": "{slug}" },
    ]);
    let delta =
        ask(json!({ "op": "apply", "handle": handle, "changes": changes }))["delta"].clone();
    for (op, field) in [
        ("advance", "warnings"),
        ("advance", "errors"),
        ("environment", "environment"),
        ("close", "warnings"),
    ] {
        assert!(
            ask(json!({ "op": op, "id": op, "handle": handle, "delta": delta }))
                .get(field)
                .is_some()
        );
    }
}

#[test]
fn a_problem_needs_a_code_and_a_message() {
    let answer =
        |problem: Value| validate("answer", &json!({ "errors": [], "warnings": [problem] }));
    answer(json!({ "code": "unset", "message": "A has no value" })).unwrap();
    assert!(answer(json!({ "code": "unset" })).is_err());
}
