//! Adds a Postgres, references its URL, rotates its password, and prints who must redeploy.

use varlace::{Change, Engine, Environment};

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let engine = Engine::default();
    let changes = [
        Change::add_database("db", "postgres"),
        Change::add_service("web"),
        Change::set("web", "DATABASE_URL", "${{ db.DATABASE_URL }}"),
    ];
    let environment =
        engine.apply(&Environment::new("shop", "production"), changes)?.into_environment();
    for (key, value) in engine.resolve(&environment, "web")?.iter() {
        println!("{key}={}", value.masked());
    }

    let plan = engine.apply(&environment, [Change::rotate("db", "POSTGRES_PASSWORD")])?;
    println!("after a rotation, redeploy {:?}", plan.redeploy());
    plan.warnings().iter().for_each(|warning| println!("note: {warning}"));
    Ok(())
}
