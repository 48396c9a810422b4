//! The cost of a release.

use std::collections::HashMap;
use std::hint::black_box;

use criterion::Criterion;
use varlace::{Engine, Environment};

use crate::compare;
use crate::workload::project;

/// Releases a service, and reads every value.
pub(crate) fn release(engine: &Engine, environment: &Environment, service: &str) -> usize {
    let release = engine.resolve(environment, service).unwrap();
    release.iter().map(|(key, value)| black_box(key).len() + black_box(value.expose()).len()).sum()
}

pub(crate) fn release_all(engine: &Engine, environment: &Environment) -> usize {
    environment.services().map(|(service, _)| release(engine, environment, service)).sum()
}

pub(crate) fn bench(criterion: &mut Criterion) {
    let engine = &Engine::default();
    let (typical, tenth, large) = (&project(8, 25), &project(100, 100), &project(1_000, 100));
    let finished = |environment: &Environment, service: &str| -> HashMap<String, String> {
        let release = engine.resolve(environment, service).unwrap();
        release.iter().map(|(key, value)| (key.into(), value.expose().into())).collect()
    };

    let map = finished(typical, "app-1");
    compare(criterion, "typical", || release(engine, typical, "app-1"), || map.clone());
    let maps: Vec<_> = large.services().map(|(service, _)| finished(large, service)).collect();
    compare(
        criterion,
        "large",
        || release_all(engine, large),
        || maps.iter().for_each(|map| drop(black_box(map.clone()))),
    );
    compare(
        criterion,
        "lazy",
        || release(engine, large, "app-1"),
        || release(engine, tenth, "app-1"),
    );
}
