//! The store, against a real server. `cargo xtask e2e` runs these.
#![allow(clippy::unwrap_used, clippy::indexing_slicing, clippy::panic, clippy::expect_used)]

mod commits;
mod damage;
mod example;
mod histories;
mod history;
mod nodes;
mod reviews;
mod rotation;
mod stored;
#[path = "../support/mod.rs"]
mod support;

use std::fmt::Debug;

use varlace::{Change, Environment, Set};
use varlace_postgres::{Error, Store};

use self::support::{Database, by_host};

/// A node with the environment `shop` at revision 2.
async fn shop() -> (Database, Store) {
    let database = Database::migrated().await;
    let store = database.node().await;
    add_shop(&store, "shop").await;
    (database, store)
}

async fn add_shop(store: &Store, id: &str) {
    store.create(id, &Environment::new("shop", "production"), by_host("create")).await.unwrap();
    let changes = [
        Change::add_database("db", "postgres"),
        Change::add_service("web"),
        Change::add_service("billing"),
        Change::set("web", "MODE", "live"),
        Set::new("billing", "KEY", "sk_tulip").secret(true).into(),
    ];
    store.commit(id, &changes, by_host("services")).await.unwrap();
}

/// Commits one change to `shop`, and gives the revision.
async fn change(store: &Store, change: impl Into<Change>) -> i64 {
    let id = getrandom::u64().unwrap().to_string();
    store.commit("shop", &[change.into()], by_host(&id)).await.unwrap().revision
}

/// The true value that a service of `shop` gets.
async fn value(store: &Store, service: &str, key: &str) -> String {
    let state = store.read("shop").await.unwrap();
    let release = store.engine().resolve(state.environment(), service).unwrap();
    release.get(key).unwrap().expose().to_owned()
}

#[track_caller]
fn message<T: Debug>(outcome: Result<T, Error>) -> String {
    outcome.unwrap_err().to_string()
}

/// The code of a refusal's first error.
#[track_caller]
fn refusal<T: Debug>(outcome: Result<T, Error>) -> &'static str {
    match outcome {
        Err(Error::Refused(problems)) => problems.errors[0].code(),
        other => panic!("not refused: {other:?}"),
    }
}
