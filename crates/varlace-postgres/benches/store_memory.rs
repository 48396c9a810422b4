//! What a snapshot takes of the heap, against the estimate by which a node bounds its cache.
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

use allocation_counter::measure;
use varlace::{Change, Engine, Environment};

use self::support::{Database, by_host};

#[tokio::main(flavor = "current_thread")]
async fn main() {
    let database = Database::migrated().await;
    let engine = Engine::default();
    let drawn = (0..1_000).map(|number| Change::add_database(format!("db-{number}"), "postgres"));
    let drawn = engine.apply(&Environment::default(), drawn).unwrap().into_environment();
    for (name, environment) in [
        ("cache_typical", workload::project(8, 25)),
        ("cache_large", workload::project(1_000, 100)),
        ("cache_databases", drawn),
    ] {
        let store = database.node().await;
        store.create(name, &environment, by_host("create")).await.unwrap();
        let (json, mut kept) = (serde_json::to_string(&environment).unwrap(), None);
        let heap = measure(|| {
            // A node gets its variables one by one.
            let read: Environment = serde_json::from_str(&json).unwrap();
            let mut loaded = Environment::default();
            for (service, each) in read.services() {
                loaded.insert_service(service, each.settings.clone().into());
            }
            for (address, variable) in read.all_stored() {
                loaded.put(&address, variable.clone());
            }
            kept = Some(engine.snapshot(loaded));
        });
        println!("{name}: {} / {} bytes", heap.bytes_current, store.cached_bytes());
    }
}
