//! Adds the function `ticket()`. It runs when a value is written, and again at a rotation or a fork.

use varlace::eval::{Function, Output, Rejection};
use varlace::{Change, Dialect, Engine, Environment, Fork};

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let ticket = Function::new("ticket()", |arguments, draws| match arguments {
        [] => Ok(Output::plain(format!("T-{}", draws.text(12, "0123456789")))),
        _ => Err(Rejection::BadArguments),
    });
    let engine = Engine::new(Dialect::standard().with_function("ticket", ticket));

    let changes = [Change::add_service("web"), Change::set("web", "ID", "${{ ticket() }}")];
    let first = engine.apply(&Environment::default(), changes)?.into_environment();
    let rotated = engine.apply(&first, [Change::rotate("web", "ID")])?.into_environment();
    let forked = engine.fork(&first, Fork::new("preview"))?;

    let mut ids = std::collections::BTreeSet::new();
    for environment in [&first, &rotated, &forked] {
        ids.insert(
            engine.resolve(environment, "web")?.get("ID").ok_or("no ID")?.masked().into_owned(),
        );
    }
    println!("{ids:?}");
    assert_eq!(ids.len(), 3);

    let unknown = engine
        .apply(&first, [Change::set("web", "ID", "${{ guid() }}")])
        .err()
        .ok_or("accepted")?;
    assert!(unknown.to_string().contains("secret_hex, ticket, uuid"), "{unknown}");
    Ok(())
}
