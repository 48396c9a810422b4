//! One workload, named by the first argument, for `cargo xtask counts` to run under valgrind.
//! A write on a snapshot prints how many variables it reaches, and its count is for each of those.
#![allow(clippy::unwrap_used, clippy::indexing_slicing, dead_code)]

#[path = "engine/logs.rs"]
mod logs;
#[path = "engine/workload.rs"]
mod workload;

use std::hint::black_box;

use varlace::eval::ALPHANUMERIC;
use varlace::redact::Redactor;
use varlace::{Change, Engine, Environment, Plan, Snapshot};

use self::logs::{log, mask, secrets};
use self::workload::{building, project, release, release_all, set_leaf, set_password};

/// Valgrind counts only what runs inside a function of this name.
#[inline(never)]
fn counted(times: usize, work: &dyn Fn() -> usize) {
    (0..times).for_each(|_| _ = black_box(black_box(work)()));
}

/// The first run also pays for the allocator to tidy up after the setup.
fn count(times: usize, work: &dyn Fn() -> usize) {
    black_box(work());
    counted(times, work);
}

/// How many variables a plan changes.
fn reach(plan: &Plan) -> usize {
    plan.effects().values().map(Vec::len).sum()
}

fn main() {
    let engine = &Engine::default();
    let check = |environment: Environment| count(1, &|| engine.check(&environment).errors.len());
    let apply = |environment: Environment, changes: usize, change: fn(usize) -> Change| {
        count(1, &|| engine.apply(&environment, (0..changes).map(change)).unwrap().redeploy().len())
    };
    let on_snapshot = |services: usize, write: fn(&Snapshot) -> Plan| {
        let snapshot = engine.snapshot(project(services, 100));
        println!("{}", reach(&write(&snapshot)));
        counted(1, &|| reach(&write(&snapshot)));
    };
    let password = |_: usize| Change::set("db-0", "PASSWORD", "new");
    let (typical, hundred) = (project(8, 25), project(100, 100));
    match std::env::args().nth(1).unwrap_or_default().as_str() {
        "release_typical" => count(100, &|| release(engine, &typical, "app-1")),
        "release_all" => count(1, &|| release_all(engine, &hundred)),
        "url" => count(100, &|| release(engine, &typical, "db-0")),
        "check" => check(hundred),
        "check_tenfold" => check(project(1_000, 100)),
        "set" => apply(hundred, 1, password),
        "set_tenfold" => apply(project(1_000, 100), 1, password),
        "snapshot_set" => on_snapshot(100, set_leaf),
        "snapshot_set_hundredfold" => on_snapshot(10_000, set_leaf),
        "snapshot_password" => on_snapshot(100, set_password),
        "snapshot_password_hundredfold" => on_snapshot(10_000, set_password),
        "build" => apply(Environment::default(), 1_000, building),
        "build_tenfold" => apply(Environment::default(), 10_000, building),
        "mask" => {
            let keys = secrets(100, 24, ALPHANUMERIC);
            let (redactor, log) = (Redactor::new(&keys).unwrap(), log(&keys));
            count(1, &|| {
                mask(&redactor, &log, 1);
                log.len()
            })
        }
        _ => {}
    }
}
