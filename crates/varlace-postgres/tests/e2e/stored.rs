//! What users have stored opens in every release. The files in `samples` are never edited.

use std::collections::BTreeMap;

use varlace::{Change, Engine, Environment};
use varlace_postgres::{Author, Error, Origin, Store, migrate};

use crate::support::{Database, by_host};
use crate::{change, message, value};

async fn restored(dump: &str) -> (Database, Store) {
    let database = Database::empty();
    database.keys.set(&[&include_str!("samples/test-key").parse().unwrap()]);
    database.sql(dump);
    migrate(&database.pool(1)).await.unwrap();
    let store = database.node().await;
    (database, store)
}

#[tokio::test(flavor = "multi_thread")]
#[ignore = "needs PostgreSQL"]
async fn version_1_opens_with_its_history_and_its_reviews() {
    let (database, store) = restored(include_str!("samples/schema-1.sql")).await;
    let revisions: Vec<Environment> =
        serde_json::from_str(include_str!("samples/schema-1.json")).unwrap();
    store.verify("shop").await.unwrap();
    for (environment, revision) in revisions.iter().zip(1..) {
        assert_eq!(store.read_at("shop", revision).await.unwrap().environment(), environment);
    }
    let entries = store.audit("shop", ..).await.unwrap();
    let approved = Origin::Review { number: 1, approver: "lead".into() };
    let origins =
        [Origin::Creation, Origin::Changes, Origin::Changes, Origin::Rollback { to: 2 }, approved];
    assert_eq!(Vec::from_iter(entries.into_iter().map(|entry| entry.origin)), origins);

    let rename = [Change::rename_service("cache", "redis")];
    assert!(store.commit("shop", &rename, by_host("rename")).await.unwrap().is_repeat);
    assert!(store.create("shop", &revisions[0], by_host("create")).await.unwrap().is_repeat);
    let waiting = store.reviews("shop").await.unwrap();
    store
        .commit_review("shop", waiting[0].number, Author::unrestricted("host"), "lead")
        .await
        .unwrap();
    store.rollback("shop", 1, by_host("back")).await.unwrap();
    assert_eq!(database.node().await.read("shop").await.unwrap().environment(), &revisions[0]);
}

#[tokio::test(flavor = "multi_thread")]
#[ignore = "needs PostgreSQL"]
async fn a_table_of_sealed_environments_is_adopted_whole_and_once() {
    let (database, store) = restored(include_str!("samples/blobs.sql")).await;
    let expected: BTreeMap<String, Environment> =
        serde_json::from_str(include_str!("samples/blobs.json")).unwrap();
    assert!(
        message(store.adopt("environments; DROP TABLE environments").await)
            .contains("invalid name")
    );
    assert_eq!(store.adopt("environments").await.unwrap(), ["sample", "shop"]);
    let node = database.node().await;
    for (id, environment) in &expected {
        assert_eq!(node.read(id).await.unwrap().environment(), environment);
        node.verify(id).await.unwrap();
    }
    assert_eq!(change(&store, Change::set("web", "TOKEN", "new")).await, 3);
    assert!(store.adopt("public.environments").await.unwrap().is_empty());
    store.rollback("shop", 2, by_host("back")).await.unwrap();
    assert_eq!(value(&node, "web", "TOKEN").await, "it's a $ecret");

    database.sql("UPDATE environments SET revision = 3 WHERE id = 'shop'");
    assert!(matches!(store.adopt("environments").await, Err(Error::EnvironmentExists { .. })));
    store.delete("shop").await.unwrap();
    let said = message(store.adopt("environments").await);
    assert!(
        said.starts_with("cannot adopt the environment \"shop\": db.POSTGRES_PASSWORD"),
        "{said}"
    );
}

#[tokio::test(flavor = "multi_thread")]
#[ignore = "needs PostgreSQL"]
async fn nodes_may_migrate_at_once_and_refuse_another_version() {
    let database = Database::empty();
    database.sql("CREATE SCHEMA variables; ALTER DATABASE postgres SET search_path = variables");
    let pool = database.pool(4);
    let open = || Store::open(pool.clone(), Engine::default(), database.keys.clone());
    assert!(message(open().await).ends_with("call `migrate`"));
    tokio::try_join!(migrate(&pool), migrate(&pool), migrate(&pool), migrate(&pool)).unwrap();
    assert_eq!(database.sql("SELECT version FROM variables.varlace_migrations"), "1");

    database.sql(
        "CREATE ROLE node LOGIN PASSWORD 'test'; GRANT USAGE ON SCHEMA variables TO node;
         GRANT SELECT, INSERT, UPDATE, DELETE ON ALL TABLES IN SCHEMA variables TO node",
    );
    let limited = crate::support::pool(&database.url().replace("//postgres:", "//node:"), 1);
    migrate(&limited).await.unwrap();
    crate::add_shop(&database.node_on(limited).await, "shop").await;

    database.sql("CREATE SCHEMA staging");
    let in_front =
        crate::support::pool(&(database.url() + "?options=-csearch_path=staging,variables"), 1);
    migrate(&in_front).await.unwrap();
    assert!(database.node_on(in_front).await.ids().await.unwrap().is_empty());

    database.sql("INSERT INTO varlace_migrations VALUES (2)");
    assert!(matches!(migrate(&pool).await, Err(Error::NewerSchema { found: 2 })));
    assert!(matches!(open().await, Err(Error::NewerSchema { found: 2 })));
}
