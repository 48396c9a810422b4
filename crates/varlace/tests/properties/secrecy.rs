//! No text of a secret is in any error, warning, plan, view, explanation or `Debug` output.

use std::fmt::Write;

use proptest::collection::vec;
use proptest::prelude::*;
use proptest::sample::select;
use varlace::ast::Stored;
use varlace::{
    Change, Declaration, Engine, Environment, Install, Place, Problem, Set, Subject, ValueType,
    Variable,
};

use crate::generate::{dialect, noise, start, template};
use crate::{config, engine};

/// Valid as a slug, a key or a number, and in no message or name.
pub(crate) const MARKER: &str = "90417";

/// A pasted secret that holds expressions by chance, with the marker in each place of the grammar.
pub(crate) fn secret() -> impl Strategy<Value = String> {
    const SHAPES: &[&str] = &[
        "#",
        "${{ K# }}",
        "${{ s#.K# }}",
        "${{ a.K# }}",
        "${{ f#() }}",
        "${{ secret(16, 'k#') }}",
        "${{ secret(#) }}",
        "${{ secret(x#) }}",
        "${{ host(s#) }}",
        "${{ host(!#) }}",
        "${{ inputs.K# }}",
        "${{ A | f# }}",
        "${{ A | json(#) }}",
        "${{ '#' }}",
        "${{ !# }}",
        "${{ S#.! }}",
        "${{ #",
        "${{ randomInt(#) }}",
        "${{ K# | default(#, #) }}",
        "${{ a.X }}#",
        "${{ A | default(a.K#) }}",
        "${{ '{}' | jwt(s#.K#) }}",
        "${{ '#' | jwt(a.A) }}",
        "${{ '{}' | jwt(K#) }}",
        "${{ '#' | bcrypt(#) }}",
        "${{ secret(16, '0-9#') }}",
        "${{ secret_hex(#) }}",
        "\0#",
    ];
    let piece =
        prop_oneof![5 => select(SHAPES).prop_map(|shape| shape.replace('#', MARKER)), 1 => noise()];
    vec(piece, 1..4).prop_map(|pieces| pieces.join("~ ~"))
}

fn tell(told: &mut String, problems: &[Problem]) {
    for problem in problems {
        write!(told, "{problem} {problem:?} {}", serde_json::to_string(problem).unwrap()).unwrap();
    }
}

/// All that the engine says of an environment, short of `expose` and of serialising it.
fn all_told(engine: &Engine, environment: &Environment) -> String {
    let found = engine.check(environment);
    let mut told = format!("{environment:?}");
    tell(&mut told, &[found.errors, found.warnings].concat());
    write!(told, "{:?} {:?}", engine.view(environment), engine.graph(environment)).unwrap();
    for (service, _) in environment.services() {
        write!(told, "{:?}", engine.dependents(environment, Subject::Service(service))).unwrap();
        for key in ["A", "X", "Y"] {
            write!(told, "{:?}", engine.explain(environment, service, key)).unwrap();
        }
        match engine.resolve(environment, service) {
            Ok(release) => {
                tell(&mut told, release.warnings());
                write!(told, "{release:?}").unwrap();
                told.extend(release.iter().map(|(_, value)| value.masked()));
            }
            Err(problem) => tell(&mut told, &[problem]),
        }
    }
    told
}

proptest! {
    #![proptest_config(config())]

    #[test]
    fn a_write_tells_nothing(dialect in dialect(), secret in secret(), place in select(&[Place::Variable, Place::File][..]), is_declared in prop::bool::weighted(0.2)) {
        let engine = engine(dialect);
        let changes = [Set::new("a", "X", secret.as_str()).secret(true).place(place).into(), Change::set("b", "Y", "<${{ a.X }}>")];
        let shape = Declaration::default().value_type(ValueType::Integer);
        let changes = Vec::from_iter(changes.into_iter().chain(is_declared.then(|| Change::declare("b", "Y", shape))));
        let mut told = format!("{changes:?} {:?}", engine.dialect().syntax.parse(&secret).collect::<Vec<_>>());
        match engine.apply(&start(), changes) {
            Ok(plan) => {
                tell(&mut told, plan.warnings());
                write!(told, "{plan:?} {}", all_told(&engine, plan.environment())).unwrap();
                write!(told, "{:?} {}", plan.delta(), serde_json::to_string(&plan).unwrap()).unwrap();
                let removal = engine.apply(plan.environment(), [Change::remove_service("a"), Change::remove_service("b")]);
                write!(told, "{:?}", removal.unwrap()).unwrap();
            }
            Err(refused) => tell(&mut told, &[refused.errors, refused.warnings].concat()),
        }
        prop_assert!(!told.contains(MARKER), "{}", told);
    }

    // `nebula` is left out: its fixed message names a missing target, which its writes have checked.
    #[test]
    fn a_value_that_no_write_checked_tells_nothing(dialect in select(&["standard", "shed", "railway"][..]), secret in secret()) {
        let mut environment = start();
        environment.service_mut("a").unwrap().variables.insert("A".into(), Variable::new(Stored::from_text(secret), true));
        let told = all_told(&engine(dialect), &environment);
        prop_assert!(!told.contains(MARKER), "{}", told);
    }

    #[test]
    fn a_secret_answer_is_told_nowhere(dialect in dialect(), secret in secret()) {
        let engine = engine(dialect);
        let install = Install::new(template("Bearer ${{ inputs.I }}", true)).input("I", secret);
        let mut told = format!("{install:?}");
        let outcome = engine.apply(&Environment::default(), [install.into()]);
        write!(told, "{outcome:?}").unwrap();
        told.extend(outcome.map(|plan| all_told(&engine, plan.environment())));
        prop_assert!(!told.contains(MARKER), "{}", told);
    }

    #[test]
    fn a_draw_is_told_nowhere(dialect in dialect(), seed in any::<u64>()) {
        let engine = engine(dialect).with_seed(seed);
        let changes = [Change::add_database("db", "postgres"), Change::set("a", "X", "${{ db.DATABASE_URL }}")];
        let plan = engine.apply(&start(), changes).unwrap();
        let password = plan.environment().variable("db", "POSTGRES_PASSWORD").unwrap().1.value().unwrap().text();
        let told = format!("{plan:?} {}", all_told(&engine, plan.environment()));
        prop_assert!(!told.contains(&password[..8]), "{}", told);
    }
}
