//! Staged change sets wait in the database, for every node.

use varlace::{Change, Grants};
use varlace_postgres::{Author, Error, Origin};

use crate::support::by_host;
use crate::{change, refusal, shop, value};

#[tokio::test(flavor = "multi_thread")]
#[ignore = "needs PostgreSQL"]
async fn a_staged_service_is_known_to_the_others_until_it_is_committed_or_discarded() {
    let (database, first) = shop().await;
    let second = database.node().await;
    let host = Author::unrestricted("host");
    second.read("shop").await.unwrap();
    let api = [Change::add_service("api"), Change::set("api", "TOKEN", "${{ secret(32) }}")];
    let review = first.stage("shop", &api, by_host("api")).await.unwrap();
    assert_eq!(second.stage("shop", &api, by_host("api")).await.unwrap(), review);
    assert!(matches!(
        second.stage("shop", &[], by_host("api")).await,
        Err(Error::RequestReused { .. })
    ));
    for reused in [
        second.commit("shop", &[], by_host("api")).await.err(),
        second.stage("shop", &[], by_host("services")).await.err(),
    ] {
        assert!(matches!(reused, Some(Error::RequestReused { .. })));
    }
    let jobs = second.stage("shop", &[Change::add_service("jobs")], by_host("jobs")).await.unwrap();
    assert_eq!(first.reviews("shop").await.unwrap(), [review.clone(), jobs.clone()]);

    let uses = |name: &str| [Change::set("web", "A", format!("${{{{ {name}.TOKEN }}}}"))];
    assert_eq!(refusal(second.commit("shop", &uses("api"), by_host("a")).await), "staged_service");
    assert_eq!(refusal(second.stage("shop", &api, by_host("a")).await), "staged_service");
    let state = first.read("shop").await.unwrap();
    assert_eq!(state.plan(&uses("jobs"), host).unwrap_err().errors[0].code(), "staged_service");
    assert_eq!(state.revision(), 2);

    first.discard_review("shop", jobs.number).await.unwrap();
    assert_eq!(
        refusal(second.commit("shop", &uses("jobs"), by_host("a")).await),
        "unknown_service"
    );
    let late = second.commit_review("shop", jobs.number, host, "lead").await;
    assert!(matches!(late, Err(Error::NoReview { number: 2 })));
    assert_eq!(first.stage("shop", &[], by_host("jobs")).await.unwrap().number, 3);

    let planned = first.plan_review("shop", review.number, host).await.unwrap();
    let committed = second.commit_review("shop", review.number, host, "lead").await.unwrap();
    assert_eq!(first.read("shop").await.unwrap().environment(), planned.environment());
    let again = first.commit_review("shop", review.number, host, "second lead").await.unwrap();
    assert_eq!((again.revision, again.is_repeat), (committed.revision, true));
    let origin = Origin::Review { number: 1, approver: "lead".into() };
    let entry = &first.audit("shop", 3..).await.unwrap()[0];
    assert_eq!((&entry.origin, &*entry.request), (&origin, "api"));
    let too_late = first.stage("shop", &api, by_host("api")).await;
    assert!(matches!(
        first.stage("shop", &[], by_host("api")).await,
        Err(Error::RequestReused { .. })
    ));
    assert!(matches!(too_late, Err(Error::ReviewCommitted { number: 1, revision: 3 })));
    assert_eq!(database.sql("SELECT number FROM varlace_reviews"), "3");
    first.commit("shop", &uses("api"), by_host("a")).await.unwrap();

    first.rollback("shop", 2, by_host("b")).await.unwrap();
    first.stage("shop", &api, by_host("c")).await.unwrap();
    assert_eq!(refusal(second.rollback("shop", 3, by_host("d")).await), "staged_service");
}

#[tokio::test(flavor = "multi_thread")]
#[ignore = "needs PostgreSQL"]
async fn a_review_is_committed_only_as_it_was_and_with_its_authors_present_access() {
    let (_database, store) = shop().await;
    change(&store, Change::set("billing", "URL", "http://billing")).await;
    let own = Grants::default().write(["web.*"]).unwrap().read(["web.*"]).unwrap();
    let wider = own.clone().read(["billing.URL"]).unwrap();
    let (developer, demoted) = (Author::new("developer", &wider), Author::new("developer", &own));
    let changes = [Change::set("web", "A", "${{ billing.URL }}")];
    assert_eq!(refusal(store.stage("shop", &changes, demoted.request("a")).await), "forbidden");
    let number = store.stage("shop", &changes, developer.request("a")).await.unwrap().number;

    assert_eq!(refusal(store.commit_review("shop", number, demoted, "lead").await), "forbidden");
    let as_lead = store.commit_review("shop", number, Author::unrestricted("lead"), "lead").await;
    assert!(matches!(as_lead, Err(Error::OtherAuthor { .. })));
    change(&store, Change::set("billing", "URL", "${{ KEY }}")).await;
    assert_eq!(
        refusal(store.commit_review("shop", number, developer, "lead").await),
        "stale_review"
    );

    change(&store, Change::set("billing", "URL", "http://pay")).await;
    store.commit_review("shop", number, developer, "lead").await.unwrap();
    assert_eq!(value(&store, "web", "A").await, "http://pay");
}

#[tokio::test(flavor = "multi_thread")]
#[ignore = "needs PostgreSQL"]
async fn a_thousand_may_wait() {
    let (_database, store) = shop().await;
    for number in 0..1_000 {
        store.stage("shop", &[], by_host(&number.to_string())).await.unwrap();
    }
    assert!(matches!(
        store.stage("shop", &[], by_host("a")).await,
        Err(Error::TooManyReviews { .. })
    ));
    store.discard_review("shop", 7).await.unwrap();
    store.stage("shop", &[], by_host("a")).await.unwrap();
}
