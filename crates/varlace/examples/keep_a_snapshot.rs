//! Two machines keep one environment. One writes, and the other follows by the delta that was stored.

use varlace::{Change, Delta, DeltaError, Engine, Environment};

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let (engine, stored) = (Engine::default(), Environment::new("shop", "production"));
    let (here, there) = (engine.snapshot(stored.clone()), engine.snapshot(stored));

    let plan = here.apply([Change::add_database("db", "postgres")])?;
    println!("safe to log: {}", serde_json::to_string(&plan)?);
    // This holds the password. A real host seals it, with `SealedDelta`.
    let row = serde_json::to_string(&plan.delta())?;
    let here = plan.snapshot();

    let delta: Delta = serde_json::from_str(&row)?;
    let there = there.advance(&delta)?;
    assert_eq!(there.environment(), here.environment());
    assert_eq!(there.advance(&delta).err(), Some(DeltaError::Stale));

    let release = engine.resolve(there.environment(), "db")?;
    println!("{}", release.get("DATABASE_URL").ok_or("no URL")?.masked());
    Ok(())
}
