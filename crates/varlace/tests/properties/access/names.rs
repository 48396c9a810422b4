//! Finds the names in an answer's JSON, whatever its shape.

use std::sync::LazyLock;

use regex::Regex;
use serde::Serialize;
use serde_json::Value;
use varlace::{Access, Change, Environment, Grants, Resource, Snapshot, Subject, Supplied};

use crate::history::{KEYS, SERVICES, Tally};

static NAME: LazyLock<Regex> = LazyLock::new(|| Regex::new(r"\b([a-j])\.([A-Z][A-Z_]*)").unwrap());

/// Whether they may read or write nothing of a service.
fn is_stranger(grants: &Grants, service: &str) -> bool {
    let variables = KEYS.iter().map(|key| Resource::Variable(service, key));
    variables.into_iter().all(|variable| !grants.may_read(variable) && !grants.may_write(variable))
}

pub(super) fn without_strangers(state: &Environment, grants: &Grants) -> Environment {
    let mut state = state.clone();
    for service in SERVICES.iter().filter(|service| is_stranger(grants, service)) {
        state.remove_service(service);
    }
    state
}

/// Whoever names a service in a change may be told of it again.
pub(super) fn assert_only_known(answer: &impl Serialize, grants: &Grants, changes: &[Change]) {
    let answer = serde_json::to_value(answer).unwrap();
    let named = Vec::from_iter(changes.iter().flat_map(Change::services));
    let mut stack = vec![("", &answer, false)];
    while let Some((field, value, is_problem)) = stack.pop() {
        let is_problem = is_problem || value.get("code").is_some();
        let assert_variable = |service: &str, key: &str| {
            let is_theirs = is_problem && named.contains(&service);
            let is_known = grants.may_read(Resource::Variable(service, key)) || key == "***";
            assert!(is_known || is_theirs, "{service}.{key} in {answer} for {grants:?}");
        };
        let assert_service = |word: &str| {
            let is_unknown = SERVICES.contains(&word) && is_stranger(grants, word);
            assert!(!is_unknown || named.contains(&word), "{word} in {answer} for {grants:?}");
        };
        match value {
            Value::Array(items) => stack.extend(items.iter().map(|item| (field, item, is_problem))),
            Value::Object(fields) => {
                if let (Some(service), Some(key)) =
                    (value["service"].as_str(), value["key"].as_str())
                {
                    assert_variable(service, key);
                }
                fields.keys().for_each(|field| assert_service(field));
                stack.extend(
                    fields.iter().map(|(field, value)| (field.as_str(), value, is_problem)),
                );
            }
            Value::String(text) => {
                NAME.captures_iter(text).for_each(|name| assert_variable(&name[1], &name[2]));
                match field {
                    // A host name is a service's name here, and a value may hold that.
                    "value" | "written" | "before" | "after" => {}
                    // One service is called `a`.
                    "message" => text
                        .split([' ', ',', '?', ':'])
                        .filter(|&word| word != "a")
                        .for_each(assert_service),
                    _ => assert_service(text),
                }
            }
            _ => {}
        }
    }
}

pub(super) fn assert_answers_name_only_known(
    snapshot: &Snapshot,
    grants: &Grants,
    tally: &mut Tally,
) {
    let (caller, state) = (snapshot.for_caller(grants), snapshot.environment());
    let (view, check) = (caller.view(), caller.check());
    assert_only_known(&(&view, &check, caller.graph()), grants, &[]);
    let whole = snapshot.engine().check(state);
    assert_eq!(check.errors.is_empty(), whole.errors.is_empty());
    tally.count_if("a check is cut down", check != whole);
    tally.count_if(
        "a reference is masked",
        serde_json::to_string(&view).unwrap().contains("${{ *** }}"),
    );

    for (name, service) in &view.services {
        for key in service.variables.keys().chain(service.file.keys()) {
            assert!(grants.may_read(Resource::Variable(name, key)));
            assert_only_known(&caller.explain(name, key).unwrap(), grants, &[]);
            assert_only_known(
                &caller.dependents(Subject::Variable(name, key)).unwrap(),
                grants,
                &[],
            );
        }
        match caller.resolve(name, None, &Supplied::new()) {
            Ok(release) => assert_only_known(&release.warnings(), grants, &[]),
            Err(problem) => assert_only_known(&problem, grants, &[]),
        }
    }
}
