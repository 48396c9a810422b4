//! Random histories of change sets. Each change is made for the state that it meets, so most are accepted.

mod changes;
mod dice;
mod tally;
mod values;

use std::panic::{AssertUnwindSafe, catch_unwind, resume_unwind};

use proptest::test_runner::RngSeed;
use varlace::dialect::Injected;
use varlace::resolve::Filter;
use varlace::{Change, Dialect, Engine, Environment, Options, Plan, Problems, Snapshot};

pub(crate) use self::changes::Generator;
pub(crate) use self::dice::Dice;
pub(crate) use self::tally::Tally;
pub(crate) use self::values::{KEYS, SERVICES};
use crate::config;
use crate::model::{World, filters};

const STEPS: usize = 30;

/// One change set of a history, and what the engine made of it.
pub(crate) struct Step<'a> {
    pub(crate) dialect: &'static str,
    pub(crate) engine: &'a Engine,
    pub(crate) snapshot: &'a Snapshot,
    pub(crate) before: &'a Environment,
    pub(crate) changes: &'a [Change],
    pub(crate) outcome: &'a Result<Plan, Problems>,
    /// For what a property makes up itself.
    pub(crate) seed: u64,
}

impl Step<'_> {
    pub(crate) fn world(&self, environment: &Environment) -> World {
        World::of(self.dialect, self.engine, environment)
    }

    /// Where the changes lead if nobody asks what they break.
    pub(crate) fn unchecked(&self) -> Result<Environment, Problems> {
        unchecked(self.engine, self.before, self.changes)
    }
}

fn unchecked(
    engine: &Engine,
    before: &Environment,
    changes: &[Change],
) -> Result<Environment, Problems> {
    engine.evaluate(before, changes.to_vec(), Options::default())
}

/// Shows `judge` each step of many histories, half of them in `standard`. Gives what it has counted.
pub(crate) fn for_each_step(mut judge: impl FnMut(&Step<'_>, &mut Tally)) -> Tally {
    let config = config();
    let RngSeed::Fixed(seed) = config.rng_seed else { panic!("no seed") };
    let mut tally = Tally::default();
    for number in 0..u64::from(config.cases / 5) {
        let mut dice = Dice::new(seed << 32 | number);
        let dialect =
            *dice.pick(&["standard", "standard", "standard", "nebula", "shed", "railway"]);
        let engine = &engine(dialect, dice.chance(40));
        let mut generator = Generator::new(dialect, dice);
        let mut snapshot = engine.snapshot(generator.start(engine));
        for position in 0..STEPS {
            let before = snapshot.environment();
            let changes = &generator.change_set(engine, before);
            let outcome = snapshot.apply(changes.clone());
            let step = Step {
                dialect,
                engine,
                snapshot: &snapshot,
                before,
                changes,
                outcome: &outcome,
                seed: seed << 32 | tally.steps as u64,
            };
            tally.steps += 1;
            if let Err(panic) = catch_unwind(AssertUnwindSafe(|| judge(&step, &mut tally))) {
                let request = serde_json::json!({ "environment": before, "changes": changes });
                println!(
                    "history {number}, step {position}, in {dialect} with {:?}: {request}",
                    engine.dialect().policy.limits
                );
                resume_unwind(panic);
            }
            snapshot = match outcome {
                Ok(plan) if position % 2 == 0 => plan.snapshot().clone(),
                Ok(plan) => snapshot.advance(&plan.delta()).unwrap(),
                Err(_) => snapshot,
            };
        }
    }
    tally
}

/// The preset with the model's few injected variables. Small values meet its `tight` limits.
fn engine(name: &str, tight: bool) -> Engine {
    let mut dialect = Dialect::preset(name).unwrap();
    if !dialect.injected.is_empty() {
        dialect.injected.clear();
        dialect = dialect
            .with_injected("HOST", Injected::host_name())
            .with_injected("PORT", Injected::private_port())
            .with_injected("COMMIT", Injected::new(|facts| Some(facts.commit?.into())));
    }
    dialect = with_filters(dialect);
    dialect.databases = Dialect::standard().databases;
    let limits = &mut dialect.policy.limits;
    (limits.depth, limits.stored, limits.expanded, limits.total) =
        if tight { (3, 400, 200, 450) } else { (6, 1_000, 5_000, 100_000) };
    limits.slow_runs = if tight { 1 } else { 4 };
    Engine::new(dialect).with_seed(1)
}

/// One of each kind that a host can add: with a reference, slow and salted, and public.
fn with_filters(dialect: Dialect) -> Dialect {
    let with = Filter::with_arguments(1, |input, arguments, output| {
        output.extend([input, "+", &arguments[0]])
    });
    let hash = Filter::fallible(0..=0, |input, output| {
        output.push_str(&filters::hash(input.text, input.salt));
        Ok(())
    });
    let length = Filter::new(|input, output| output.push_str(&input.len().to_string()));
    dialect
        .with_filter("with", with.checking(filters::check_with))
        .with_filter("hash", hash.checking(filters::check_hash).salted().slow(filters::HASH_LENGTH))
        .with_filter("length", length.public())
}
