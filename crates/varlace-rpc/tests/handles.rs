//! Ids, and environments that stay open.
#![allow(clippy::unwrap_used, clippy::indexing_slicing)]

use serde_json::{Value, json};
use varlace::Engine;
use varlace_rpc::Server;

fn ask(server: &Server, request: Value) -> Value {
    server.answer(request.to_string().as_bytes()).parse().unwrap()
}

fn code(server: &Server, request: Value) -> Value {
    ask(server, request)["errors"][0]["code"].clone()
}

fn shop() -> Value {
    json!({ "services": { "db": { "variables": { "A": "1" } }, "web": { "variables": { "A": "${{ db.A }}" } } } })
}

fn open(server: &Server) -> Value {
    ask(server, json!({ "op": "open", "environment": shop() }))["handle"].clone()
}

fn set(server: &Server, handle: &Value, value: &str) -> Value {
    ask(
        server,
        json!({ "op": "apply", "handle": handle, "changes": [{ "do": "set", "service": "db", "key": "A", "value": value }] }),
    )
}

#[test]
fn an_answer_repeats_the_id_exactly() {
    let server = Server::with_presets();
    for id in ["7", "\"é\"", "null", "12345678901234567890123", "1.50", "{\"a\":[1]}"] {
        for rest in [
            r#""op":"check","environment":{}"#,
            r#""op":"resolve","environment":{}"#,
            r#""op":"nothing""#,
        ] {
            let answer = server.answer(format!("{{{rest},\"id\":{id}}}").as_bytes());
            assert!(answer.starts_with(&format!("{{\"id\":{id},")), "{answer}");
        }
    }
    assert_eq!(server.answer(br#"{"op":"check","environment":{}}"#), r#"{"warnings":[]}"#);
    assert!(server.answer(b"[7]").starts_with("{\"errors\""));
}

#[test]
fn a_handle_moves_only_when_it_is_advanced() {
    let server = &Server::with_presets();
    let handle = &open(server);
    let value = || {
        ask(server, json!({ "op": "resolve", "handle": handle, "service": "web" }))["variables"]["A"].clone()
    };
    let advance = |plan: &Value| {
        ask(server, json!({ "op": "advance", "handle": handle, "delta": plan["delta"] }))
    };

    let (first, second) = (set(server, handle, "2"), set(server, handle, "3"));
    assert_eq!(
        (first.get("environment"), &first["redeploy"], value()),
        (None, &json!([["db"], ["web"]]), json!("1"))
    );
    assert_eq!((advance(&first), value()), (json!({ "warnings": [] }), json!("2")));
    for stale in [&first, &second] {
        assert_eq!(
            (&advance(stale)["errors"][0]["code"], value()),
            (&json!("stale_delta"), json!("2"))
        );
    }

    // Another process catches up from what was stored.
    let other = &Server::with_presets();
    let theirs = open(other);
    ask(other, json!({ "op": "advance", "handle": theirs, "delta": first["delta"] }));
    let environment = ask(other, json!({ "op": "environment", "handle": theirs }));
    assert_eq!(environment["environment"]["services"]["db"]["variables"]["A"]["value"], "2");
    assert_eq!(code(other, json!({ "op": "check", "handle": handle })), "unknown_handle");

    assert_eq!(ask(server, json!({ "op": "close", "handle": handle })), json!({ "warnings": [] }));
    for op in ["check", "close"] {
        assert_eq!(code(server, json!({ "op": op, "handle": handle })), "unknown_handle");
    }
}

#[test]
fn a_handle_answers_as_its_environment_does() {
    let server = &Server::with_presets();
    let handle =
        ask(server, json!({ "op": "open", "environment": shop(), "dialect": "shed" }))["handle"]
            .clone();
    for op in ["resolve", "redact", "check", "explain", "dependents", "graph", "view", "fork"] {
        let mut by_handle =
            json!({ "op": op, "service": "db", "key": "A", "name": "f", "chunks": ["a 1"] });
        let mut given = by_handle.clone();
        by_handle["handle"] = handle.clone();
        (given["environment"], given["dialect"]) = (shop(), json!("shed"));
        let answer = ask(server, by_handle);
        assert_eq!((answer.get("errors"), &answer), (None, &ask(server, given)));
    }
    assert_eq!(
        code(server, json!({ "op": "check", "handle": handle, "dialect": "shed" })),
        Value::Null
    );
    assert_eq!(
        code(server, json!({ "op": "check", "handle": handle, "dialect": "standard" })),
        "bad_request"
    );
    assert_eq!(
        code(server, json!({ "op": "check", "handle": open(server), "dialect": "standard" })),
        Value::Null
    );
}

#[test]
fn a_request_that_mixes_them_up_is_refused() {
    let server = &Server::new(Engine::default()).with_most_handles(1);
    let handle = open(server);
    for request in [
        json!({ "op": "check", "handle": handle, "environment": {} }),
        json!({ "op": "open", "handle": handle }),
        json!({ "op": "advance", "handle": handle }),
        json!({ "op": "close", "environment": {} }),
        json!({ "op": "check", "environment": {}, "dialect": "shed" }),
    ] {
        assert_eq!(code(server, request), "bad_request");
    }
    assert_eq!(code(server, json!({ "op": "open", "environment": {} })), "too_many_handles");
    ask(server, json!({ "op": "close", "handle": handle }));
    assert!(open(server).is_string());
}

#[test]
fn of_deltas_that_race_from_one_state_one_lands() {
    let server = &Server::with_presets();
    let handle = &open(server);
    let plans: Vec<Value> = (2..10).map(|n| set(server, handle, &n.to_string())).collect();
    let landed = std::thread::scope(|scope| {
        let advance = |plan: &Value| {
            code(server, json!({ "op": "advance", "handle": handle, "delta": plan["delta"] }))
        };
        let threads: Vec<_> = plans.iter().map(|plan| scope.spawn(move || advance(plan))).collect();
        threads.into_iter().map(|thread| thread.join().unwrap()).filter(Value::is_null).count()
    });
    assert_eq!(landed, 1);
}

#[test]
fn only_stored_state_may_have_over_a_million_values() {
    let server = Server::with_presets();
    let list = format!("[{}\"\"]", "\"\",".repeat(1_000_000));
    let answer =
        |rest: String| server.answer(format!("{{\"id\":1,\"op\":\"check\",{rest}}}").as_bytes());
    assert!(
        answer(format!("\"environment\":{{}},\"chunks\":{list}"))
            .contains("over 1,000,000 JSON values")
    );
    let clean = r#"{"id":1,"warnings":[]}"#;
    assert_eq!(
        answer(format!("\"environment\":{{\"services\":{{\"a\":{{\"domains\":{list}}}}}}}")),
        clean
    );
    assert_eq!(answer(format!("\"environment\":{{}},\"chunks\":[{}]", json!(list))), clean);
}

#[test]
fn a_commit_by_handle_gives_a_delta() {
    let server = &Server::with_presets();
    let handle = &open(server);
    let changes = json!([{ "do": "set", "service": "db", "key": "B", "value": "${{ secret() }}" }]);
    let staged = ask(server, json!({ "op": "stage", "handle": handle, "changes": changes }));
    let commit = json!({ "op": "commit", "handle": handle, "change_set": staged["change_set"] });
    let delta = ask(server, commit.clone())["delta"].clone();
    assert_eq!(ask(server, commit.clone())["delta"], delta);
    assert_eq!(
        code(server, json!({ "op": "advance", "handle": handle, "delta": delta })),
        Value::Null
    );
    assert_eq!(code(server, commit), "stale_review");

    let refused =
        ask(server, json!({ "op": "commit", "id": 7, "handle": handle, "change_set": "x" }));
    assert_eq!((&refused["id"], &refused["errors"][0]["code"]), (&json!(7), &json!("bad_request")));
}

#[test]
fn a_caller_is_never_taken_for_the_host() {
    let server = &Server::with_presets();
    let handle = &open(server);
    assert_eq!(
        code(server, json!({ "op": "view", "handle": handle, "access": null })),
        "bad_request"
    );
    let delta = &set(server, handle, "2")["delta"];
    for op in ["advance", "environment", "fork", "close"] {
        let request =
            json!({ "op": op, "handle": handle, "delta": delta, "name": "n", "access": {} });
        assert_eq!(code(server, request), "bad_request");
    }
}

#[test]
fn a_view_serves_an_editor_and_nothing_else() {
    let server = Server::with_presets();
    let ask = |request: Value| -> Value {
        serde_json::from_str(&server.answer(request.to_string().as_bytes())).unwrap()
    };
    let dialect = json!({ "prefix": "ACME_" });
    let environment = json!({ "services": { "web": { "variables": { "A": "é" } } } });
    let view = &ask(json!({ "op": "view", "environment": environment }))["view"];
    let handle = &ask(json!({ "op": "open", "view": view, "dialect": dialect }))["handle"];

    for (field, given) in [("handle", handle), ("view", view)] {
        let about = |mut request: Value| {
            (request[field], request["service"]) = (given.clone(), json!("web"));
            request["dialect"] = dialect.clone();
            ask(request)
        };
        let answer =
            about(json!({ "op": "complete", "key": "B", "text": "é${{ ACME_S", "caret": 12 }));
        assert_eq!(answer["offers"][0]["label"], "ACME_SERVICE_NAME", "{answer}");
        assert_eq!(answer["offers"][0]["range"], json!({ "start": 6, "end": 12 }));
        for op in ["resolve", "apply", "view", "explain", "environment"] {
            assert_eq!(about(json!({ "op": op }))["errors"][0]["code"], "bad_request", "{op}");
        }
    }
    let other = json!({ "op": "close", "handle": handle, "dialect": { "prefix": "X_" } });
    assert_eq!(ask(other)["errors"][0]["code"], "bad_request");
}
