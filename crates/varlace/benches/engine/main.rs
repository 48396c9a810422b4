//! Each group times two things in one run. `cargo xtask bench` prints their ratios.
#![allow(clippy::unwrap_used, clippy::indexing_slicing)]

mod baseline;
mod changes;
mod hostile;
mod logs;
mod masking;
mod peers;
mod release;
mod workload;

use criterion::{BenchmarkId, Criterion};

fn main() {
    let mut criterion = Criterion::default().sample_size(10).configure_from_args();
    release::bench(&mut criterion);
    peers::bench(&mut criterion);
    changes::bench(&mut criterion);
    masking::bench(&mut criterion);
    hostile::bench(&mut criterion);
    criterion.final_summary();
}

fn compare<A, B>(
    criterion: &mut Criterion,
    name: &str,
    mut measured: impl FnMut() -> A,
    mut reference: impl FnMut() -> B,
) {
    let mut group = criterion.benchmark_group(name);
    // In turns, so that a busy spell of the machine does not fall on one side alone.
    for round in 0..3 {
        group.bench_function(BenchmarkId::new("measured", round), |bencher| {
            bencher.iter(&mut measured)
        });
        group.bench_function(BenchmarkId::new("reference", round), |bencher| {
            bencher.iter(&mut reference)
        });
    }
    group.finish();
}
