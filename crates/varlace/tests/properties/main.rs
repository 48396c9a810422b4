//! Properties, on seeded random input. `cargo xtask prop` runs them with many more cases.
#![allow(clippy::unwrap_used, clippy::indexing_slicing, clippy::string_slice, clippy::panic)]

mod access;
mod change_sets;
mod generate;
mod history;
mod model;
mod plans;
mod redactor;
mod refusals;
mod resolver;
mod reviews;
mod rollbacks;
mod secrecy;
mod snapshots;
mod text;

use proptest::test_runner::{Config, RngSeed};
use varlace::{Dialect, Engine};

fn config() -> Config {
    let mut config = Config { failure_persistence: None, ..Config::default() };
    if config.rng_seed == RngSeed::Random {
        (config.rng_seed, config.cases) = (RngSeed::Fixed(0), 1_000);
    }
    config
}

fn engine(dialect: &str) -> Engine {
    Engine::new(Dialect::preset(dialect).unwrap()).with_seed(7)
}
