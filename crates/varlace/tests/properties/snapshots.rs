//! A snapshot that has advanced is one that was built, and a delta is exact.

use serde_json::{from_str, to_string, to_value};
use varlace::{Delta, Problems, Subject, Summary};

use crate::history::for_each_step;

#[test]
fn an_advanced_index_is_a_rebuilt_one() {
    let tally = for_each_step(|step, tally| {
        let Ok(plan) = step.outcome else { return };
        let rebuilt = step.engine.snapshot(plan.environment().clone());
        assert_eq!(plan.snapshot(), &rebuilt);

        let delta: Delta = from_str(&to_string(&plan.delta()).unwrap()).unwrap();
        assert_eq!(delta, plan.delta());
        assert_eq!(&delta.apply_to(step.before).unwrap(), plan.environment());
        let advanced = step.snapshot.advance(&delta).unwrap();
        assert_eq!(advanced, rebuilt);
        assert_eq!(advanced.advance(&delta).is_ok(), plan.environment() == step.before);
        assert_eq!(advanced.graph(), rebuilt.graph());
        for (name, _) in plan.environment().services() {
            assert_eq!(
                advanced.dependents(Subject::Service(name)),
                rebuilt.dependents(Subject::Service(name))
            );
        }

        let edits = delta.edits();
        for (case, is_met) in [
            ("heading", edits.heading.is_some()),
            ("removed", !edits.removed.is_empty()),
            ("renamed", !edits.renamed.is_empty()),
            ("added", !edits.added.is_empty()),
            ("updated", !edits.updated.is_empty()),
            ("deleted", !edits.deleted.is_empty()),
            ("put", !edits.put.is_empty()),
        ] {
            tally.count_if(case, is_met);
        }
    });
    tally.assert_floors(&[
        ("heading", 10),
        ("removed", 40),
        ("renamed", 40),
        ("added", 50),
        ("updated", 30),
        ("deleted", 100),
        ("put", 300),
    ]);
}

#[test]
fn an_environment_gets_the_answer_that_its_snapshot_does() {
    let tally = for_each_step(|step, tally| {
        let [plain, indexed] = [0, 1].map(|_| step.engine.clone().with_seed(1 << 40));
        let answers = [
            plain.apply(step.before, step.changes.to_vec()),
            indexed.snapshot(step.before.clone()).apply(step.changes.to_vec()),
        ];
        let [plain, indexed] =
            answers.map(|answer| answer.map(|plan| (plan.delta(), plan.summary().clone())));
        assert_eq!(plain, indexed);
        // The history's own snapshot has come a long way, and has other draws.
        match (plain, step.outcome) {
            (Ok((_, summary)), Ok(plan)) => {
                assert_eq!(
                    (&*summary.redeploy, &*summary.blocked),
                    (plan.redeploy(), plan.blocked())
                );
                let read: Summary = from_str(&to_string(plan).unwrap()).unwrap();
                assert_eq!(to_value(read).unwrap(), to_value(plan).unwrap());
                tally.count("accepted");
            }
            (Err(refused), Err(own)) => {
                assert_eq!(&refused, own);
                let read: Problems = from_str(&to_string(own).unwrap()).unwrap();
                assert_eq!(
                    (read.errors[0].code(), read.to_string()),
                    (own.errors[0].code(), own.to_string())
                );
                tally.count("refused");
            }
            answers => panic!("{answers:?}"),
        }
    });
    tally.assert_floors(&[("accepted", 550), ("refused", 100)]);
}

#[test]
fn compare_finds_the_way_between_any_two_states() {
    let tally = for_each_step(|step, tally| {
        let Ok(plan) = step.outcome else { return };
        let Ok(back) = step.engine.compare(plan.environment(), step.before) else {
            return tally.count("refused");
        };
        assert_eq!(&plan.snapshot().advance(&back.delta()).unwrap(), step.snapshot);
        tally.count("undone");
    });
    tally.assert_floors(&[("undone", 550)]);
}
