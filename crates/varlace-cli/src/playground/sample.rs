//! What the playground shows outside a project.

use varlace::{AddService, Change, Engine, Environment, Options, Problems, Set};

/// It uses only the forms that every dialect has.
pub(super) fn environment(engine: &Engine) -> Result<Environment, Problems> {
    let changes = [
        Change::add_database("postgres", "postgres"),
        Change::add_database("redis", "redis"),
        AddService::new("web").port(3000).domain("shop.example").branch("main").into(),
        Set::shared("LOG_LEVEL", "info").into(),
        Change::set("web", "DATABASE_URL", "${{ postgres.DATABASE_URL }}"),
        Change::set("web", "REDIS_URL", "${{ redis.REDIS_URL }}"),
        Change::set("web", "QUEUE_URL", "${{ web.REDIS_URL }}/1"),
        Change::set("web", "PORT", "8080"),
        Set::new("web", "STRIPE_KEY", "sk_test_sample").secret(true).into(),
    ];
    engine.evaluate(&Environment::new("sample", "production"), changes, Options::default())
}
