//! The way back keeps later secrets masked, and services what they are.
#![allow(clippy::unwrap_used, clippy::indexing_slicing)]

use serde_json::to_string;
use varlace::{Change, DeltaError, Engine, Environment, Grants, Options, Plan, Problems, Set};

/// Applies the change sets to two apps and a database, and plans the way back to the state after the first.
fn roll_back(change_sets: &[&[Change]], options: Options<'_>) -> Result<Plan, Problems> {
    let start = [
        Change::add_service("web"),
        Change::add_service("billing"),
        Change::add_database("db", "redis"),
    ];
    let mut plans = vec![Engine::default().apply(&Environment::default(), start).unwrap()];
    for changes in change_sets {
        plans.push(plans.last().unwrap().snapshot().apply(changes.to_vec()).unwrap());
    }
    let mut rollback = plans.last().unwrap().snapshot().rollback();
    assert_eq!(rollback.undo(&plans[0].delta()), Err(DeltaError::Stale));
    for plan in plans[2..].iter().rev() {
        rollback.undo(&plan.undo()).unwrap();
    }
    assert_eq!(rollback.environment(), plans[1].environment());
    rollback.plan(options)
}

fn secret(service: &str, key: &str, text: &str) -> Change {
    Set::new(service, key, text).secret(true).into()
}

fn masked(plan: &Plan, key: &str) -> String {
    let release = plan.snapshot().engine().resolve(plan.environment(), "web").unwrap();
    release.get(key).unwrap().masked().into_owned()
}

#[test]
fn a_password_that_was_marked_since_does_not_come_back_plain() {
    let url = |host: &str| format!("pg://app:tulip-47@${{{{ host({host}) }}}}/x");
    let (bare, in_url) =
        ([Change::set("web", "P", "tulip-47")], [Change::set("web", "P", url("db"))]);
    let histories: [&[&[Change]]; 8] = [
        &[&bare, &[secret("web", "P", "poppy")]],
        &[
            &[in_url[0].clone(), secret("web", "Q", "tulip-47")],
            &[Change::set("web", "P", "${{ Q }}")],
        ],
        &[&bare, &[secret("web", "P", "tulip-47")], &[Change::set("web", "P", "poppy")]],
        &[&bare, &[secret("web", "P", "tulip-47"), Change::rename_key("web", "P", "Q")]],
        &[&bare, &[Change::unset("web", "P")], &[Set::shared("Q", "tulip-47").secret(true).into()]],
        &[&in_url, &[Change::rename_service("db", "main")], &[secret("web", "P", &url("main"))]],
        &[
            &in_url,
            &[secret("web", "Q", "tulip-47"), Change::set("web", "P", "pg://app:${{ Q }}@x")],
        ],
        &[&bare, &[secret("web", "P", "pg://app:tulip-47@x")]],
    ];
    for history in histories {
        let back = roll_back(history, Options::default()).unwrap();
        let shown = to_string(&back).unwrap() + &masked(&back, "P");
        assert!(!shown.contains("tulip-47"), "{history:?}: {shown}");
        assert!(back.warnings().iter().any(|warning| warning.code() == "kept_secret"));
        assert!(to_string(back.environment()).unwrap().contains("tulip-47"));
    }
}

#[test]
fn a_plan_does_not_show_a_text_that_it_marks_under_another_name() {
    let engine = Engine::default();
    let plain = [Change::add_service("web"), Change::set("web", "P", "tulip-47")];
    let plain = engine.apply(&Environment::default(), plain).unwrap();
    let moved = [secret("web", "Q", "tulip-47"), Change::unset("web", "P")];
    assert!(!to_string(&plain.snapshot().apply(moved).unwrap()).unwrap().contains("tulip-47"));
}

#[test]
fn other_plain_values_come_back_plain_and_confirm_no_guess() {
    let history: &[&[Change]] = &[
        &[
            Change::set("billing", "URL", "x"),
            Change::set("web", "P", "http://10.0.0.1/${{ billing.URL }}"),
        ],
        &[Change::set("web", "P", "y"), secret("web", "A", "1"), secret("web", "B", "billing")],
    ];
    let back = roll_back(history, Options::default()).unwrap();
    assert_eq!((&*masked(&back, "P"), back.warnings().len()), ("http://10.0.0.1/x", 0));

    let grants = Grants::default().write(["web.*"]).unwrap().read(["web.*"]).unwrap();
    let history: &[&[Change]] = &[
        &[Change::set("web", "GUESS", "tulip-47")],
        &[Change::unset("web", "GUESS"), secret("billing", "KEY", "tulip-47")],
        &[Change::unset("billing", "KEY")],
    ];
    assert_eq!(
        masked(&roll_back(history, Options::default().access(&grants)).unwrap(), "GUESS"),
        "tulip-47"
    );
}

#[test]
fn a_secret_that_was_typed_under_another_name_stays_so_for_a_caller() {
    let grants = Grants::default().write(["web.*"]).unwrap().read(["web.*"]).unwrap();
    let history: &[&[Change]] = &[
        &[Change::set("web", "P", "tulip-47")],
        &[Change::rename_service("web", "tmp"), secret("tmp", "P", "tulip-47")],
        &[Change::rename_service("tmp", "web")],
    ];
    assert_eq!(
        masked(&roll_back(history, Options::default().access(&grants)).unwrap(), "P"),
        "***"
    );
}

#[test]
fn a_service_that_was_removed_added_and_renamed_is_renamed_back() {
    let history: &[&[Change]] = &[
        &[Change::set("web", "A", "1")],
        &[Change::remove_service("db")],
        &[Change::add_database("db", "redis")],
        &[Change::rename_service("db", "main")],
    ];
    let delta = roll_back(history, Options::default()).unwrap().delta();
    assert_eq!((&*delta.edits().renamed["main"], delta.edits().removed.len()), ("db", 0));
    let refused = roll_back(history, Options::default().staged(&["db"])).unwrap_err();
    assert_eq!(refused.errors[0].code(), "staged_service");
}

#[test]
fn one_who_may_only_write_is_told_that_they_may_not_read() {
    let blind = Grants::default().write(["web.*"]).unwrap();
    let history: &[&[Change]] = &[&[Change::set("web", "A", "1")], &[Change::set("web", "A", "2")]];
    let refused = roll_back(history, Options::default().access(&blind)).unwrap_err();
    assert_eq!(refused.to_string(), "you may not read all that this changes");
}
