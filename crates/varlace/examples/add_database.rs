//! Adds the database kind `rabbitmq`. One description serves every dialect.

use varlace::dialect::{Database, Piece};
use varlace::{Change, Dialect, Engine, Environment};

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let (user, password) = ("RABBITMQ_DEFAULT_USER", "RABBITMQ_DEFAULT_PASS");
    let rabbitmq = Database::new("rabbitmq:4", 5672, "/var/lib/rabbitmq")
        .first_start_variable(user, Piece::text("app"))
        .first_start_variable(password, Piece::Password)
        .variable("AMQP_URL", Piece::url("amqp", Piece::url_part(user), password, None));

    for dialect in [Dialect::standard(), Dialect::nebula()] {
        let engine = Engine::new(dialect.with_database("rabbitmq", rabbitmq.clone()));
        let plan =
            engine.apply(&Environment::default(), [Change::add_database("queue", "rabbitmq")])?;
        let release = engine.resolve(plan.environment(), "queue")?;
        let url = release.get("AMQP_URL").ok_or("no URL")?.masked();
        println!("AMQP_URL={url}");
        assert_eq!(url, "amqp://app:***@svc-queue:5672");

        let unknown = engine.apply(plan.environment(), [Change::add_database("bus", "kafka")]);
        assert!(
            unknown.is_err_and(|error| error.to_string().contains("postgres, rabbitmq, redis"))
        );
    }
    Ok(())
}
