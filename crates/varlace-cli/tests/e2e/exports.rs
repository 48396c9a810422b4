//! Each format's real reader gets the same bytes back.

use std::collections::BTreeMap;

use serde_json::Value;
use varlace::eval::Draws;

use crate::sandbox::{Sandbox, succeed};

type Values = BTreeMap<String, String>;

/// A project with 400 awkward values in `web`.
fn awkward() -> (Sandbox, Values) {
    let (project, mut draws) =
        (Sandbox::with("project = 'p'\n[services.web]\n[services.copy]"), Draws::from_seed(1));
    let mut values: Values = (0..400)
        .map(|n| {
            (
                format!("V{n}"),
                draws.text(n % 14, "\"\"''$$${}#\\\\\\`\n\r\t  =!%n0xé日😀\u{a0}\u{85}\u{1b}"),
            )
        })
        .collect();
    values.extend(
        [("V_YAML", "no"), ("V_SUBSTITUTION", "$(true) ${HOME} ${{ x }}")]
            .map(|(key, text)| (key.into(), text.into())),
    );
    succeed(
        &mut project.varlace("import web - --literal"),
        serde_json::to_string(&values).unwrap(),
    );
    (project, values)
}

#[track_caller]
fn check(json: &str, expected: &Values) {
    let read: BTreeMap<String, Value> = serde_json::from_str(json).unwrap();
    expected.iter().for_each(|(key, text)| assert_eq!(read[key], *text, "{key}"));
}

#[test]
#[ignore = "needs sh, bash and node"]
fn shells() {
    let (project, values) = awkward();
    for shell in ["sh", "bash"] {
        let script = r#"eval "$(varlace resolve web --format shell)" && node -p 'JSON.stringify(process.env)'"#;
        check(&succeed(project.program(shell).args(["-c", script]), "").out, &values);
    }
}

#[test]
#[ignore = "needs docker-compose"]
fn compose_and_a_literal_import() {
    let (project, values) = awkward();
    project.write("web.env", project.ok("resolve web --format dotenv").out);
    project.ok("import copy web.env --literal");
    check(&project.ok("resolve copy --format json").out, &values);

    project.write("compose.yaml", "services:\n  web:\n    image: none\n    env_file: web.env\n");
    let config: Value =
        succeed(project.program("docker-compose").args(["config", "--format=json"]), "")
            .out
            .parse()
            .unwrap();
    // It prints a file that it could read again, in which a dollar is doubled.
    check(&config["services"]["web"]["environment"].to_string().replace("$$", "$"), &values);
}

pub(crate) const READ_SECRET: &str = "import base64, json, sys, yaml
secret = yaml.safe_load(sys.stdin)
assert (secret['apiVersion'], secret['kind'], secret['metadata']['name']) == ('v1', 'Secret', 'web-env')
print(json.dumps({key: base64.b64decode(text, validate=True).decode() for key, text in secret['data'].items()}))";

#[test]
#[ignore = "needs python3 with PyYAML"]
fn a_yaml_parser() {
    let (project, values) = awkward();
    let manifest = project.ok("resolve web --format kubernetes").out;
    check(&succeed(project.program("python3").args(["-c", READ_SECRET]), manifest).out, &values);
}

#[test]
#[ignore = "runs with the other formats"]
fn dockers_lines_are_the_values_as_they_are() {
    let project =
        Sandbox::with("project = 'p'\n[services.web]\nkind = 'group'\nenv.A = ' \"a\" $b #c\\ '");
    assert_eq!(project.ok("resolve web --format docker").out, "A= \"a\" $b #c\\ \n");
}
