//! An environment that a host stored as JSON opens in every later release. Never edit the sample.

use varlace::{Engine, Environment};

#[test]
fn the_first_json_form_opens_whole() {
    let text = include_str!("samples/environment.json");
    let environment: Environment = serde_json::from_str(text).unwrap();
    assert_eq!(
        serde_json::to_value(&environment).unwrap(),
        serde_json::from_str::<serde_json::Value>(text).unwrap()
    );

    let engine = Engine::default();
    let release = engine.resolve(&environment, "web").unwrap();
    assert_eq!(release.get("URL").unwrap().masked(), "pg://***@svc-db");
    assert_eq!(release.get("URL").unwrap().expose(), "pg://IkFBQUFCQkJCQ0NDQ0REREQi@svc-db");
    let (_, password) = environment.variable("db", "PASSWORD").unwrap();
    assert_eq!(password.value().unwrap().written(), "${{ secret(16) | json }}");
}

#[test]
fn a_variable_with_any_mark_is_read_back_as_it_was() {
    use varlace::{Mark, Variable};

    let outside = Variable::from_outside("vault:a".parse().unwrap());
    for variable in [outside, Variable::sealed("1"), "text".into()] {
        for mark in [Mark::None, Mark::Assumed, Mark::Given] {
            let marked = variable.clone().with_mark(mark);
            let json = serde_json::to_string(&marked).unwrap();
            assert_eq!(serde_json::from_str::<Variable>(&json).unwrap(), marked);
        }
    }
}
