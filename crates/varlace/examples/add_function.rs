//! Adds the function `uuid()`. It runs when a value is written, and again at a rotation or a fork.

use varlace::eval::{Function, Output, Rejection};
use varlace::{Change, Dialect, Engine, Environment, Fork};

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let uuid = Function::new("uuid()", |arguments, draws| match arguments {
        [] => Ok(Output::plain(uuid::Builder::from_random_bytes(draws.bytes()).into_uuid())),
        _ => Err(Rejection::BadArguments),
    });
    let engine = Engine::new(Dialect::standard().with_function("uuid", uuid));

    let changes = [Change::add_service("web"), Change::set("web", "ID", "${{ uuid() }}")];
    let first = engine.apply(&Environment::default(), changes)?.into_environment();
    let rotated = engine.apply(&first, [Change::rotate("web", "ID")])?.into_environment();
    let forked = engine.fork(&first, Fork::new("preview"))?;

    let mut ids = std::collections::BTreeSet::new();
    for environment in [&first, &rotated, &forked] {
        ids.insert(uuid::Uuid::parse_str(
            engine.resolve(environment, "web")?.get("ID").ok_or("no ID")?.expose(),
        )?);
    }
    println!("{ids:?}");
    assert_eq!(ids.len(), 3);

    let unknown = engine
        .apply(&first, [Change::set("web", "ID", "${{ guid() }}")])
        .err()
        .ok_or("accepted")?;
    assert!(unknown.to_string().contains("host, secret, uuid"), "{unknown}");
    Ok(())
}
