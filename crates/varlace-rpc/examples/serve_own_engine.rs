//! Serves the protocol with a platform's own dialect, and keeps an environment open between requests.

use serde_json::{Value, json};
use varlace::dialect::Injected;
use varlace::{Dialect, Engine};
use varlace_rpc::Server;

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let region = Injected::new(|_| Some("north".into()));
    let server = Server::new(Engine::new(Dialect::standard().with_injected("REGION", region)));
    let ask = |request: Value, field: &str| {
        let answer: Value = serde_json::from_str(&server.answer(request.to_string().as_bytes()))?;
        answer
            .pointer(field)
            .cloned()
            .ok_or_else(|| Box::<dyn std::error::Error>::from(answer.to_string()))
    };

    let handle = ask(json!({ "op": "open", "environment": {} }), "/handle")?;
    let changes = json!([{ "do": "add_service", "service": "web" }]);
    let delta = ask(json!({ "op": "apply", "handle": handle, "changes": changes }), "/delta")?;
    // A host stores the delta here.
    ask(json!({ "op": "advance", "handle": handle, "delta": delta }), "")?;

    let region =
        ask(json!({ "op": "resolve", "handle": handle, "service": "web" }), "/variables/REGION")?;
    assert_eq!(region, "north");
    Ok(())
}
