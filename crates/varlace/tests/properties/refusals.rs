//! A change set is refused if the plain model says that it must be, and only then.

use serde_json::Value;
use varlace::{Change, Environment, Problem, Tier};

use crate::history::{Step, for_each_step};
use crate::model::{self, Piece, Required, World};

#[test]
fn most_changes_are_accepted() {
    let tally = for_each_step(|step, tally| {
        let Ok(plan) = step.outcome else { return };
        tally.count("any");
        for change in step.changes {
            let change = serde_json::to_value(change).unwrap();
            tally.count(change["do"].as_str().unwrap());
            tally.count_if("secret", change["secret"] == true);
            tally.count_if("literal", change["literal"] == true);
        }
        let environment = plan.environment();
        let expressions =
            serde_json::to_string(&step.engine.view(environment)).unwrap().matches("${{").count();
        for written in step.changes.iter().filter_map(|change| serde_json::to_string(change).ok()) {
            for filter in
                ["|with(", "|hash", "|length"].into_iter().filter(|name| written.contains(name))
            {
                tally.count(filter);
            }
            tally.count_if(
                "default of a reference",
                written.split("|default(").skip(1).any(|rest| !rest.starts_with('\'')),
            );
        }
        tally.count_if("with 20 expressions", expressions >= 20);
        // Up to 16, the resolver looks through them and does not hash.
        let reaches_far = environment.services().any(|(name, _)| {
            let release = step.engine.resolve_at(environment, name, model::COMMIT);
            release.is_ok_and(|release| {
                release.reached().filter(|(service, _)| *service != name).count() > 16
            })
        });
        tally.count_if("reaching 17 variables of other services", reaches_far);
    });
    tally.assert_floors(&[
        ("any", 550),
        ("set", 250),
        ("secret", 50),
        ("literal", 25),
        ("unset", 60),
        ("require", 35),
        ("add_service", 35),
        ("remove_service", 25),
        ("rename_service", 40),
        ("rename_key", 40),
        ("rotate", 50),
        ("update_service", 50),
        ("install", 15),
        ("declare", 50),
        ("|with(", 8),
        ("|hash", 6),
        ("|length", 8),
        ("default of a reference", 8),
        ("with 20 expressions", 300),
        ("reaching 17 variables of other services", 30),
    ]);
}

#[test]
fn no_accepted_change_set_blocks_a_release() {
    let tally = for_each_step(|step, tally| {
        let (Ok(plan), "standard") = (step.outcome, step.dialect) else { return };
        let world = step.world(plan.environment());
        let fulfilled = world.where_required(Required::Empty);
        for service in world.services.keys() {
            assert_eq!(fulfilled.release(service).err(), None);
            for key in world.keys(service) {
                let failure = world.value(service, &key).err();
                assert!(failure.as_ref().is_none_or(|failure| failure.0 == "unset"), "{failure:?}");
            }
            tally.count(world.release(service).map_or_else(|failure| failure.0, |_| "released"));
        }
    });
    tally.assert_floors(&[("released", 1_200), ("unset", 200)]);
}

#[test]
fn each_refusal_is_necessary() {
    let tally = for_each_step(|step, tally| {
        let Err(refused) = step.outcome else { return };
        let first = &refused.errors[0];
        tally.count(first.code());
        let is_necessary = match step.unchecked() {
            Ok(after) => breaks_something(step, &after, first),
            Err(refused) => cannot_be_made(step, &refused.errors[0]),
        };
        assert!(is_necessary, "{refused}");
    });
    tally.assert_floors(&[
        ("unknown_key", 30),
        ("unknown_service", 20),
        ("cycle", 4),
        ("key_exists", 20),
        ("too_deep", 1),
        ("expanded_too_large", 1),
        ("total_too_large", 1),
        ("wrong_shape", 5),
        ("filter_failed", 1),
        ("too_much_work", 1),
    ]);
}

fn breaks_something(step: &Step<'_>, after: &Environment, error: &Problem) -> bool {
    let world = step.world(after);
    let blocks = |required: Required| {
        let world = world.where_required(required);
        world.services.keys().any(|service| world.release(service).is_err())
    };
    match step.dialect {
        "standard" if blocks(Required::Empty) || blocks(Required::PassedOver) => true,
        "standard" => {
            writes_a_missing_target(&world, error) || leaves_a_file_behind(step, &world, error)
        }
        "nebula" => writes_a_missing_target(&world, error),
        _ => false,
    }
}

/// What the variable of `error` references: a service if it names one, a key, and whether there is a default.
fn references<'a>(world: &'a World, error: &Problem) -> Vec<(Option<&'a str>, &'a str, bool)> {
    let tier = match (error.tier(), error.service()) {
        (Some(Tier::File), Some(service)) => &world.services[service].file,
        (Some(Tier::Variables), Some(service)) => &world.services[service].variables,
        _ => &world.shared,
    };
    let mut references = Vec::new();
    for piece in tier[error.key().unwrap()].pieces.iter().flatten() {
        if let Piece::Reference { service, key, default, .. } = piece {
            references.push((service.as_deref(), key.as_str(), *default));
        }
        for (service, key) in piece.arguments() {
            references.push((Some(service), key, false));
        }
    }
    references
}

/// It counts also where a higher tier hides the value.
fn writes_a_missing_target(world: &World, error: &Problem) -> bool {
    let is_missing = |(service, key, has_default): (Option<&str>, &str, bool)| {
        let Some(service) = service.or(error.service()) else { return false };
        let released = error.service().unwrap_or_default();
        !world.services.contains_key(service)
            || !has_default && world.get(released, service, key).is_none()
    };
    error.change().is_some() && references(world, error).into_iter().any(is_missing)
}

fn leaves_a_file_behind(step: &Step<'_>, world: &World, error: &Problem) -> bool {
    let is_renamed = |(named, wanted, _): (Option<&str>, &str, bool)| {
        step.changes.iter().any(|change| match change {
            Change::RenameService { service, .. } => named == Some(service),
            Change::RenameKey { key, .. } => wanted == key,
            _ => false,
        })
    };
    error.tier() == Some(Tier::File) && references(world, error).into_iter().any(is_renamed)
}

/// The generator stops at the first change that cannot be made, so it is the last.
fn cannot_be_made(step: &Step<'_>, error: &Problem) -> bool {
    let (last, earlier) = step.changes.split_last().unwrap();
    let state = Step { changes: earlier, ..*step }.unchecked().unwrap();
    let world = step.world(&state);
    let inherits = |service: &model::Service, key: &str| {
        service.inherits && !service.variables.contains_key(key) && !service.file.contains_key(key)
    };
    let has_key = |service: &str, key: &String| {
        world.keys(service).contains(key) || world.declaration(service, key).is_some()
    };
    match (error.code(), last) {
        ("key_exists", Change::RenameKey { service: Some(service), to, .. }) => {
            has_key(service, to)
        }
        ("not_allowed_here", Change::Require { service, key }) => {
            let declaration = match service {
                Some(service) => world.declaration(service, key),
                None => world.declarations.get(key).cloned(),
            };
            declaration.is_some_and(|declaration| declaration.optional == Some(true))
        }
        ("key_exists", Change::RenameKey { key, to, .. }) => {
            let clashes =
                |(name, service)| inherits(service, key) && has_key(String::as_str(name), to);
            world.shared.contains_key(to)
                || world.declarations.contains_key(to)
                || world.services.iter().any(clashes)
        }
        // A shared value's `${{ KEY }}` means the renamed variable for some of its apps only.
        ("not_allowed_here", Change::RenameKey { service, key, .. }) => {
            let heirs =
                world.services.iter().filter(|(_, heir)| inherits(heir, error.key().unwrap()));
            let means: Vec<bool> = heirs
                .map(|(name, heir)| {
                    service.as_ref().map_or_else(|| inherits(heir, key), |service| service == name)
                })
                .collect();
            let names_it = references(&world, error)
                .iter()
                .any(|&(service, named, _)| service.is_none() && named == key);
            names_it && means.contains(&true) && means.contains(&false)
        }
        ("value_too_large", Change::Set(set)) => {
            let set: Value = serde_json::to_value(set).unwrap();
            set["value"].as_str().unwrap().len() > world.stored
        }
        // A host name that this change set wrote has lost its service.
        ("unknown_service", Change::RemoveService { service }) => {
            let is_written = error.change().is_some();
            let view = serde_json::to_string(&state).unwrap();
            is_written && view.contains(&format!("host({service})"))
                || view.contains(&format!("\"port\":\"{service}\""))
        }
        _ => false,
    }
}
