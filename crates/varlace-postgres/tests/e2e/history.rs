//! Earlier revisions, rollbacks and pruning.

use std::time::{Duration, SystemTime};

use varlace::{Change, Declaration, Grants, ServiceAction, Set, ValueType};
use varlace_postgres::{Author, Origin};

use crate::support::by_host;
use crate::{change, message, refusal, shop, value};

#[tokio::test(flavor = "multi_thread")]
#[ignore = "needs PostgreSQL"]
async fn a_rollback_is_a_new_revision_that_renames_a_database_back() {
    let (database, store) = shop().await;
    let then = change(&store, Change::set("web", "URL", "${{ db.DATABASE_URL }}")).await;
    let url = value(&store, "web", "URL").await;
    change(&store, Change::rename_service("db", "main")).await;
    change(&store, Change::rotate("main", "POSTGRES_PASSWORD")).await;

    let (plan, newest) =
        store.plan_rollback("shop", then, Author::unrestricted("host")).await.unwrap();
    assert_eq!((newest, store.read("shop").await.unwrap().revision()), (5, 5));
    let committed = store.rollback("shop", then, by_host("a").only_at(newest)).await.unwrap();
    assert_eq!(&committed.plan, plan.summary());
    assert_eq!(committed.plan.redeploy, [["db"], ["web"]]);
    assert_eq!(
        Vec::from_iter(plan.services().iter().map(|each| each.action)),
        [ServiceAction::Renamed]
    );
    assert_eq!(plan.warnings()[0].code(), "first_start_only");
    assert_eq!(value(&database.node().await, "web", "URL").await, url);
    assert_eq!(store.audit("shop", 6..=6).await.unwrap()[0].origin, Origin::Rollback { to: 3 });
    assert!(store.rollback("shop", then, by_host("a")).await.unwrap().is_repeat);

    let later = store.rollback("shop", 7, by_host("b")).await;
    assert_eq!(message(later), "there is no revision 7: the history has those from 0 to 6");
}

#[tokio::test(flavor = "multi_thread")]
#[ignore = "needs PostgreSQL"]
async fn a_rollback_is_subject_to_access_and_to_the_checks() {
    let (database, store) = shop().await;
    let grants = Grants::default().write(["web.*"]).unwrap().read(["web.*"]).unwrap();
    let contractor = Author::new("contractor", &grants);
    let with_key = change(&store, Change::set("web", "A", "${{ billing.KEY }}")).await;
    let without = change(&store, Change::set("web", "A", "nothing")).await;
    change(&store, Change::set("web", "MODE", "x".repeat(2_000))).await;
    assert_eq!(
        refusal(store.rollback("shop", with_key, contractor.request("a")).await),
        "forbidden"
    );
    store.rollback("shop", without, contractor.request("a")).await.unwrap();

    change(&store, Change::set("billing", "KEY", "sk_poppy")).await;
    assert_eq!(
        refusal(store.rollback("shop", without, contractor.request("b")).await),
        "forbidden"
    );
    assert_eq!(refusal(store.plan_rollback("shop", without, contractor).await), "forbidden");

    // What was fine then is over the limits of today.
    let mut dialect = varlace::Dialect::standard();
    dialect.policy.limits.expanded = 1_000;
    let stricter = varlace::Engine::new(dialect);
    let store = varlace_postgres::Store::open(database.pool(1), stricter, database.keys.clone());
    assert_eq!(
        refusal(store.await.unwrap().rollback("shop", 5, by_host("c")).await),
        "expanded_too_large"
    );
}

#[tokio::test(flavor = "multi_thread")]
#[ignore = "needs PostgreSQL"]
async fn a_prune_deletes_the_old_secrets_and_a_node_behind_it_still_catches_up() {
    let (database, store) = shop().await;
    let behind = database.node().await;
    behind.read("shop").await.unwrap();
    let replaced = change(&store, Set::new("billing", "KEY", "sk_poppy")).await;
    change(&store, Change::set("web", "MODE", "test")).await;
    let key_at = async |revision: i64| {
        let snapshot = store.read_at("shop", revision).await.unwrap();
        let release = store.engine().resolve(snapshot.environment(), "billing").unwrap();
        release.get("KEY").unwrap().expose().to_owned()
    };
    assert_eq!(key_at(2).await, "sk_tulip");

    assert!(message(store.prune_history("shop", 5).await).starts_with("there is no revision 5"));
    for revision in [replaced, 1, -1] {
        store.prune_history("shop", revision).await.unwrap();
    }
    assert_eq!(database.sql("SELECT revision FROM varlace_deltas"), "4");
    assert_eq!(key_at(replaced).await, "sk_poppy");
    assert!(message(store.read_at("shop", 2).await).ends_with("from 3 to 4"));
    assert_eq!(behind.read("shop").await.unwrap().oldest_revision(), 3);
    assert_eq!(value(&behind, "billing", "KEY").await, "sk_poppy");

    let entries = store.audit("shop", ..).await.unwrap();
    assert_eq!(entries.len(), 4);
    let just_before = entries[2].at - Duration::from_micros(1);
    let far = SystemTime::now() + Duration::from_secs(1 << 50);
    for (time, revision) in [
        (just_before, Some(2)),
        (entries[2].at, Some(3)),
        (far, Some(4)),
        (SystemTime::UNIX_EPOCH - Duration::from_secs(1 << 62), None),
    ] {
        assert_eq!(store.revision_at("shop", time).await.unwrap(), revision);
    }
    assert!(message(store.prune_audit("shop", 5).await).ends_with("prune it first"));
    store.prune_audit("shop", 4).await.unwrap();
    assert_eq!(store.audit("shop", ..).await.unwrap(), entries[3..]);
    assert_eq!(database.sql("SELECT revision FROM varlace_audit"), "4");
    store.prune_history("shop", 4).await.unwrap();
    store.prune_audit("shop", 5).await.unwrap();
    assert_eq!(store.audit("shop", ..).await.unwrap(), []);
    store.verify("shop").await.unwrap();
}

#[tokio::test(flavor = "multi_thread")]
#[ignore = "needs PostgreSQL"]
async fn declarations_and_salts_reach_every_node_and_roll_back() {
    let (database, store) = shop().await;
    let warm = database.node().await;
    let start = warm.read("shop").await.unwrap();
    let level = Declaration::default().optional(true).one_of(["info"]);
    let changes = [
        Change::Declare { service: None, key: "LEVEL".into(), declaration: level },
        Change::declare(
            "web",
            "N",
            Declaration::default().optional(true).value_type(ValueType::Port),
        ),
        Change::set("web", "HASH", "${{ db.POSTGRES_PASSWORD | bcrypt(4) }}"),
    ];
    store.commit("shop", &changes, by_host("a")).await.unwrap();
    let hash = value(&store, "web", "HASH").await;
    for node in [warm, database.node().await] {
        assert_eq!(value(&node, "web", "HASH").await, hash);
        for key in ["LEVEL", "N"] {
            let wrong = node.commit("shop", &[Change::set("web", key, "x")], by_host("b")).await;
            assert_eq!(refusal(wrong), "wrong_shape");
        }
    }
    store.rollback("shop", start.revision(), by_host("c")).await.unwrap();
    let back = database.node().await.read("shop").await.unwrap();
    assert_eq!(back.environment(), start.environment());
}
