//! Draws a password, references it from another service, and prints the masked release.

use varlace::{Change, Engine, Environment};

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let engine = Engine::default();
    let changes = [
        Change::add_service("db"),
        Change::set("db", "PASSWORD", "${{ secret(32) }}"),
        Change::add_service("web"),
        Change::set(
            "web",
            "DATABASE_URL",
            "postgres://app:${{ db.PASSWORD }}@${{ host(db) }}/shop",
        ),
    ];
    let plan = engine.apply(&Environment::new("shop", "production"), changes)?;

    for (key, value) in engine.resolve(plan.environment(), "web")?.iter() {
        println!("{key}={}", value.masked());
    }
    Ok(())
}
