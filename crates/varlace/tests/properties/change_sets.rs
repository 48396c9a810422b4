//! Properties of sequences of change sets.

use proptest::prelude::*;
use varlace::{Change, Dialect, Engine, Environment, Fork, Install, Variable, Variables};

use crate::generate::{SERVICES, dialect, end_of, history, noise, rename, start, template};
use crate::{config, engine};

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
        let environment = end_of(&tight(), history);
        let json = serde_json::to_string(&environment).unwrap();
        prop_assert_eq!(serde_json::from_str::<Environment>(&json).unwrap(), environment);
    }

    #[test]
    fn a_rename_and_its_inverse_change_nothing(dialect in dialect(), history in history(), rename in rename()) {
        let engine = engine(dialect);
        let environment = end_of(&engine, history);
        let (inverse, new_name) = match rename.clone() {
            Change::RenameService { service, to } => (Change::rename_service(&to, service), [format!("{to}."), format!("host({to})")]),
            Change::RenameKey { service, key, to } => {
                (Change::RenameKey { service, key: to.clone(), to: key }, [format!(" {to} "), format!(".{to} ")])
            }
            _ => panic!("no rename"),
        };
        // What already names the new name is not the rename's doing, and the inverse would rewrite it.
        let written = serde_json::to_string(&environment).unwrap();
        let is_free = !new_name.iter().any(|name| written.contains(name));
        if let (Ok(there), true) = (engine.apply(&environment, [rename.clone()]), is_free) {
            prop_assert_ne!(there.environment(), &environment);
            let back = match (engine.apply(there.environment(), [inverse.clone()]), &inverse) {
                // The old key was in two tiers, so the other one holds it still.
                (Err(refused), Change::RenameKey { to, .. }) if refused.errors[0].code() == "key_exists" => {
                    prop_assert!(SERVICES.iter().any(|service| there.environment().variable(service, to).is_some()));
                    return Ok(());
                }
                (back, _) => back.unwrap(),
            };
            prop_assert_eq!(back.environment(), &environment);
            let both = engine.apply(&environment, [rename, inverse]).unwrap();
            prop_assert!(both.differences().is_empty() && both.redeploy().is_empty());
        }
    }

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

    #[test]
    fn a_fork_shares_no_draw(dialect in dialect(), history in history(), copy_secrets in any::<bool>()) {
        let engine = engine(dialect);
        let parent = engine.apply(&end_of(&engine, history), [Change::add_database("db", "postgres")]).unwrap().into_environment();
        let fork = if copy_secrets { Fork::new("preview").copy_secrets() } else { Fork::new("preview") };
        let fork = engine.fork(&parent, fork).unwrap();
        prop_assert!(fork.variable("db", "POSTGRES_PASSWORD").unwrap().1.value().is_some());

        let fork = serde_json::to_string(&fork).unwrap();
        let variables = parent.services().flat_map(|(_, service)| service.variables.values()).chain(parent.shared.values());
        for draw in variables.filter_map(Variable::value).flat_map(|value| value.produced()).filter(|it| it.secret) {
            prop_assert!(!fork.contains(&draw.result));
        }
    }
}
