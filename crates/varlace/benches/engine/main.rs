//! Each benchmark times two things in one run. `cargo xtask bench` prints their ratios.
#![allow(clippy::unwrap_used, clippy::indexing_slicing)]

mod baseline;
mod changes;
mod hostile;
mod logs;
mod masking;
mod peers;
mod release;
mod workload;

use std::hint::black_box;
use std::time::{Duration, Instant};

use criterion::Criterion;

const TURNS: usize = 21;

fn main() {
    let mut criterion = Criterion::default().sample_size(TURNS).configure_from_args();
    release::bench(&mut criterion);
    peers::bench(&mut criterion);
    changes::bench(&mut criterion);
    masking::bench(&mut criterion);
    hostile::bench(&mut criterion);
    criterion.final_summary();
}

/// Times the two in turns, so that a slow spell of the machine falls on both, and prints the turn
/// with the median ratio. What criterion reports is `measured` alone.
fn compare<A, B>(
    criterion: &mut Criterion,
    name: &str,
    mut measured: impl FnMut() -> A,
    mut reference: impl FnMut() -> B,
) {
    let mut turns: Vec<[f64; 2]> = Vec::new();
    criterion.bench_function(name, |bencher| {
        bencher.iter_custom(|count| {
            let times = [time(count, &mut measured), time(count, &mut reference)];
            turns.push(times.map(|time| time.as_nanos() as f64 / count as f64));
            times[0]
        })
    });
    // The earlier ones were the warm-up.
    turns.drain(..turns.len().saturating_sub(TURNS));
    turns.sort_by(|a, b| (a[0] / a[1]).total_cmp(&(b[0] / b[1])));
    if let Some([measured, reference]) = turns.get(turns.len() / 2) {
        println!("{name}: {measured:.1} / {reference:.1} ns");
    }
}

fn time<T>(count: u64, work: &mut impl FnMut() -> T) -> Duration {
    // The other side has had the caches.
    black_box(work());
    let start = Instant::now();
    (0..count).for_each(|_| _ = black_box(work()));
    start.elapsed()
}
