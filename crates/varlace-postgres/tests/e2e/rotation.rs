//! The host's keys, and their rotation.

use std::collections::HashMap;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering::SeqCst};

use varlace::seal::Key;
use varlace::{Change, Engine};
use varlace_postgres::deadpool_postgres::Pool;
use varlace_postgres::{Error, Keys, KeysError, Store};

use crate::support::proxy::{Mishap, Proxy};
use crate::support::{Database, by_host, pool};
use crate::{add_shop, change, message, shop, value};

#[tokio::test(flavor = "multi_thread")]
#[ignore = "needs PostgreSQL"]
async fn writes_and_reads_go_on_and_then_no_row_needs_the_old_key() {
    let (database, store) = shop().await;
    let many =
        Vec::from_iter((0..2_000).map(|number| Change::set("web", format!("K{number}"), "1")));
    store.commit("shop", &many, by_host("many")).await.unwrap();
    store.stage("shop", &[Change::add_service("api")], by_host("api")).await.unwrap();

    let is_done = Arc::new(AtomicBool::new(false));
    let mut writers = Vec::new();
    // One keeps nothing in memory, so it opens every row at each call.
    for node in [database.node().await, database.node().await.with_cache_limit(0)] {
        let is_done = is_done.clone();
        writers.push(tokio::spawn(async move {
            while !is_done.load(SeqCst) {
                change(&node, Change::rotate("db", "POSTGRES_PASSWORD")).await;
            }
        }));
    }
    for _ in 0..3 {
        let (old, new) = (database.keys.first(), Key::generate().unwrap());
        database.keys.set(&[&old, &new]);
        assert_eq!(store.ids_with_key(old.id()).await.unwrap(), ["shop"]);
        store.rotate_key("shop", &new).await.unwrap();
        assert!(store.ids_with_key(old.id()).await.unwrap().is_empty());
        assert!(!database.dump().contains(old.id()));
        database.keys.set(&[&new]);
    }
    is_done.store(true, SeqCst);
    for writer in writers {
        writer.await.unwrap();
    }

    let node = database.node().await;
    assert!(node.read("shop").await.unwrap().revision() > 20);
    node.verify("shop").await.unwrap();
    node.rollback("shop", 2, by_host("back")).await.unwrap();
    assert_eq!(value(&node, "billing", "KEY").await, "sk_tulip");
}

#[tokio::test(flavor = "multi_thread")]
#[ignore = "needs PostgreSQL"]
async fn a_node_without_the_new_key_writes_nothing_and_a_rotation_can_be_taken_up_again() {
    let (database, store) = shop().await;
    let (old, new) = (database.keys.first(), Key::generate().unwrap());
    let lagging = Store::open(database.pool(1), Engine::default(), old.clone()).await.unwrap();
    lagging.read("shop").await.unwrap();
    assert!(matches!(store.rotate_key("shop", &new).await, Err(Error::MissingKey { .. })));
    change(&lagging, Change::set("web", "MODE", "test")).await;

    database.keys.set(&[&old, &new]);
    let proxy = Proxy::to(database.server.port()).await;
    let cut_off = database.node_on(pool(&proxy.url(), 1)).await;
    proxy.prepare(Mishap::LoseAnswer);
    assert!(cut_off.rotate_key("shop", &new).await.unwrap_err().is_transient());
    let said = message(lagging.commit("shop", &[], by_host("a")).await);
    assert!(said.contains(&format!("its own row needs the key {}", new.id())), "{said}");
    assert_eq!(value(&database.node().await, "web", "MODE").await, "test");

    store.rotate_key("shop", &new).await.unwrap();
    database.keys.set(&[&new]);
    store.verify("shop").await.unwrap();
}

/// A key for each environment, got with the store's own pool.
struct ByEnvironment(Pool, HashMap<&'static str, Key>);

impl Keys for ByEnvironment {
    async fn of(&self, environment: &str) -> Result<Vec<Key>, KeysError> {
        self.0.get().await?.batch_execute("SELECT 1").await?;
        Ok(vec![self.1.get(environment).ok_or("the vault has none")?.clone()])
    }
}

#[tokio::test(flavor = "multi_thread")]
#[ignore = "needs PostgreSQL"]
async fn each_environment_may_have_its_own_key() {
    let database = Database::migrated().await;
    let keys = HashMap::from(["shop", "blog"].map(|id| (id, Key::generate().unwrap())));
    let pool = database.pool(1);
    let by_environment = ByEnvironment(pool.clone(), keys.clone());
    let store = Store::open(pool, Engine::default(), by_environment).await.unwrap();
    for (id, key) in &keys {
        add_shop(&store, id).await;
        assert_eq!(store.ids_with_key(key.id()).await.unwrap(), [*id]);
    }
    let said = message(store.read("wiki").await);
    assert_eq!(said, "cannot get the keys of the environment \"wiki\": the vault has none");
}
