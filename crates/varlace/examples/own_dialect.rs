//! A platform's own dialect: its prefix, host names, limits and wording.

use varlace::ast::ErrorKind;
use varlace::dialect::Wording;
use varlace::{Cause, Change, Dialect, Engine, Environment};

fn acme() -> Dialect {
    let mut dialect = Dialect::standard().with_prefix("ACME_");
    dialect.hosts.pattern = "{slug}.acme.internal".into();
    dialect.policy.limits.stored = 4_096;
    dialect.wording = Wording::new(|problem| match problem.cause() {
        Cause::Language(ErrorKind::ValueTooLarge { limit }) => {
            Some(format!("{} is over the {limit} bytes of your plan.", problem.key()?))
        }
        _ => Some(format!("{problem} (see acme.example/errors/{})", problem.code())),
    });
    dialect
}

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let engine = Engine::new(acme());
    let plan = engine.apply(&Environment::default(), [Change::add_database("cache", "redis")])?;
    let release = engine.resolve(plan.environment(), "cache")?;
    let masked = |key: &str| release.get(key).map(|value| value.masked()).unwrap_or_default();
    assert_eq!(masked("ACME_SERVICE_NAME"), "cache");
    assert_eq!(masked("REDIS_URL"), "redis://default:***@cache.acme.internal:6379");

    let changes =
        [Change::set("cache", "BIG", "x".repeat(5_000)), Change::set("cache", "A", "${{")];
    let refused = engine.apply(plan.environment(), changes).err().ok_or("accepted")?.to_string();
    println!("{refused}");
    assert!(
        refused.starts_with("BIG is over the 4096 bytes of your plan.")
            && refused.ends_with("errors/unterminated)")
    );
    Ok(())
}
