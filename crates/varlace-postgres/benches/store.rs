//! The store through a real server, on loopback and with durable commits. `cargo xtask bench` prints the ratios.
#![allow(
    clippy::unwrap_used,
    clippy::indexing_slicing,
    clippy::panic,
    clippy::expect_used,
    dead_code
)]

#[path = "../tests/support/mod.rs"]
mod support;
#[path = "../../varlace/benches/engine/workload.rs"]
mod workload;

use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};
use std::time::Instant;

use varlace::Change;
use varlace_postgres::Store;
use varlace_postgres::deadpool_postgres::Pool;

use self::support::proxy::Proxy;
use self::support::{Database, by_host, pool};

const TURNS: usize = 21;
const ENVIRONMENTS: usize = 1_000;
const WRITERS: usize = 12;

#[tokio::main(flavor = "current_thread")]
async fn main() {
    let is_quick = std::env::args().any(|argument| argument == "--quick");
    let count = if is_quick { 5 } else { 200 };
    let database = Database::migrated().await;
    let connection = database.pool(1);
    let store = database.node_on(connection.clone()).await;
    let large = workload::project(1_000, 100);
    store.create("large", &large, by_host("create")).await.unwrap();
    store.create("small", &workload::project(10, 100), by_host("create")).await.unwrap();
    // For tables that are nearly empty, the server would plan to scan them.
    for _ in 0..500 {
        set(&store, "large").await;
        set(&store, "small").await;
    }
    database.sql("CREATE TABLE bare (id bigint PRIMARY KEY, value text); ANALYZE; CHECKPOINT");

    let set_large = async || set(&store, "large").await;
    compare("store_set", count, set_large, async || set(&store, "small").await).await;
    compare("store_set_floor", count, set_large, async || write_two_rows(&connection).await).await;
    compare(
        "store_release",
        5 * count,
        async || release(&store).await,
        async || select_1(&connection).await,
    )
    .await;
    let forgetful = store.clone().with_cache_limit(0);
    let json = serde_json::to_string(&large).unwrap();
    let from_json = async || drop(store.engine().snapshot(serde_json::from_str(&json).unwrap()));
    compare("store_load", 1, async || release(&forgetful).await, from_json).await;
    count_bytes(&database).await;
    compare_nodes(&database, if is_quick { 100 } else { 4_000 }).await;
}

fn next_number() -> usize {
    static NEXT: AtomicUsize = AtomicUsize::new(0);
    NEXT.fetch_add(1, Relaxed)
}

/// Gives a new value to a variable that nothing references.
async fn set(store: &Store, id: &str) {
    let number = next_number().to_string();
    let changes = [Change::set("app-1", "SETTING_NEW", &*number)];
    store.commit(id, &changes, by_host(&number)).await.unwrap();
}

async fn write_two_rows(pool: &Pool) {
    let mut client = pool.get().await.unwrap();
    let transaction = client.transaction().await.unwrap();
    let insert = transaction.prepare_cached("INSERT INTO bare VALUES ($1, 'value')").await.unwrap();
    for _ in 0..2 {
        transaction.execute(&insert, &[&(next_number() as i64)]).await.unwrap();
    }
    transaction.commit().await.unwrap();
}

async fn release(store: &Store) {
    let state = store.read("large").await.unwrap();
    workload::release(store.engine(), state.environment(), "app-1");
}

async fn select_1(pool: &Pool) {
    let client = pool.get().await.unwrap();
    client.query_one(&client.prepare_cached("SELECT 1").await.unwrap(), &[]).await.unwrap();
}

/// Times the two in turns, and prints the turn with the median ratio.
async fn compare(name: &str, count: usize, measured: impl AsyncFn(), reference: impl AsyncFn()) {
    let mut turns = Vec::new();
    for _ in 0..TURNS {
        turns.push([time(count, &measured).await, time(count, &reference).await]);
    }
    print_median(name, turns);
}

async fn time(count: usize, work: &impl AsyncFn()) -> f64 {
    let start = Instant::now();
    for _ in 0..count {
        work().await;
    }
    start.elapsed().as_nanos() as f64 / count as f64
}

fn print_median(name: &str, mut turns: Vec<[f64; 2]>) {
    turns.sort_by(|a, b| (a[0] / a[1]).total_cmp(&(b[0] / b[1])));
    let [measured, reference] = turns[turns.len() / 2];
    println!("{name}: {measured:.1} / {reference:.1} ns");
}

async fn count_bytes(database: &Database) {
    let proxy = Proxy::to(database.server.port()).await;
    let store = database.node_on(pool(&proxy.url(), 1)).await;
    let sent = async |id: &str| {
        set(&store, id).await;
        let before = proxy.sent();
        set(&store, id).await;
        proxy.sent() - before
    };
    println!("store_sent: {} / {} bytes", sent("large").await, sent("small").await);
}

/// The time for each commit, with many writers at once.
async fn compare_nodes(database: &Database, commits: usize) {
    let one = [database.node_on(database.pool(WRITERS)).await];
    let mut three = Vec::new();
    for _ in 0..3 {
        three.push(database.node_on(database.pool(WRITERS / 3)).await);
    }
    let typical = workload::project(8, 25);
    for id in 0..ENVIRONMENTS {
        one[0].create(&id.to_string(), &typical, by_host("create")).await.unwrap();
    }
    database.sql("ANALYZE; CHECKPOINT");

    let (mut by_nodes, mut by_floor) = (Vec::new(), Vec::new());
    let bare = database.pool(WRITERS);
    for _ in 0..7 {
        let alone = write_at_once(&one, commits).await;
        by_nodes.push([write_at_once(&three, commits).await, alone]);
        let pool = bare.clone();
        let floor = at_once(commits, move |_| {
            let pool = pool.clone();
            async move { write_two_rows(&pool).await }
        });
        by_floor.push([alone, floor.await]);
    }
    print_median("store_one_node", by_floor);
    print_median("store_three_nodes", by_nodes);
}

/// Each commit goes to any environment on any node, so with three, most must first catch up.
async fn write_at_once(nodes: &[Store], commits: usize) -> f64 {
    for node in nodes {
        for id in 0..ENVIRONMENTS {
            node.read(&id.to_string()).await.unwrap();
        }
    }
    let nodes = nodes.to_vec();
    at_once(commits, move |writer| {
        let node = nodes[writer % nodes.len()].clone();
        let id = getrandom::u32().unwrap() as usize % ENVIRONMENTS;
        async move { set(&node, &id.to_string()).await }
    })
    .await
}

/// Gives the time for each call of `work`, which gets its writer's number.
async fn at_once<F>(calls: usize, work: impl Fn(usize) -> F + Send + Sync + 'static) -> f64
where
    F: Future<Output = ()> + Send,
{
    let (work, start) = (Arc::new(work), Instant::now());
    let mut writers = tokio::task::JoinSet::new();
    for writer in 0..WRITERS {
        let work = work.clone();
        writers.spawn(async move {
            for _ in 0..calls / WRITERS {
                work(writer).await;
            }
        });
    }
    writers.join_all().await;
    start.elapsed().as_nanos() as f64 / (calls / WRITERS * WRITERS) as f64
}
