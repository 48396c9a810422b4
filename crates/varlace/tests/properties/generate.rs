//! Random values and changes. Names are few, so that they meet.

use proptest::collection::vec;
use proptest::prelude::*;
use proptest::sample::select;
use varlace::{
    AddService, Change, Dialect, Engine, Environment, Install, Kind, Place, Plan, Set, Template,
    UpdateService,
};

pub(crate) const SERVICES: &[&str] = &["a", "b", "c"];
pub(crate) const KEYS: &[&str] = &["A", "B", "C", "D"];

pub(crate) fn dialect() -> impl Strategy<Value = &'static str> {
    select(&Dialect::PRESETS[..])
}

/// Text that is dense in the marks of the grammar.
pub(crate) fn noise() -> impl Strategy<Value = String> {
    const MARKS: &[&str] = &[
        "${{", "${{", "}}", "}}", "$", "${", "{", "{{", "}", "\"", "'", "\\", "|", "(", ")", ",",
        ".", " ", "\n", "\u{c}", "\u{a0}", "é", "a", "A", "a.A", "secret", "host", "json",
        "default", "inputs", "20", "-",
    ];
    let mark = prop_oneof![20 => select(MARKS).prop_map(str::to_owned), 1 => "[^\0]"];
    vec(mark, 0..14).prop_map(|marks| marks.concat())
}

/// Mostly valid values of `standard`, some of them large enough to meet small limits.
pub(crate) fn value() -> impl Strategy<Value = String> {
    let key = prop_oneof![8 => select(KEYS), 1 => select(&["PORT", "VARLACE_GIT_COMMIT_SHA", "VARLACE_PRIVATE_DOMAIN"][..])];
    let filter =
        select(&["", "", "", " | default('dd')", " | default('dd') | json", " | base64"][..]);
    let piece = prop_oneof![
        4 => (0..40usize).prop_map(|length| "x".repeat(length)),
        4 => (select(&["", "", "a.", "b.", "c."][..]), key, filter).prop_map(|(service, key, filter)| format!("${{{{ {service}{key}{filter} }}}}")),
        1 => Just("${{ secret(16) }}".to_owned()),
        1 => select(SERVICES).prop_map(|service| format!("${{{{ host({service}) }}}}")),
    ];
    vec(piece, 0..3).prop_map(|pieces| pieces.concat())
}

pub(crate) fn change() -> impl Strategy<Value = Change> {
    let (service, key) = (|| select(SERVICES), || select(KEYS));
    let owner = || proptest::option::weighted(0.8, service().prop_map(str::to_owned));
    let place = || select(&[Place::Variable, Place::Variable, Place::Config, Place::File][..]);
    let kind =
        select(&["app", "app", "group", "redis"][..]).prop_map(|kind| Kind::from(kind.to_owned()));
    prop_oneof![
        14 => (owner(), key(), value(), place()).prop_map(|(service, key, value, place)| match service {
            Some(service) => Set::new(service, key, value).place(place).into(),
            None => Set::shared(key, value).into(),
        }),
        4 => (owner(), key(), place()).prop_map(|(service, key, place)| Change::Unset { service, key: key.into(), place }),
        1 => (owner(), key()).prop_map(|(service, key)| Change::Require { service, key: key.into() }),
        2 => (service(), kind, 0..2u16).prop_map(|(name, kind, port)| AddService::new(name).kind(kind).port(port).into()),
        1 => service().prop_map(Change::remove_service),
        3 => rename(),
        2 => (owner(), key()).prop_map(|(service, key)| Change::Rotate { service, key: key.into() }),
        1 => (service(), 0..3u16).prop_map(|(name, port)| UpdateService::new(name).port(Some(port)).into()),
        1 => select(&["{slug}", "{slug}.{environment}.a-long-domain.example"][..]).prop_map(|it| Change::host_pattern(Some(it))),
        1 => (service(), value(), "x{0,40}").prop_map(|(name, value, answer)| {
            Install::new(template(&format!("${{{{ inputs.I }}}}{value}"), false)).input("I", answer).name("a", name).into()
        }),
    ]
}

pub(crate) fn rename() -> impl Strategy<Value = Change> {
    let owner = proptest::option::weighted(0.7, select(SERVICES).prop_map(str::to_owned));
    prop_oneof![
        (select(SERVICES), select(SERVICES))
            .prop_map(|(from, to)| Change::rename_service(from, to)),
        (owner, select(KEYS), select(KEYS)).prop_map(|(service, key, to)| Change::RenameKey {
            service,
            key: key.into(),
            to: to.into()
        }),
    ]
}

/// One service `a` with `value` under `A`, and one input `I`.
pub(crate) fn template(value: &str, secret: bool) -> Template {
    let json = serde_json::json!({ "inputs": { "I": { "secret": secret } }, "services": { "a": { "variables": { "A": value } } } });
    serde_json::from_value(json).unwrap()
}

/// Where the accepted change sets of a history lead.
pub(crate) fn end_of(engine: &Engine, history: Vec<Vec<Change>>) -> Environment {
    let next = |environment: Environment, changes| {
        engine.apply(&environment, changes).map_or(environment, Plan::into_environment)
    };
    history.into_iter().fold(start(), next)
}

pub(crate) fn history() -> impl Strategy<Value = Vec<Vec<Change>>> {
    vec(vec(change(), 1..3), 1..40)
}

/// Where a history starts.
pub(crate) fn start() -> Environment {
    let services = serde_json::json!({ "services": {
        "a": { "port": 80, "variables": { "A": "1", "B": "2" } },
        "b": { "variables": { "A": "${{ a.A }}", "C": "3" } },
    } });
    serde_json::from_value(services).unwrap()
}
