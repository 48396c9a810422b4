//! What holds of every environment that a history leads to.

use proptest::prelude::*;
use varlace::{Change, Environment, Fork, Install, Variable};

use crate::generate::{dialect, noise, template};
use crate::history::for_each_step;
use crate::model::{COMMIT, Failure};
use crate::{config, engine};

#[test]
fn a_release_is_the_models_and_an_environment_survives_json() {
    let tally = for_each_step(|step, tally| {
        let Ok(plan) = step.outcome else { return };
        let environment = plan.environment();
        let json = serde_json::to_string(environment).unwrap();
        assert_eq!(&serde_json::from_str::<Environment>(&json).unwrap(), environment);

        let world = step.world(environment).at_the_release();
        for (service, _) in environment.services() {
            let released = step.engine.resolve_at(environment, service, COMMIT).map(|release| {
                let values = release.iter();
                values
                    .map(|(key, value)| (key.into(), value.expose().into(), value.masked().into()))
                    .collect()
            });
            let expected = world.release(service).map(|(values, _)| values);
            tally.count(if expected.is_ok() { "released" } else { "failed" });
            if let Err(Failure(code, _)) = expected {
                tally.count(code);
            }
            assert_eq!(
                released.map_err(|problem| problem.code()),
                expected.map_err(|failure| failure.0)
            );
        }
    });
    tally.assert_floors(&[("released", 2_500), ("failed", 500), ("wrong_shape", 50)]);
}

#[test]
fn a_rename_and_its_inverse_change_nothing() {
    let tally = for_each_step(|step, tally| {
        let ([rename], Ok(there)) = (step.changes, step.outcome) else { return };
        let (inverse, new_names) = match rename.clone() {
            Change::RenameService { service, to } => (
                Change::rename_service(&to, service),
                vec![format!("{{{to}."), format!("({to}."), format!("host({to})")],
            ),
            Change::RenameKey { service, key, to } => {
                let names = [".#}", ".#|", ".#)", "{#}", "{#|"].map(|form| form.replace('#', &to));
                (Change::RenameKey { service, key: to, to: key }, names.to_vec())
            }
            _ => return,
        };
        // What already names the new name is not the rename's doing, and the inverse would rewrite it.
        let written = serde_json::to_string(step.before).unwrap();
        if new_names.iter().any(|name| written.contains(name)) {
            return;
        }
        let (engine, renamed) = (step.engine, there.environment());
        assert_ne!(renamed, step.before);
        let back = match (engine.apply(renamed, [inverse.clone()]), &inverse) {
            // The old key was in two tiers, so the other one holds or declares it still.
            (Err(refused), Change::RenameKey { to, .. })
                if refused.errors[0].code() == "key_exists" =>
            {
                let is_held =
                    renamed.services().any(|(name, _)| renamed.variable(name, to).is_some());
                return assert!(is_held || renamed.declarations.contains_key(to));
            }
            (back, _) => back.unwrap(),
        };
        assert_eq!(back.environment(), step.before);
        tally.count(if matches!(inverse, Change::RenameKey { .. }) { "key" } else { "service" });
        let both = engine.apply(step.before, [rename.clone(), inverse]).unwrap();
        assert!(both.differences().is_empty() && both.redeploy().is_empty());
    });
    tally.assert_floors(&[("key", 8), ("service", 15)]);
}

#[test]
fn a_fork_shares_no_draw() {
    let tally = for_each_step(|step, tally| {
        let parent = step.before;
        for fork in [Fork::new("preview"), Fork::new("preview").copy_secrets()] {
            let fork = step.engine.fork(parent, fork).unwrap();
            let json = serde_json::to_string(&fork).unwrap();
            let variables = parent.services().flat_map(|(_, service)| service.variables.values());
            for value in variables.chain(parent.shared.values()).filter_map(Variable::value) {
                for draw in value.produced().filter(|produced| produced.written.contains("secret("))
                {
                    assert!(!json.contains(&draw.result));
                    tally.count("draw");
                }
            }
            for (name, _) in parent.services() {
                if let Some((_, password)) = fork.variable(name, "REDIS_PASSWORD") {
                    assert!(password.value().is_some());
                    tally.count("password");
                }
            }
        }
    });
    tally.assert_floors(&[("draw", 4_000), ("password", 1_000)]);
}

proptest! {
    #![proptest_config(config())]

    #[test]
    fn an_answer_arrives_unchanged(dialect in dialect(), answer in noise(), left in "[${]{0,2}", right in "[{}]{0,2}") {
        let engine = engine(dialect);
        let template = template(&format!("{left}${{{{ inputs.I }}}}${{{{inputs.I}}}}{right}"), false);
        let expected = format!("{left}{answer}{answer}{right}");
        match engine.apply(&Environment::default(), [Install::new(template).input("I", answer).into()]) {
            Ok(plan) => {
                let release = engine.resolve(plan.environment(), "a").unwrap();
                prop_assert_eq!(release.get("A").unwrap().expose(), expected);
            }
            Err(refused) => match (dialect, refused.errors[0].code()) {
                ("nebula", "unsafe_text") => prop_assert!(expected.contains("${{")),
                ("shed" | "railway", "unknown_service") => {}
                other => panic!("{other:?}"),
            },
        }
    }
}
