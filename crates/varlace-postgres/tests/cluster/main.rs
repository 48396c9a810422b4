//! Three node processes and eight writers on a real server. A node is killed midway, and so is the
//! server, and the key is rotated. `cargo xtask e2e` runs it.
#![allow(clippy::unwrap_used, clippy::indexing_slicing, clippy::panic, clippy::expect_used)]

mod node;
#[path = "../support/mod.rs"]
mod support;
mod writer;

use std::collections::{BTreeMap, BTreeSet};
use std::sync::atomic::Ordering::SeqCst;
use std::time::Duration;

use tokio::runtime::Runtime;
use varlace::seal::Key;
use varlace::{Action, Change, Environment};
use varlace_postgres::Store;

use self::node::{Answer, Ask, Node, SHOP};
use self::support::{Database, by_host};
use self::writer::{SETS, TYPED, Tally, WRITERS, Writer};

/// The revision at which the writers start.
const START: i64 = 2;

fn main() {
    let arguments = Vec::from_iter(std::env::args().skip(1));
    match arguments.split_first() {
        Some((first, rest)) if first == "node" => node::serve(rest),
        _ if arguments.iter().any(|argument| argument == "--ignored") => run(),
        _ => println!("the cluster is not run without --ignored: it needs PostgreSQL"),
    }
}

fn run() {
    let runtime = Runtime::new().unwrap();
    let mut database = runtime.block_on(Database::migrated());
    let (old, new) = (database.keys.first(), Key::generate().unwrap());
    database.keys.set(&[&old, &new]);
    let store = runtime.block_on(set_up(&database));
    let mut nodes = [0, 1, 2].map(|_| Node::start(&database.url(), &[&old, &new]));
    let ports = nodes.each_ref().map(|node| node.port);

    let tally = &Tally::default();
    let landed: BTreeMap<String, i64> = std::thread::scope(|scope| {
        let writers = Vec::from_iter(
            (0..WRITERS).map(|number| scope.spawn(move || Writer { number, ports, tally }.run())),
        );
        let after = |fifths: usize| {
            while tally.done.load(SeqCst) < WRITERS * SETS * fifths / 5 {
                assert!(
                    !writers.iter().all(|writer| writer.is_finished()),
                    "the writers have failed"
                );
                std::thread::sleep(Duration::from_millis(2));
            }
        };
        after(1);
        nodes[0].kill();
        after(2);
        nodes[0].restart();
        runtime.block_on(store.rotate_key(SHOP, &new)).unwrap();
        after(3);
        database.server.kill();
        tally.was_server_killed.store(true, SeqCst);
        database.server.restart();
        writers.into_iter().flat_map(|writer| writer.join().unwrap()).collect()
    });
    println!("{} change sets landed; {tally:?}", landed.len());
    tally.assert_floors();

    database.keys.set(&[&new]);
    let store = runtime.block_on(database.node());
    let end = runtime.block_on(assert_each_is_there_once(&store, &landed));
    for node in &nodes {
        assert_eq!(
            whole_state(node),
            Answer::Environment(START + landed.len() as i64, end.clone())
        );
    }
    assert_dump_has_no_secret(&database, &store, &end);

    database
        .sql("UPDATE varlace_variables SET service = 'w0' WHERE (service, key) = ('hub', 'TOKEN')");
    nodes[1].kill();
    nodes[1].restart();
    let Answer::Failed(said) = whole_state(&nodes[1]) else { panic!("a moved row was read") };
    assert!(said.contains("w0.TOKEN was altered, or moved"), "{said}");
    println!("the cluster has passed");
}

async fn set_up(database: &Database) -> Store {
    let store = database.node().await;
    store.create(SHOP, &Environment::default(), by_host("create")).await.unwrap();
    let mut changes =
        vec![Change::add_service("hub"), Change::set("hub", "TOKEN", "${{ secret() }}")];
    changes.extend((0..WRITERS).map(|number| Change::add_service(format!("w{number}"))));
    store.commit(SHOP, &changes, by_host("services")).await.unwrap();
    store
}

/// A node may first find that a connection of its pool is dead.
fn whole_state(node: &Node) -> Answer {
    let mut answers = (0..20).map(|_| node::ask(node.port, &Ask::Environment).unwrap());
    answers.find(|answer| *answer != Answer::Transient).unwrap()
}

/// `landed` has the acknowledged revision of each receipt. Gives the last state.
async fn assert_each_is_there_once(store: &Store, landed: &BTreeMap<String, i64>) -> Environment {
    store.verify(SHOP).await.unwrap();
    let mut audited = BTreeMap::new();
    for entry in store.audit(SHOP, START + 1..).await.unwrap() {
        let mut differences = entry.plan.differences.into_iter();
        let receipt = differences.find(|each| each.key.starts_with("RECEIPT")).unwrap();
        // A second time, it would draw anew.
        assert_eq!(receipt.action, Action::Added);
        audited.insert(receipt.key, entry.revision);
    }
    assert_eq!(&audited, landed);

    let end = store.read(SHOP).await.unwrap().environment().clone();
    let keys = end.all_stored().map(|(address, _)| address.key);
    let receipts = BTreeSet::from_iter(keys.filter(|key| key.starts_with("RECEIPT")));
    assert!(receipts.iter().eq(landed.keys()));
    end
}

fn assert_dump_has_no_secret(database: &Database, store: &Store, end: &Environment) {
    let dump = database.dump();
    assert!(dump.contains("RECEIPT_") && !dump.contains(TYPED));
    let mut secrets = 0;
    for (service, _) in end.services() {
        let release = store.engine().resolve(end, service).unwrap();
        secrets += release.iter().filter(|(_, value)| value.masked() == "***").count();
        // It finds a secret in base64 and hex too.
        let redactor = release.redactor().unwrap();
        assert!(*redactor.redact(dump.as_bytes()) == *dump.as_bytes(), "a secret of {service}");
    }
    assert!(secrets > WRITERS * SETS / 2);
}
