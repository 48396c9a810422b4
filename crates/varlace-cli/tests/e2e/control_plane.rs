//! The control plane example, against a real server.

#[path = "../../../varlace/examples/control_plane/store.rs"]
mod store;

use std::process::Command;
use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};
use std::time::Duration;

use varlace::seal::Key;
use varlace::{Change, Engine, Environment};

use self::store::{Error, Store};
use crate::output;
use crate::servers::{Postgres, free_port};

const WRITERS: usize = 8;
const SETS: usize = 200;

fn server() -> (Postgres, String) {
    let port = free_port();
    (Postgres::start(port, "test"), format!("postgresql://postgres:test@127.0.0.1:{port}/postgres"))
}

#[test]
#[ignore = "needs PostgreSQL"]
fn of_two_change_sets_that_clash_only_the_first_lands() {
    let (_postgres, url) = server();
    let run =
        ["run", "--quiet", "--package=varlace", "--features=seal", "--example=control_plane", &url];
    let printed = output(Command::new(env!("CARGO")).args(run));
    assert!(
        printed.contains("refused: web.DATABASE_URL: db.DATABASE_URL is referenced"),
        "{printed}"
    );
    assert!(
        printed.contains("DATABASE_URL=postgresql://postgres:***@svc-db:5432/app"),
        "{printed}"
    );

    let row = output(Command::new("psql").args([&url, "-Atc", "SELECT sealed FROM environments"]));
    assert!(
        row.contains(r#""key":"POSTGRES_PASSWORD","sealed":"v1:"#) && !row.contains("\"result\""),
        "{row}"
    );
}

/// A receipt that only this change set writes, and a change that clashes with other writers'.
fn change_set(writer: usize, number: usize) -> [Change; 2] {
    let (own, target) = (format!("w{writer}"), format!("T{}", (number / 4 + writer / 2) % 3));
    let clash = match (number + writer) % 4 {
        0 => Change::set("hub", target, "${{ secret() }}"),
        1 => Change::set(&own, "USES", format!("${{{{ hub.{target} }}}}")),
        2 => Change::set(&own, "USES", "nothing"),
        _ => Change::unset("hub", target),
    };
    [Change::set(own, format!("RECEIPT_{number}"), "1"), clash]
}

#[derive(Default)]
struct Tally {
    done: AtomicUsize,
    dangling: AtomicUsize,
    outages: AtomicUsize,
}

/// Gives the numbers of the change sets that were acknowledged, and of those that surely were not.
async fn write(store: Arc<Store>, tally: Arc<Tally>, writer: usize) -> [Vec<usize>; 2] {
    let [mut landed, mut refused] = [Vec::new(), Vec::new()];
    for number in 0..SETS {
        for attempt in 0.. {
            let commit = async {
                let read = store.read("shop").await?;
                assert_eq!(store.engine.check(&read.environment).errors, []);
                store.commit(read, &change_set(writer, number)).await
            };
            match commit.await {
                Ok(_) => landed.push(number),
                Err(Error::Refused(problems)) => {
                    tally.dangling.fetch_add(
                        usize::from(problems.to_string().contains("is referenced")),
                        Relaxed,
                    );
                    // An attempt that the outage cut off may have landed.
                    refused.extend((attempt == 0).then_some(number));
                }
                Err(Error::Database(_) | Error::Connection(_)) if attempt < 600 => {
                    tally.outages.fetch_add(1, Relaxed);
                    tokio::time::sleep(Duration::from_millis(100)).await;
                    continue;
                }
                Err(error) => panic!("{error:?}"),
            }
            break;
        }
        tally.done.fetch_add(1, Relaxed);
    }
    [landed, refused]
}

#[test]
#[ignore = "needs PostgreSQL"]
fn eight_writers_and_a_crash_lose_no_acknowledged_change() {
    let (mut postgres, url) = server();
    let runtime = tokio::runtime::Runtime::new().unwrap();
    let store = Arc::new(runtime.block_on(async {
        let store =
            Store::connect(&url, Engine::default(), vec![Key::generate().unwrap()]).await.unwrap();
        let names = (0..WRITERS).map(|writer| format!("w{writer}")).chain(["hub".into()]);
        let plan =
            store.engine.apply(&Environment::default(), names.map(Change::add_service)).unwrap();
        store.create("shop", plan.environment()).await.unwrap();
        store
    }));

    let tally = Arc::new(Tally::default());
    let writers: Vec<_> = (0..WRITERS)
        .map(|writer| runtime.spawn(write(store.clone(), tally.clone(), writer)))
        .collect();
    while tally.done.load(Relaxed) < WRITERS * SETS / 2
        && !writers.iter().all(|writer| writer.is_finished())
    {
        std::thread::sleep(Duration::from_millis(5));
    }
    postgres.kill();
    postgres.restart();
    let outcomes: Vec<_> =
        writers.into_iter().map(|writer| runtime.block_on(writer).unwrap()).collect();

    let end = runtime.block_on(store.read("shop")).unwrap().environment;
    for (writer, [landed, refused]) in outcomes.iter().enumerate() {
        let is_there = |number: &usize| {
            end.variable(&format!("w{writer}"), &format!("RECEIPT_{number}")).is_some()
        };
        assert!(
            landed.len() >= SETS / 2
                && landed.iter().all(is_there)
                && !refused.iter().any(is_there)
        );
    }
    assert!(end.services().all(|(service, _)| store.engine.resolve(&end, service).is_ok()));
    assert!(
        tally.outages.load(Relaxed) > 0 && tally.dangling.load(Relaxed) > 0,
        "no outage or no clash was met"
    );
}
