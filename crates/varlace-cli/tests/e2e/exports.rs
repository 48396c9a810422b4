//! Each format's real reader gets the same bytes back.

use std::collections::BTreeMap;

use serde_json::Value;
use varlace::eval::Draws;

use crate::sandbox::{Sandbox, run, succeed};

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
    expected
        .iter()
        .for_each(|(key, text)| assert_eq!(read.get(key), Some(&text.as_str().into()), "{key}"));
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

#[test]
#[ignore = "needs node with dotenv, and python3 with python-dotenv"]
fn other_readers_get_back_each_value_that_is_not_named() {
    let (project, values) = awkward();
    let export = project.ok("resolve web --format dotenv");
    project.write("web.env", export.out);
    for (reader, script) in [
        ("node --env-file", "node --env-file=web.env -p 'JSON.stringify(process.env)'"),
        (
            "npm's dotenv",
            r#"node -p 'JSON.stringify(require("dotenv").parse(fs.readFileSync("web.env")))'"#,
        ),
        (
            "python-dotenv",
            "python3 -c 'import dotenv, json; print(json.dumps(dotenv.dotenv_values(\"web.env\")))'",
        ),
    ] {
        let mut expected = values.clone();
        let warnings = export.err.lines().filter(|line| line.contains(reader));
        for warning in warnings {
            let key = warning.split(['.', ' ']).nth(2).unwrap();
            assert!(expected.remove(key).is_some(), "{warning}");
        }
        assert!(expected.len() * 2 > values.len(), "{reader} is trusted with {}", expected.len());
        check(&succeed(project.program("sh").args(["-c", script]), "").out, &expected);
    }
}

#[test]
#[ignore = "needs sh and node"]
fn source_gets_back_each_value_that_is_not_named() {
    let (project, mut values) = awkward();
    let export = project.ok("resolve web --format dotenv");
    let mut text = export.out;
    // It might run a value that is named for it. Such a value is on one line.
    for warning in export.err.lines().filter(|line| line.contains("`source`")) {
        let key = warning.split(['.', ' ']).nth(2).unwrap();
        let line = text.split('\n').find(|line| line.starts_with(&format!("{key}="))).unwrap();
        text = text.replace(&format!("\n{line}\n"), "\n");
        values.remove(key);
    }
    assert!(values.len() > 200);
    project.write("web.env", text);
    let script = "set -a; . ./web.env; node -p 'JSON.stringify(process.env)'";
    check(&succeed(project.program("sh").args(["-c", script]), "").out, &values);
}

#[test]
#[ignore = "needs bash"]
fn bash_keeps_each_of_its_own_names_that_is_not_refused() {
    let project = Sandbox::with("");
    let names =
        succeed(project.program("bash").args(["-c", "true | true; compgen -v"]).env_clear(), "")
            .out;
    let mut kept = 0;
    for name in names.lines() {
        project.write("varlace.toml", format!("project = 'p'\nservices.web.env.{name} = 5"));
        let export = run(&mut project.varlace("resolve web --format shell"), "");
        if export.code == Some(0) {
            let script = format!("{}/usr/bin/printenv {name}; true", export.out);
            assert_eq!(
                succeed(project.program("bash").args(["-c", &script]), "").out,
                "5\n",
                "{name}"
            );
            kept += 1;
        }
    }
    assert!(kept > 10);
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
