//! Random histories on three nodes: the rows, the deltas and the way back all give what the engine did.

use std::collections::BTreeMap;

use varlace::eval::Draws;
use varlace::{Change, Environment, Mark, Place, Set, UpdateService};
use varlace_postgres::{Author, Error};

use crate::support::{Database, by_host};

const STEPS: usize = 600;

fn below(draws: &mut Draws, end: usize) -> usize {
    draws.number(0..=end as i64 - 1).unwrap() as usize
}

/// It draws nothing, so that a plan on its own foretells the commit.
fn change_set(draws: &mut Draws) -> Vec<Change> {
    let [one, other] = [0, 1].map(|_| ["a", "b", "c", "d"][below(draws, 4)]);
    let key = ["K", "L", "M"][below(draws, 3)];
    let text = below(draws, 1_000).to_string();
    match below(draws, 14) {
        0 | 1 => vec![Change::add_service(one)],
        2 => vec![Change::remove_service(one)],
        3 => vec![Change::rename_service(one, other)],
        4 => [(one, "x"), (other, one), ("x", other)]
            .map(|(from, to)| Change::rename_service(from, to))
            .into(),
        5 => vec![
            Change::remove_service(one),
            Change::rename_service(other, one),
            Change::add_service(other),
        ],
        6 => vec![Change::rename_key(one, key, "M")],
        7 => vec![Change::unset(one, key)],
        8 => vec![Set::shared(key, text).into()],
        9 => vec![Set::new(one, key, text).place(Place::File).into()],
        10 => vec![UpdateService::new(one).host(Some(&format!("h{text}"))).into()],
        11 => vec![Change::set(one, key, format!("${{{{ {other}.K }}}}/${{{{ host({other}) }}}}"))],
        12 => vec![Change::set_from(one, key, format!("vault:{text}"))],
        _ => vec![Set::new(one, key, format!("secret {text}")).secret(true).into()],
    }
}

/// A rollback may add marks.
fn unmarked(environment: &Environment) -> Environment {
    let mut unmarked = environment.clone();
    for (address, variable) in environment.all_stored() {
        unmarked.put(&address, variable.clone().with_mark(Mark::None));
    }
    unmarked
}

#[tokio::test(flavor = "multi_thread")]
#[ignore = "needs PostgreSQL"]
async fn every_node_has_each_revision_as_the_engine_made_it() {
    let database = Database::migrated().await;
    let nodes =
        [database.node().await, database.node().await, database.node().await.with_cache_limit(0)];
    let mut revisions = vec![Environment::default(); 2];
    nodes[0].create("e", &revisions[1], by_host("create")).await.unwrap();

    let mut draws = Draws::from_seed(18);
    let mut met: BTreeMap<&str, usize> = BTreeMap::new();
    for step in 0..STEPS {
        let (node, id) = (&nodes[below(&mut draws, 3)], step.to_string());
        let past = revisions.len() - 1 - below(&mut draws, revisions.len().min(12));
        assert_eq!(node.read_at("e", past as i64).await.unwrap().environment(), &revisions[past]);

        let changes = change_set(&mut draws);
        let (foretold, outcome) = if step % 10 == 9 {
            let plan = node.plan_rollback("e", past as i64, Author::unrestricted("host")).await;
            assert_eq!(
                unmarked(plan.as_ref().unwrap().0.environment()),
                unmarked(&revisions[past])
            );
            (plan.ok().map(|(plan, _)| plan), node.rollback("e", past as i64, by_host(&id)).await)
        } else {
            let plan = node.engine().apply(revisions.last().unwrap(), changes.clone());
            (plan.ok(), node.commit("e", &changes, by_host(&id)).await)
        };
        match (foretold, outcome) {
            (Some(plan), Ok(committed)) => {
                assert_eq!(
                    (committed.revision, &committed.plan),
                    (revisions.len() as i64, plan.summary())
                );
                let edits = plan.delta().edits().clone();
                let cases = [
                    ("landed", true),
                    ("renamed", edits.renamed.len() == 1),
                    ("swapped", edits.renamed.len() == 2),
                    ("removed", !edits.removed.is_empty()),
                    ("deleted", !edits.deleted.is_empty()),
                ];
                cases.into_iter().for_each(|(case, is_met)| {
                    *met.entry(case).or_default() += usize::from(is_met)
                });
                revisions.push(plan.into_environment());
            }
            (None, Err(Error::Refused(_))) => {}
            differing => panic!("step {step}: {differing:?}"),
        }
    }
    for node in &nodes {
        assert_eq!(node.read("e").await.unwrap().environment(), revisions.last().unwrap());
    }
    nodes[0].verify("e").await.unwrap();
    for (case, floor) in
        [("landed", 250), ("renamed", 10), ("swapped", 5), ("removed", 15), ("deleted", 15)]
    {
        assert!(met[case] >= floor, "{met:?}");
    }
}
