//! Properties of sequences of change sets.

use proptest::prelude::*;
use varlace::{Dialect, Engine, Environment, Variable, Variables};

use crate::config;
use crate::generate::{history, start};

/// `standard`, with limits that small values meet.
fn tight() -> Engine {
    let mut dialect = Dialect::standard();
    let limits = &mut dialect.policy.limits;
    (limits.depth, limits.stored, limits.expanded, limits.total) = (2, 90, 100, 280);
    Engine::new(dialect).with_seed(1)
}

/// The environment with an empty value for each required variable.
fn fulfilled(environment: &Environment) -> Environment {
    let fill = |variables: &mut Variables| {
        variables
            .values_mut()
            .filter(|it| it.value().is_none())
            .for_each(|it| *it = Variable::from(""));
    };
    let mut filled = environment.clone();
    fill(&mut filled.shared);
    for (name, _) in environment.services() {
        fill(&mut filled.service_mut(name).unwrap().variables);
    }
    filled
}

proptest! {
    #![proptest_config(config())]

    #[test]
    fn no_accepted_change_set_blocks_a_release(history in history()) {
        let (engine, mut environment) = (tight(), start());
        for changes in history {
            let Ok(plan) = engine.apply(&environment, changes) else { continue };
            environment = plan.into_environment();
            for (service, _) in environment.services() {
                if let Err(problem) = engine.resolve_at(&environment, service, "c0ffee") {
                    prop_assert_eq!(problem.code(), "unset", "{}", problem);
                    prop_assert!(engine.resolve_at(&fulfilled(&environment), service, "c0ffee").is_ok());
                }
            }
        }
    }

    #[test]
    fn an_environment_survives_json(history in history()) {
        let (engine, mut environment) = (tight(), start());
        for changes in history {
            environment = engine.apply(&environment, changes).map_or(environment.clone(), |plan| plan.into_environment());
        }
        let json = serde_json::to_string(&environment).unwrap();
        prop_assert_eq!(serde_json::from_str::<Environment>(&json).unwrap(), environment);
    }
}
