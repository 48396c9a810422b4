//! A change set waits for its review, sealed, while the environment moves on.

use varlace::seal::{Key, SealedStaged};
use varlace::{Change, Engine, Environment, Options};

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let keys = [Key::generate()?];
    let shop = Engine::default().snapshot(Environment::default()).apply([
        Change::add_database("db", "postgres"),
        Change::add_service("web"),
        Change::add_service("api"),
        Change::set("api", "URL", "http://api"),
    ])?;
    let now = shop.snapshot();

    let hook = Change::set("web", "HOOK", "${{ api.URL }}/${{ secret(32) }}");
    let (staged, plan) = now.stage([hook], Options::default())?;
    println!("for the reviewer: {}", serde_json::to_string(plan.differences())?);
    let row = SealedStaged::new(&staged, &keys[0], "review 1 of shop")?;

    // An unrelated change does not stop it.
    let staged = row.open(&keys, "review 1 of shop")?;
    let later = now.apply([Change::set("web", "WORKERS", "4")])?;
    assert_eq!(later.snapshot().commit(&staged, Options::default())?.redeploy(), [["web"]]);

    // After this one, it would give `web` the database's password.
    let later = now.apply([Change::set("api", "URL", "${{ db.DATABASE_URL }}")])?;
    let refused =
        later.snapshot().commit(&staged, Options::default()).err().ok_or("it was committed")?;
    println!("{refused}");
    Ok(())
}
