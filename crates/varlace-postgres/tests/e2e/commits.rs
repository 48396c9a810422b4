//! A commit lands once, whole, and only if it is right for the newest revision.

use std::time::{Duration, SystemTime};

use varlace::{Change, Environment, Fork, Grants, Set};
use varlace_postgres::{Author, Error, Origin};

use crate::support::proxy::{Mishap, Proxy};
use crate::support::{by_host, pool};
use crate::{change, message, refusal, shop, value};

#[tokio::test(flavor = "multi_thread")]
#[ignore = "needs PostgreSQL"]
async fn of_two_change_sets_that_clash_exactly_one_lands() {
    let (database, first) = shop().await;
    // The host's default must not matter.
    database.sql("ALTER DATABASE postgres SET default_transaction_isolation = serializable");
    let second = database.node().await;
    for round in 0..30 {
        change(&first, Change::set("web", "USES", "nothing")).await;
        change(&second, Change::set("billing", "TARGET", "1")).await;
        let (uses, removes) = (format!("uses {round}"), format!("removes {round}"));
        let reference = [Change::set("web", "USES", "${{ billing.TARGET }}")];
        let removal = [Change::unset("billing", "TARGET")];
        let outcomes = tokio::join!(
            first.commit("shop", &reference, by_host(&uses)),
            second.commit("shop", &removal, by_host(&removes)),
        );
        assert!(
            matches!(outcomes, (Ok(_), Err(Error::Refused(_))) | (Err(Error::Refused(_)), Ok(_))),
            "{outcomes:?}"
        );
    }
    assert_eq!(first.read("shop").await.unwrap().revision(), 2 + 3 * 30);
}

#[tokio::test(flavor = "multi_thread")]
#[ignore = "needs PostgreSQL"]
async fn a_repeat_after_a_broken_connection_lands_once() {
    let (database, other) = shop().await;
    let proxy = Proxy::to(database.server.port()).await;
    let store = database.node_on(pool(&proxy.url(), 1)).await;
    let rotation = [Change::rotate("db", "POSTGRES_PASSWORD")];
    for (id, mishap, has_landed) in
        [("a", Mishap::LoseCommit, false), ("b", Mishap::LoseAnswer, true)]
    {
        let before = store.read("shop").await.unwrap().revision();
        proxy.prepare(mishap);
        assert!(store.commit("shop", &rotation, by_host(id)).await.unwrap_err().is_transient());
        assert_eq!(store.read("shop").await.unwrap().revision(), before + i64::from(has_landed));

        let again = store.commit("shop", &rotation, by_host(id)).await.unwrap();
        assert_eq!((again.revision, again.is_repeat), (before + 1, has_landed));
        assert_eq!(again.plan.redeploy, [["db"]]);
        let password = value(&store, "db", "POSTGRES_PASSWORD").await;
        assert!(other.commit("shop", &rotation, by_host(id)).await.unwrap().is_repeat);
        assert_eq!(value(&other, "db", "POSTGRES_PASSWORD").await, password);
    }
}

#[tokio::test(flavor = "multi_thread")]
#[ignore = "needs PostgreSQL"]
async fn a_late_repeat_undoes_nothing_and_an_id_serves_one_request() {
    let (_database, store) = shop().await;
    // It changes nothing, and is remembered all the same.
    let same = [Change::set("web", "MODE", "live")];
    assert_eq!(store.commit("shop", &same, by_host("a")).await.unwrap().revision, 3);
    change(&store, Change::set("web", "MODE", "test")).await;
    let repeat = store.commit("shop", &same, by_host("a").only_at(2)).await.unwrap();
    assert_eq!((repeat.revision, repeat.is_repeat), (3, true));
    assert_eq!(value(&store, "web", "MODE").await, "test");

    let stranger = Author::unrestricted("stranger").request("a");
    for outcome in [
        store.commit("shop", &[Change::set("web", "MODE", "other")], by_host("a")).await,
        store.commit("shop", &same, stranger).await,
        store.rollback("shop", 2, by_host("a")).await,
    ] {
        assert!(matches!(outcome, Err(Error::RequestReused { .. })), "{outcome:?}");
    }
    let outdated = store.commit("shop", &same, by_host("b").only_at(3)).await;
    assert!(matches!(outdated, Err(Error::Outdated { expected: 3, newest: 4 })));

    store.prune_history("shop", 4).await.unwrap();
    assert!(store.commit("shop", &same, by_host("a")).await.unwrap().is_repeat);
    let other_kind = store.commit("shop", &same, by_host("create")).await;
    assert!(matches!(other_kind, Err(Error::RequestReused { .. })));
}

#[tokio::test(flavor = "multi_thread")]
#[ignore = "needs PostgreSQL"]
async fn the_audit_trail_has_who_when_and_the_masked_plan_and_the_author_gets_their_copy() {
    let (_database, store) = shop().await;
    change(&store, Change::set("billing", "PEER", "${{ web.MODE }}")).await;
    let grants = Grants::default().write(["web.*"]).unwrap().read(["web.*"]).unwrap();
    let contractor = Author::new("o'neil; --", &grants);
    let theft = [Change::set("web", "A", "${{ billing.KEY }}")];
    assert_eq!(refusal(store.commit("shop", &theft, contractor.request("a")).await), "forbidden");

    let start = SystemTime::now() - Duration::from_millis(1);
    let changes = [Set::new("web", "MODE", "poppy").secret(true).into()];
    for is_repeat in [false, true] {
        let committed = store.commit("shop", &changes, contractor.request("a")).await.unwrap();
        assert_eq!(committed.is_repeat, is_repeat);
        assert_eq!(committed.plan.redeploy, [["web"], ["billing"]]);
        assert_eq!(committed.for_author.redeploy, [["web"]]);
    }
    let entries = store.audit("shop", 4..).await.unwrap();
    let [entry] = &entries[..] else { panic!("{entries:?}") };
    assert_eq!(
        (&*entry.author, &*entry.request, &entry.origin),
        ("o'neil; --", "a", &Origin::Changes)
    );
    assert!((start..SystemTime::now()).contains(&entry.at));
    assert_eq!(entry.plan.differences[0].after.as_deref(), Some("***"));
    assert_eq!(store.audit("shop", ..4).await.unwrap().len(), 3);
}

#[tokio::test(flavor = "multi_thread")]
#[ignore = "needs PostgreSQL"]
async fn a_commit_that_fails_midway_leaves_nothing() {
    let (database, store) = shop().await;
    database.sql("ALTER TABLE varlace_audit ADD CHECK (request <> 'doomed')");
    let rows = "SELECT (SELECT string_agg(sealed, '' ORDER BY sealed) FROM varlace_variables), count(*) FROM varlace_deltas";
    let before = database.sql(rows);
    let error =
        store.commit("shop", &[Change::remove_service("db")], by_host("doomed")).await.unwrap_err();
    assert!(
        error.to_string().contains("violates check constraint") && !error.is_transient(),
        "{error}"
    );
    assert_eq!(database.sql(rows), before);
    assert!(store.read("shop").await.unwrap().environment().service("db").is_some());
}

#[tokio::test]
#[ignore = "needs PostgreSQL"]
async fn a_call_may_be_dropped_at_any_point() {
    let (database, _) = shop().await;
    let store = database.node_on(database.pool(1)).await;
    let mut dropped = 0;
    for polls in 0..150 {
        let (id, changes) = (polls.to_string(), [Change::set("web", format!("K{polls}"), "1")]);
        let countdown = async {
            for _ in 0..polls * 4 {
                tokio::task::yield_now().await;
            }
        };
        tokio::select! {
            outcome = store.commit("shop", &changes, by_host(&id)) => drop(outcome.unwrap()),
            () = countdown => dropped += 1,
        }
        assert_eq!(store.commit("shop", &changes, by_host(&id)).await.unwrap().revision, polls + 3);
    }
    assert!(dropped >= 3, "{dropped}");
    store.verify("shop").await.unwrap();
}

#[tokio::test(flavor = "multi_thread")]
#[ignore = "needs PostgreSQL"]
async fn environments_are_made_once_and_bad_names_are_refused() {
    let (database, store) = shop().await;
    let state = store.read("shop").await.unwrap();
    let preview = store.engine().fork(state.environment(), Fork::new("pr-7")).unwrap();
    let id = "équipe/'pr-7'";
    assert!(!store.create(id, &preview, by_host("a")).await.unwrap().is_repeat);
    let again = store.engine().fork(state.environment(), Fork::new("pr-7")).unwrap();
    assert!(store.create(id, &again, by_host("a")).await.unwrap().is_repeat);
    let other = store.create(id, state.environment(), by_host("a")).await;
    assert!(matches!(other, Err(Error::RequestReused { .. })));
    assert_eq!(database.node().await.read(id).await.unwrap().environment(), &preview);
    let taken = store.create(id, &Environment::default(), by_host("b")).await;
    assert!(matches!(taken, Err(Error::EnvironmentExists { .. })));

    let mut broken = Environment::default();
    broken.insert_service("web", varlace::Service::default());
    broken.put(&varlace::Address::new(Some("web"), "A"), "${{ db.URL }}".into());
    assert_eq!(refusal(store.create("broken", &broken, by_host("a")).await), "unknown_service");
    assert_eq!(store.ids().await.unwrap(), ["shop", id]);

    let long = "x".repeat(513);
    for name in ["", "a\0b", &long] {
        assert!(message(store.read(name).await).starts_with("an environment's id must have"));
        assert!(
            message(store.commit("shop", &[], by_host(name)).await)
                .starts_with("a request's id must")
        );
        let nameless = Author::unrestricted(name).request("a");
        assert!(
            message(store.commit("shop", &[], nameless).await).starts_with("an author's name must")
        );
    }
    let long_key = [Change::set("web", "K".repeat(1_025), "1")];
    assert!(
        message(store.commit("shop", &long_key, by_host("a")).await)
            .starts_with("a variable's key must")
    );

    assert!(
        message(store.stage("shop", &long_key, by_host("a")).await)
            .starts_with("a variable's key must")
    );

    assert!(store.delete(id).await.unwrap() && !store.delete(id).await.unwrap());
    assert_eq!(database.sql("SELECT count(DISTINCT environment) FROM varlace_variables"), "1");
    assert_eq!(
        message(store.commit("gone", &[], by_host("a")).await),
        "there is no environment \"gone\""
    );
}
