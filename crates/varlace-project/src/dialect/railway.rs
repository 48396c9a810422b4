//! The variables that Railway's databases have, beyond those of every dialect.

use std::collections::BTreeMap;

use super::{Database, Injected, Piece};

/// A database has the volume of its kind. Only the host knows whether an app has one.
pub(super) fn volume() -> Injected {
    Injected::new(|facts| Some(facts.dialect.database(facts.service)?.volume.as_str().into()))
}

pub(super) fn databases() -> BTreeMap<String, Database> {
    let same_as = |key: &str| Piece::Variable(key.to_owned());
    let variables = [
        ("postgres", "PGHOST", Piece::Host),
        ("postgres", "PGPORT", Piece::Port),
        ("postgres", "PGUSER", same_as("POSTGRES_USER")),
        ("postgres", "PGPASSWORD", same_as("POSTGRES_PASSWORD")),
        ("postgres", "PGDATABASE", same_as("POSTGRES_DB")),
        ("mysql", "MYSQLHOST", Piece::Host),
        ("mysql", "MYSQLPORT", Piece::Port),
        ("mysql", "MYSQLUSER", Piece::text("root")),
        ("mysql", "MYSQLPASSWORD", same_as("MYSQL_ROOT_PASSWORD")),
        ("mysql", "MYSQLDATABASE", same_as("MYSQL_DATABASE")),
        ("mongo", "MONGOHOST", Piece::Host),
        ("mongo", "MONGOPORT", Piece::Port),
        ("mongo", "MONGOUSER", same_as("MONGO_INITDB_ROOT_USERNAME")),
        ("mongo", "MONGOPASSWORD", same_as("MONGO_INITDB_ROOT_PASSWORD")),
        ("redis", "REDISHOST", Piece::Host),
        ("redis", "REDISPORT", Piece::Port),
        ("redis", "REDISUSER", Piece::text("default")),
        ("redis", "REDISPASSWORD", same_as("REDIS_PASSWORD")),
    ];
    let mut databases = Database::presets();
    for (kind, key, piece) in variables {
        if let Some(database) = databases.get_mut(kind) {
            database.variables.insert(key.to_owned(), vec![piece]);
        }
    }
    databases
}
