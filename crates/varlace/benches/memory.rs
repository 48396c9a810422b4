//! Peak memory. It is a program of its own, since counting allocations would slow the timed ones.
#![allow(clippy::unwrap_used, clippy::indexing_slicing, dead_code)]

#[path = "engine/logs.rs"]
mod logs;
#[path = "engine/workload.rs"]
mod workload;

use allocation_counter::measure;
use varlace::eval::ALPHANUMERIC;
use varlace::redact::Redactor;
use varlace::{Change, Engine, Environment};

use self::logs::{full_releases, log, mask, secrets};

fn main() {
    let keys = secrets(100, 24, ALPHANUMERIC);
    let line: Vec<u8> =
        log(&keys).into_iter().filter(|&byte| byte != b'\n').cycle().take(1 << 20).collect();
    let redactor = Redactor::new(&keys).unwrap();
    compare("long_line", || mask(&redactor, &line, 1024), || mask(&redactor, &line, 1));

    let engine = Engine::default();
    let (large, tenth) = (workload::project(1_000, 100), workload::project(100, 100));
    let set = |environment: &Environment| {
        engine.apply(environment, [Change::set("db-0", "PASSWORD", "new")]).unwrap()
    };
    let build = |count: usize| {
        engine.apply(&Environment::default(), (0..count).map(workload::building)).unwrap()
    };
    let json = serde_json::to_string(&large).unwrap();
    let load = || serde_json::from_str::<Environment>(&json).unwrap();
    compare("snapshot_build", || engine.snapshot(large.clone()), load);
    compare("check_wide", || engine.check(&large), || engine.check(&tenth));
    compare("set_wide", || set(&large), || set(&tenth));
    compare("many_new", || build(10_000), || build(1_000));

    let build =
        |environment: &Environment| engine.resolve(environment, "web").unwrap().redactor().unwrap();
    for (name, [whole, tenth]) in full_releases() {
        compare(name, || build(&whole), || build(&tenth));
    }
}

/// Prints the most bytes that each side holds at once.
fn compare<A, B>(name: &str, measured: impl FnOnce() -> A, reference: impl FnOnce() -> B) {
    let (measured, reference) = (measure(|| drop(measured())), measure(|| drop(reference())));
    println!("{name}: {} / {} bytes", measured.bytes_max, reference.bytes_max);
}
