//! The cost of a release.

use std::collections::HashMap;
use std::hint::black_box;

use criterion::Criterion;
use varlace::Engine;

use crate::baseline::Baseline;
use crate::compare;
use crate::workload::{project, release, release_all};

pub(crate) fn bench(criterion: &mut Criterion) {
    let engine = &Engine::default();
    let (typical, tenth, large) = (&project(8, 25), &project(100, 100), &project(1_000, 100));
    let (of_typical, of_large) = (Baseline::new(typical), Baseline::new(large));
    let usual = |baseline: &Baseline, service: &str| read(&baseline.release(service).unwrap());
    let maps: Vec<_> =
        large.services().map(|(service, _)| of_large.release(service).unwrap()).collect();
    for (map, (service, _)) in maps.iter().zip(large.services()) {
        let release = engine.resolve(large, service).unwrap();
        assert!(map.iter().all(|(key, value)| release.get(key).unwrap().expose() == value));
    }

    let map = of_typical.release("app-1").unwrap();
    let (one, all) = (|| release(engine, typical, "app-1"), || release_all(engine, large));
    compare(criterion, "typical", one, || usual(&of_typical, "app-1"));
    compare(criterion, "typical_floor", one, || read(&map.clone()));
    compare(criterion, "large", all, || {
        large.services().map(|(service, _)| usual(&of_large, service)).sum::<usize>()
    });
    compare(criterion, "large_floor", all, || {
        maps.iter().map(|map| read(&map.clone())).sum::<usize>()
    });
    compare(
        criterion,
        "lazy",
        || release(engine, large, "app-1"),
        || release(engine, tenth, "app-1"),
    );
}

fn read(map: &HashMap<String, String>) -> usize {
    map.iter().map(|(key, value)| black_box(key).len() + black_box(value).len()).sum()
}
