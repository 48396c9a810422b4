//! Whoever can write to the database changes no answer. Each of their edits is refused by name.

use varlace::{Address, Change, Environment};
use varlace_postgres::{Author, Error, Fault, Row};

use crate::support::{Database, by_host};
use crate::{add_shop, change, message, shop, value};

const TABLES: [&str; 6] = ["environments", "services", "variables", "deltas", "audit", "reviews"];

fn back_up(database: &Database, name: &str) {
    database.sql(
        &TABLES
            .map(|table| format!("CREATE TABLE {name}_{table} AS TABLE varlace_{table};"))
            .concat(),
    );
}

fn restore(database: &Database, name: &str) {
    let inserts = TABLES.map(|table| format!("INSERT INTO varlace_{table} TABLE {name}_{table};"));
    database.sql(&format!("DELETE FROM varlace_environments; {}", inserts.concat()));
}

/// Each is an edit, and then the error. `old_` tables are of an earlier day.
const EDITS: &str = "
UPDATE varlace_variables SET sealed = overlay(sealed placing 'AAAAAAAA' from 60) WHERE key = 'MODE'
the variable web.MODE was altered, or moved here from another row
UPDATE varlace_variables SET sealed = '${{ billing.KEY }}' WHERE key = 'MODE'
the variable web.MODE was altered
UPDATE varlace_variables SET sealed = (SELECT sealed FROM varlace_variables WHERE (environment, key) = ('shop', 'KEY')) WHERE key = 'MODE'
the variable web.MODE was altered
UPDATE varlace_variables SET service = 'web' WHERE key = 'KEY'
the variable web.KEY was altered
UPDATE varlace_variables SET key = 'PUBLIC' WHERE key = 'KEY'
the variable billing.PUBLIC was altered
UPDATE varlace_variables SET service = '', tier = 'shared' WHERE key = 'KEY'
the variable shared KEY was altered
UPDATE varlace_variables SET tier = 'file' WHERE key = 'KEY'
the file's variable billing.KEY was altered
UPDATE varlace_variables SET tier = 'other' WHERE key = 'KEY'
the variable billing.KEY was altered
UPDATE varlace_variables SET sealed = (SELECT sealed FROM varlace_variables WHERE (environment, key) = ('other', 'KEY')) WHERE key = 'KEY'
the variable billing.KEY was altered
UPDATE varlace_variables SET sealed = overlay(sealed placing '0000000000000000' from 4) WHERE key = 'KEY'
the variable billing.KEY needs the key 0000000000000000
DELETE FROM varlace_variables WHERE key = 'KEY'
the variable billing.KEY is missing
UPDATE varlace_variables SET sealed = (SELECT sealed FROM old_variables WHERE (environment, key) = ('shop', 'MODE')) WHERE key = 'MODE'
the variable web.MODE is an old copy that was put back
INSERT INTO varlace_variables SELECT * FROM old_variables WHERE key = 'PEEK'
the variable web.PEEK is an old copy
UPDATE varlace_services SET sealed = (SELECT sealed FROM varlace_services WHERE (environment, name) = ('shop', 'db')) WHERE name = 'web'
the service web was altered
DELETE FROM varlace_services WHERE name = 'web'
the service web is missing
UPDATE varlace_environments SET revision = 2
its own row was altered
UPDATE varlace_environments SET (revision, stamp, sealed) = (SELECT revision, stamp, sealed FROM varlace_environments WHERE id = 'other')
its own row was altered
UPDATE varlace_environments SET (revision, stamp, sealed) = (SELECT revision, stamp, sealed FROM old_environments WHERE id = 'shop')
the variable web.PEEK is missing
UPDATE varlace_deltas SET sealed = (SELECT sealed FROM varlace_deltas WHERE (environment, revision) = ('shop', 3)) WHERE revision = 4
the delta of revision 4 was altered
DELETE FROM varlace_deltas WHERE revision = 2
the delta of revision 2 is missing
UPDATE varlace_audit SET author = 'somebody else' WHERE revision = 3
the audit entry of revision 3 was altered
UPDATE varlace_audit SET at = at - interval '1 microsecond' WHERE revision = 3
the audit entry of revision 3 was altered
UPDATE varlace_audit SET request = 'forgotten' WHERE revision = 3
the audit entry of revision 3 was altered
UPDATE varlace_audit SET review = 2 WHERE revision = 3
the audit entry of revision 3 was altered
DELETE FROM varlace_audit WHERE revision = 5
the audit entry of revision 5 is missing
UPDATE varlace_reviews SET sealed = (SELECT sealed FROM old_reviews)
review 2 was altered
UPDATE varlace_reviews SET author = 'lead'
review 2 was altered
INSERT INTO varlace_reviews TABLE old_reviews
review 1 does not belong there
INSERT INTO varlace_deltas VALUES ('shop', 9, 'x')
the delta of revision 9 does not belong there
INSERT INTO varlace_audit VALUES ('shop', 0, 'a', 'b', now(), NULL, 'x')
the audit entry of revision 0 does not belong there
DELETE FROM varlace_reviews
review 2 is missing";

#[tokio::test(flavor = "multi_thread")]
#[ignore = "needs PostgreSQL"]
async fn an_altered_moved_or_missing_row_is_refused_by_name() {
    let (database, store) = shop().await;
    add_shop(&store, "other").await;
    change(&store, Change::set("web", "PEEK", "${{ billing.KEY }}")).await;
    store
        .stage("shop", &[Change::set("web", "A", "${{ billing.KEY }}")], by_host("a"))
        .await
        .unwrap();
    back_up(&database, "old");
    change(&store, Change::unset("web", "PEEK")).await;
    change(&store, Change::set("web", "MODE", "test")).await;
    store.discard_review("shop", 1).await.unwrap();
    store.stage("shop", &[Change::set("web", "A", "harmless")], by_host("b")).await.unwrap();
    back_up(&database, "good");

    let lines = Vec::from_iter(EDITS.trim().lines());
    for pair in lines.chunks(2) {
        store.verify("shop").await.unwrap();
        database.sql(pair[0]);
        let said = message(store.verify("shop").await);
        assert!(
            said.starts_with(&format!("in the environment \"shop\", {}", pair[1])),
            "{}: {said}",
            pair[0]
        );
        if !["varlace_deltas", "varlace_audit", "varlace_reviews"]
            .iter()
            .any(|table| pair[0].contains(table))
        {
            let cold = database.node().await;
            assert_eq!(message(cold.read("shop").await), said);
            assert_eq!(message(cold.commit("shop", &[], by_host("c")).await), said);
        }
        restore(&database, "good");
    }

    database.sql("INSERT INTO varlace_reviews TABLE old_reviews");
    let revived = store.commit_review("shop", 1, Author::unrestricted("host"), "lead").await;
    assert!(matches!(revived, Err(Error::NoReview { .. })));

    database.sql("INSERT INTO varlace_deltas VALUES ('shop', 6, 'x')");
    assert!(
        message(store.commit("shop", &[], by_host("c")).await)
            .ends_with("revision 6 does not belong there")
    );
    restore(&database, "good");

    store.prune_history("shop", 5).await.unwrap();
    database.sql("DELETE FROM varlace_variables WHERE key = 'KEY'");
    assert!(matches!(
        store.verify("shop").await,
        Err(Error::Damaged { fault: Fault::Incomplete, .. })
    ));
}

#[tokio::test(flavor = "multi_thread")]
#[ignore = "needs PostgreSQL"]
async fn a_row_of_an_earlier_environment_of_the_same_id_is_refused() {
    let (database, store) = shop().await;
    store
        .stage("shop", &[Change::set("web", "A", "${{ billing.KEY }}")], by_host("a"))
        .await
        .unwrap();
    back_up(&database, "old");
    store.delete("shop").await.unwrap();
    add_shop(&store, "shop").await;
    store.stage("shop", &[], by_host("a")).await.unwrap();

    database.sql("DELETE FROM varlace_reviews; INSERT INTO varlace_reviews TABLE old_reviews");
    let swapped = store.commit_review("shop", 1, Author::unrestricted("host"), "lead").await;
    assert!(message(swapped).contains("review 1 was altered"));
    store.discard_review("shop", 1).await.unwrap();
    database
        .sql("DELETE FROM varlace_variables; INSERT INTO varlace_variables TABLE old_variables");
    assert!(message(store.verify("shop").await).contains("db.POSTGRES_PASSWORD is an old copy"));
}

#[tokio::test(flavor = "multi_thread")]
#[ignore = "needs PostgreSQL"]
async fn a_damaged_delta_is_reported_and_strands_no_node() {
    let (database, store) = shop().await;
    let behind = database.node().await;
    behind.read("shop").await.unwrap();
    change(&store, Change::set("web", "MODE", "test")).await;
    database.sql("UPDATE varlace_deltas SET sealed = 'x' WHERE revision = 3");
    assert!(message(behind.read("shop").await).contains("the delta of revision 3 was altered"));
    assert_eq!(value(&behind, "web", "MODE").await, "test");
    store.prune_history("shop", 3).await.unwrap();
    store.verify("shop").await.unwrap();
}

#[tokio::test(flavor = "multi_thread")]
#[ignore = "needs PostgreSQL"]
async fn what_still_opens_can_be_salvaged() {
    let (database, store) = shop().await;
    let whole = store.salvage("shop").await.unwrap();
    assert!(whole.errors.is_empty());
    let mut expected: Environment = whole.environment;
    expected.take(&Address::new(Some("web"), "MODE")).unwrap();

    database.sql("UPDATE varlace_variables SET sealed = 'test' WHERE key = 'MODE'");
    let salvaged = store.salvage("shop").await.unwrap();
    assert!(matches!(salvaged.errors[..], [Error::Damaged { row: Row::Variable(_), .. }]));
    assert_eq!(salvaged.environment, expected);
    // A node that has the state does not read the row.
    assert_eq!(value(&store, "web", "MODE").await, "live");

    change(&store, Change::set("web", "MODE", "for a moment")).await;
    store.rollback("shop", 2, by_host("mend")).await.unwrap();
    store.verify("shop").await.unwrap();

    database.sql("UPDATE varlace_variables SET sealed = 'test' WHERE key = 'MODE'");
    database.sql("UPDATE varlace_environments SET revision = 0");
    let salvaged = store.salvage("shop").await.unwrap();
    assert!(matches!(salvaged.errors[..], [Error::Damaged { row: Row::Environment, .. }, _]));
    assert!(salvaged.environment.services().eq(expected.services()));
    store.create("mended", &salvaged.environment, by_host("a")).await.unwrap();

    database.sql("UPDATE varlace_services SET sealed = '' WHERE name = 'web'");
    assert!(!store.salvage("mended").await.unwrap().environment.service("web").unwrap().inherit);
}
