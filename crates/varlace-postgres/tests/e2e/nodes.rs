//! No node answers from a stale snapshot, keeps too many, or holds the others up.

use std::time::Duration;

use varlace::{Change, Set};
use varlace_postgres::Error;

use crate::support::proxy::{Mishap, Proxy};
use crate::support::{by_host, pool};
use crate::{add_shop, change, shop, value};

#[tokio::test(flavor = "multi_thread")]
#[ignore = "needs PostgreSQL"]
async fn a_node_catches_up_by_deltas_and_reads_no_variable_for_it() {
    let (database, writer) = shop().await;
    let reader = database.node().await;
    assert_eq!(value(&reader, "web", "MODE").await, "live");
    for number in 0..120 {
        change(&writer, Change::set("web", "MODE", number.to_string())).await;
    }
    change(&writer, Change::rename_service("web", "site")).await;
    database.sql("ALTER TABLE varlace_variables RENAME TO away");
    assert_eq!(value(&reader, "site", "MODE").await, "119");
    assert_eq!(reader.cached_bytes(), writer.cached_bytes());
}

#[tokio::test(flavor = "multi_thread")]
#[ignore = "needs PostgreSQL"]
async fn the_same_revision_is_not_taken_for_the_same_state() {
    let (database, writer) = shop().await;
    let tables = ["environments", "services", "variables", "deltas", "audit"];
    for table in tables {
        database.sql(&format!("CREATE TABLE backup_{table} AS TABLE varlace_{table}"));
    }
    change(&writer, Change::set("web", "LOST", "1")).await;
    let readers = [database.node().await, database.node().await, database.node().await];
    for reader in &readers {
        assert_eq!(value(reader, "web", "LOST").await, "1");
    }

    database.sql("DELETE FROM varlace_environments");
    for table in tables {
        database.sql(&format!("INSERT INTO varlace_{table} TABLE backup_{table}"));
    }
    // They come back when the database is behind them, level with them, and ahead.
    for (reader, revision) in readers.iter().zip(2..) {
        let state = reader.read("shop").await.unwrap();
        assert_eq!(
            (state.revision(), state.environment().variable("web", "LOST")),
            (revision, None)
        );
        change(&writer, Change::set("web", "MODE", revision.to_string())).await;
    }

    writer.delete("shop").await.unwrap();
    assert!(matches!(readers[1].read("shop").await, Err(Error::NoEnvironment { .. })));
    assert_eq!(readers[1].cached_bytes(), 0);
    add_shop(&writer, "shop").await;
    let password = value(&writer, "db", "POSTGRES_PASSWORD").await;
    assert_eq!(value(&readers[0], "db", "POSTGRES_PASSWORD").await, password);
}

#[tokio::test(flavor = "multi_thread")]
#[ignore = "needs PostgreSQL"]
async fn a_node_gives_no_answer_without_the_primary() {
    let (mut database, store) = shop().await;
    database.server.kill();
    assert!(store.read("shop").await.unwrap_err().is_transient());
    database.server.demote();
    assert!(matches!(store.read("shop").await, Err(Error::Standby)));
    assert!(matches!(store.ids().await, Err(Error::Standby)));
    assert!(store.commit("shop", &[], by_host("a")).await.unwrap_err().is_transient());
}

#[tokio::test(flavor = "multi_thread")]
#[ignore = "needs PostgreSQL"]
async fn the_cache_keeps_what_was_last_used_within_its_limit() {
    let (database, first) = shop().await;
    let one = first.cached_bytes();
    let store = database.node().await.with_cache_limit(3 * one);
    for id in ["a", "b", "c", "d", "e"] {
        add_shop(&store, id).await;
        store.read("shop").await.unwrap();
        assert!(store.cached_bytes() <= 3 * one);
    }
    let large = [Set::new("web", "BIG", "x".repeat(60_000)).into()];
    assert!(3 * one < 60_000);
    store.commit("c", &large, by_host("a")).await.unwrap();
    assert!(store.read("c").await.unwrap().environment().variable("web", "BIG").is_some());

    database.sql("ALTER TABLE varlace_variables RENAME TO away");
    for (id, is_kept) in [("shop", true), ("e", true), ("a", false), ("c", false)] {
        assert_eq!(store.read(id).await.is_ok(), is_kept, "{id}");
    }
}

#[tokio::test(flavor = "multi_thread")]
#[ignore = "needs PostgreSQL"]
async fn a_node_that_hangs_holds_up_one_environments_writers_until_the_server_ends_it() {
    let (database, store) = shop().await;
    add_shop(&store, "other").await;
    let proxy = Proxy::to(database.server.port()).await;
    let hanging = database.node_on(pool(&proxy.url(), 1)).await;
    hanging.read("shop").await.unwrap();
    proxy.prepare(Mishap::Hang);
    let lost = tokio::spawn(async move {
        hanging.commit("shop", &[Change::set("web", "MODE", "lost")], by_host("a")).await
    });
    while !proxy.has_struck() {
        tokio::time::sleep(Duration::from_millis(10)).await;
    }

    // Each kind is more than the pool has connections.
    for _ in 0..10 {
        let impatient = store.commit("shop", &[], by_host("b"));
        assert!(tokio::time::timeout(Duration::from_millis(50), impatient).await.is_err());
    }
    let waiting = Vec::from_iter((0..10).map(|number| {
        let store = store.clone();
        tokio::spawn(
            async move { change(&store, Change::set("web", format!("K{number}"), "1")).await },
        )
    }));
    tokio::task::yield_now().await;
    store.commit("other", &[], by_host("a")).await.unwrap();
    assert_eq!(database.node().await.read("shop").await.unwrap().revision(), 2);
    assert_eq!(store.read("shop").await.unwrap().revision(), 2);
    assert!(!waiting.iter().any(|writer| writer.is_finished()));

    for writer in waiting {
        writer.await.unwrap();
    }
    assert!(lost.await.unwrap().unwrap_err().is_transient());
    assert_eq!(value(&store, "web", "MODE").await, "live");
}

#[tokio::test(flavor = "multi_thread")]
#[ignore = "needs PostgreSQL"]
async fn no_writer_waits_for_ever() {
    let (database, store) = shop().await;
    let holder = database.pool(1).get().await.unwrap();
    holder.batch_execute("BEGIN; UPDATE varlace_environments SET stamp = 0").await.unwrap();
    let (other, empty) = (database.node().await, varlace::Environment::default());
    let outcomes = tokio::join!(
        store.commit("shop", &[], by_host("a")),
        other.create("shop", &empty, by_host("b"))
    );
    for error in [outcomes.0.unwrap_err(), outcomes.1.unwrap_err()] {
        assert!(error.is_transient() && error.to_string().contains("lock timeout"), "{error}");
    }
}

/// A web server's handlers must be.
#[allow(dead_code, reason = "it passes by compiling")]
fn every_call_is_send(store: &varlace_postgres::Store, key: &varlace::seal::Key) -> impl Send {
    let (author, request) = (varlace_postgres::Author::unrestricted("a"), by_host("a"));
    async move {
        _ = store.create("a", &varlace::Environment::default(), request).await;
        _ = store.read_at("a", 1).await;
        _ = store.plan_rollback("a", 1, author).await;
        _ = store.rollback("a", 1, request).await;
        _ = store.audit("a", ..).await;
        _ = store.revision_at("a", std::time::SystemTime::now()).await;
        _ = store.prune_history("a", 1).await;
        _ = store.prune_audit("a", 1).await;
        _ = store.stage("a", &[], request).await;
        _ = store.reviews("a").await;
        _ = store.plan_review("a", 1, author).await;
        _ = store.commit_review("a", 1, author, "b").await;
        _ = store.discard_review("a", 1).await;
        _ = store.rotate_key("a", key).await;
        _ = store.ids_with_key("a").await;
        _ = store.verify("a").await;
        _ = store.salvage("a").await;
        _ = store.adopt("a").await;
        _ = store.delete("a").await;
    }
}
