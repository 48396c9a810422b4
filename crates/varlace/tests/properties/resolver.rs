//! The resolver agrees with the plain model.

use std::collections::BTreeSet;

use proptest::collection::{btree_map, vec};
use proptest::prelude::*;
use proptest::sample::select;
use proptest::strategy::ValueTree;
use proptest::test_runner::TestRunner;
use serde_json::{Value, json};
use varlace::ast::ErrorKind;
use varlace::{Cause, Dialect, Engine, Environment};

use crate::config;
use crate::generate::dialect;
use crate::model::{Failure, Piece, Released, Required, Service, Tier, Variable, World};

const SERVICES: &[&str] = &["a", "b", "c"];
const KEYS: &[&str] = &["A", "B", "C", "D"];

fn tier(size: std::ops::Range<usize>) -> impl Strategy<Value = Tier> {
    let service = prop_oneof![10 => Just(None), 30 => select(SERVICES).prop_map(Some), 1 => Just(Some("ghost"))];
    let piece = prop_oneof![
        50 => "[xé\"]{0,9}".prop_map(Piece::Text),
        50 => (service, select(KEYS), any::<bool>(), prop::bool::weighted(0.2))
            .prop_map(|(service, key, default, json)| Piece::Reference { service: service.map(str::to_owned), key: key.into(), default, json, fallback: None, filter: None }),
        1 => Just(Piece::Malformed),
        1 => Just(Piece::Call),
    ];
    let variable = (prop::option::weighted(0.98, vec(piece, 0..4)), prop::bool::weighted(0.2));
    let variable =
        variable.prop_map(|(pieces, secret)| Variable { pieces, secret, ..Variable::default() });
    btree_map(select(KEYS).prop_map(str::to_owned), variable, size)
}

fn world() -> impl Strategy<Value = World> {
    let service = (prop::bool::weighted(0.8), tier(0..2), tier(2..5)).prop_map(
        |(inherits, file, variables)| Service { inherits, file, variables, ..Service::default() },
    );
    let limits = (1..7usize, 40..140usize, 10..90usize, 30..300usize);
    (dialect(), tier(0..3), vec(service, 3), limits).prop_map(
        |(dialect, shared, services, limits)| {
            let (depth, stored, expanded, total) = limits;
            let services = SERVICES.iter().map(|&name| name.to_owned()).zip(services).collect();
            World {
                dialect,
                shared,
                services,
                declarations: Default::default(),
                required: Required::Fails,
                is_ahead: false,
                slow_runs: 0,
                depth,
                stored,
                expanded,
                total,
            }
        },
    )
}

fn build(world: &World) -> (Engine, Environment) {
    let mut dialect = Dialect::preset(world.dialect).unwrap();
    dialect.injected.clear();
    let limits = &mut dialect.policy.limits;
    (limits.depth, limits.stored, limits.expanded, limits.total) =
        (world.depth, world.stored, world.expanded, world.total);

    let variable = |variable: &Variable| match &variable.pieces {
        Some(pieces) => {
            json!({ "value": pieces.iter().map(|it| world.spell(it)).collect::<String>(), "secret": variable.secret })
        }
        None => json!({ "required": true }),
    };
    let tier = |tier: &Tier| tier.iter().map(|(key, it)| (key, variable(it))).collect::<Value>();
    let services = world.services.iter().map(|(name, it)| {
        let kind = if it.inherits { "app" } else { "group" };
        (name, json!({ "kind": kind, "file": tier(&it.file), "variables": tier(&it.variables) }))
    });
    let environment =
        json!({ "shared": tier(&world.shared), "services": services.collect::<Value>() });
    (Engine::new(dialect), serde_json::from_value(environment).unwrap())
}

fn release(engine: &Engine, environment: &Environment, service: &str) -> Result<Released, Failure> {
    let release = engine.resolve(environment, service).map_err(|problem| {
        let chain = match problem.cause() {
            Cause::Language(ErrorKind::Cycle { chain } | ErrorKind::TooDeep { chain, .. }) => chain,
            _ => problem.chain(),
        };
        Failure(problem.code(), chain.names().iter().map(ToString::to_string).collect())
    })?;
    let variables =
        release.iter().map(|(key, it)| (key.into(), it.expose().into(), it.masked().into()));
    Ok((variables.collect(), release.warnings().iter().map(|warning| warning.code()).collect()))
}

proptest! {
    #![proptest_config(config())]

    #[test]
    fn a_release_is_the_models(world in world()) {
        let (engine, environment) = build(&world);
        for service in SERVICES {
            prop_assert_eq!(release(&engine, &environment, service), world.release(service));
        }
    }

    #[test]
    fn a_check_names_exactly_the_services_that_cannot_be_released(world in world()) {
        let (engine, environment) = build(&world);
        let errors = engine.check(&environment).errors;
        let named: BTreeSet<&str> =
            errors.iter().flat_map(|it| it.breaks().iter().map(|name| name.service.as_str()).chain(it.blocks())).collect();
        let blocked = SERVICES.iter().copied().filter(|service| world.release(service).is_err());
        prop_assert_eq!(named, blocked.collect());
    }
}

#[test]
fn the_random_graphs_meet_every_outcome() {
    let (mut runner, worlds) = (TestRunner::deterministic(), world());
    let mut outcome = || {
        worlds
            .new_tree(&mut runner)
            .unwrap()
            .current()
            .release("a")
            .map_or_else(|it| it.0, |_| "ok")
    };
    let met: BTreeSet<&str> = (0..1_000).map(|_| outcome()).collect();
    let all = "cycle expanded_too_large invalid_expression not_allowed_here ok too_deep total_too_large \
               unknown_key unknown_service unset value_too_large";
    assert_eq!(met, all.split(' ').collect());
}
