//! From states that the host has made, one caller with random grants makes a history of their own.

mod names;
mod tokens;

use varlace::{Access, Change, Environment, Grants, Options, Problems, Resource};

use crate::history::{Dice, Generator, KEYS, SERVICES, Step, for_each_step};

/// Of the host's steps, each of this many starts a caller's history.
const EVERY: u64 = 6;
const TRIES: usize = 24;

fn grants(dice: &mut Dice) -> Grants {
    let (mut write, mut read) = (Vec::new(), Vec::new());
    for service in SERVICES {
        let (whole, key) = (format!("{service}.*"), format!("{service}.{}", dice.pick(&KEYS[..5])));
        match dice.below(12) {
            0..5 => {
                write.push(whole.clone());
                read.push(whole);
            }
            5 => write.push(whole),
            6 => read.push(whole),
            7 | 8 => read.push(key),
            _ => {}
        }
    }
    for key in KEYS {
        read.extend(dice.chance(50).then(|| format!("shared:{key}")));
        write.extend(dice.chance(15).then(|| format!("shared:{key}")));
    }
    Grants::default().write(write).unwrap().read(read).unwrap()
}

/// Mostly a change set that only names what they may write, so that its values decide.
fn change_set(
    step: &Step<'_>,
    generator: &mut Generator,
    state: &Environment,
    grants: &Grants,
) -> Vec<Change> {
    let is_theirs = |change: &Change| {
        change.services().into_iter().all(|name| grants.may_write(Resource::Service(name)))
    };
    let mut sets = std::iter::repeat_with(|| generator.change_set(step.engine, state));
    let found = sets.by_ref().take(3).find(|changes| changes.iter().all(is_theirs));
    found.unwrap_or_else(|| sets.next().unwrap())
}

fn kind(change: &Change) -> String {
    serde_json::to_value(change).unwrap()["do"].as_str().unwrap().to_owned()
}

fn is_forbidden(refused: &Problems) -> bool {
    refused.errors.iter().any(|error| error.code() == "forbidden")
}

#[test]
fn no_history_brings_in_what_its_caller_may_not_read() {
    let tally = for_each_step(|step, tally| {
        if step.seed % EVERY != 0 {
            return;
        }
        let mut dice = Dice::new(step.seed);
        let grants = grants(&mut dice);
        let start = tokens::marked(step.before, &mut dice);
        let allowed = tokens::allowed(&start, &grants);
        let leaks = |state: &Environment| !tokens::had(state, &grants).is_subset(&allowed);

        let mut generator = Generator::new(step.dialect, dice);
        let mut snapshot = step.engine.snapshot(start);
        for _ in 0..TRIES {
            let changes = change_set(step, &mut generator, snapshot.environment(), &grants);
            let options = Options::default().access(&grants);
            match (snapshot.apply_with(changes.clone(), options), snapshot.apply(changes.clone())) {
                (Ok(plan), _) => {
                    assert!(!leaks(plan.environment()), "{changes:?} by {grants:?}");
                    changes.iter().for_each(|change| tally.count(kind(change)));
                    snapshot = plan.snapshot().clone();
                }
                (Err(refused), Ok(plan)) => {
                    assert!(is_forbidden(&refused), "{refused}");
                    if let [change] = changes.as_slice()
                        && leaks(plan.environment())
                    {
                        tally.count(format!("{} would leak", kind(change)));
                        // To go there in one step is no way around. A renamed key looks like a new one.
                        let mut rollback = snapshot.rollback();
                        rollback.undo(&plan.delta()).unwrap();
                        assert!(rollback.plan(options).is_err() || kind(change) == "rename_key");
                        // To a comparison, a renamed service does too.
                        let (before, after) = (snapshot.environment(), plan.environment());
                        let is_refused = step.engine.compare_with(before, after, options).is_err();
                        assert!(is_refused || kind(change).starts_with("rename"), "{change:?}");
                    }
                }
                (Err(_), Err(_)) => {}
            }
        }
    });
    tally.assert_floors(&[
        ("set", 200),
        ("unset", 50),
        ("add_service", 15),
        ("update_service", 30),
        ("rename_service", 10),
        ("rename_key", 50),
        ("install", 10),
        ("set would leak", 50),
        ("unset would leak", 5),
        ("add_service would leak", 2),
        ("update_service would leak", 1),
        ("rename_service would leak", 5),
    ]);
}

#[test]
fn a_caller_is_told_no_name_that_they_may_not_read() {
    let tally = for_each_step(|step, tally| {
        let mut dice = Dice::new(step.seed);
        let grants = grants(&mut dice);
        let mut generator = Generator::new(step.dialect, dice);
        let changes = change_set(step, &mut generator, step.before, &grants);
        let options = Options::default().access(&grants);
        match step.snapshot.apply_with(changes.clone(), options) {
            Ok(plan) => {
                let copy = plan.summary_for(&grants);
                names::assert_only_known(&copy, &grants, &changes);
                tally.count_if("a plan is cut down", copy != *plan.summary());
            }
            Err(refused) => {
                names::assert_only_known(&refused, &grants, &changes);
                let is_hidden = refused.errors.iter().any(|error| error.code() == "hidden");
                tally.count_if("hidden", is_hidden);
                // A shared value's `${{ KEY }}` names each app that there is.
                if is_forbidden(&refused)
                    && changes.iter().all(|change| !change.services().is_empty())
                {
                    let without = names::without_strangers(step.before, &grants);
                    let again = step.engine.apply_with(&without, changes, options).unwrap_err();
                    assert_eq!(again.to_string(), refused.to_string());
                    tally.count("the same without what is hidden");
                }
            }
        }
        if step.seed % EVERY == 0 {
            names::assert_answers_name_only_known(step.snapshot, &grants, tally);
        }
    });
    tally.assert_floors(&[
        ("a plan is cut down", 30),
        ("hidden", 10),
        ("the same without what is hidden", 150),
        ("a reference is masked", 20),
        ("a check is cut down", 20),
    ]);
}
