//! `init --from`, with the real Compose as the judge.

mod overrides;
mod running;

use std::collections::BTreeMap;

use serde_json::Value;

use crate::manual::follow;
use crate::sandbox::{Sandbox, run, succeed};

#[test]
#[ignore = "needs docker-compose"]
fn the_tutorial_and_the_readme_are_true() {
    for page in ["docs/tutorial.md", "README.md"] {
        let user = Sandbox::of_files(&[
            ("notes/compose.yaml", include_str!("../../../examples/notes/compose.yaml")),
            ("notes/.env", include_str!("../../../examples/notes/.env")),
        ]);
        follow(page, &user, &user.path("notes"));
    }
}

/// Moves the first file in, and holds each value to Compose's. Gives what it printed.
#[track_caller]
fn moved_in(files: &[(&str, &str)], shell: &[(&str, &str)]) -> (Sandbox, String) {
    let user = Sandbox::of_files(files);
    let mut init = user.varlace(&format!("init --from {}", files[0].0));
    let told = succeed(init.envs(shell.iter().copied()), "").err;
    let mut compose = user.program("docker-compose");
    compose.args(["--profile=*", "config", "--format=json"]).envs(shell.iter().copied());
    let config: Value = succeed(&mut compose, "").out.parse().unwrap();
    let through_varlace = composed(&user, "--profile=*");
    for (name, service) in config["services"].as_object().unwrap() {
        let ours = user.values(&name.replace('_', "-"));
        for (key, text) in service["environment"].as_object().into_iter().flatten() {
            let (text, place) =
                (text.as_str().unwrap_or_default(), format!("{name}.{key} of {files:?}"));
            assert_eq!(
                ours.get(key).map_or("", String::as_str),
                text.replace("$$", "$"),
                "{place}"
            );
            assert_eq!(
                through_varlace[name]["environment"][key].as_str().unwrap_or_default(),
                text,
                "{place}"
            );
        }
    }
    (user, told)
}

/// The services as `varlace compose` would start them.
#[track_caller]
fn composed(user: &Sandbox, options: &str) -> Value {
    let words = format!("compose --no-mask {options} config --format=json").replace("  ", " ");
    user.ok(&words).out.parse::<Value>().unwrap()["services"].take()
}

/// The variables that follow a new value of one.
fn followers(user: &Sandbox, variable: &str) -> Vec<String> {
    let dependents = user.json(&format!("dependents {variable}"));
    let names = dependents.as_array().unwrap().iter();
    let mut names = Vec::from_iter(names.map(|name| {
        format!("{}.{}", name["service"].as_str().unwrap(), name["key"].as_str().unwrap())
    }));
    names.sort();
    names
}

const DATABASES: &str = r#"
services:
  main_db:
    image: registry.example:5000/mirror/mariadb:11@sha256:0000000000000000000000000000000000000000000000000000000000000000
    environment: { MYSQL_ROOT_PASSWORD: "tulip-4471", MYSQL_PASSWORD: "tulip-4471", MYSQL_USER: shop, MYSQL_RANDOM_ROOT_PASSWORD: "no" }
  pg:
    build: .
    container_name: reports
    volumes: ["./data:/var/lib/postgresql/data"]
    environment: { POSTGRES_PASSWORD: "p@ss $${{ 9023" }
  cache: { image: "redis:8", ports: ["6380:6379"] }
  exporter: { image: postgres-exporter, environment: { POSTGRES_HOST: elsewhere, POSTGRES_PASSWORD: "p@ss $${{ 9023" } }
  celery_worker:
    image: app
    ports: ["80:8000"]
    environment:
      DB_HOST: main_db:3306
      DB_USER: shop
      DB_PASSWORD: tulip-4471
      ADMIN_PASSWORD: tulip-4471
      MIGRATIONS: mysql://root:tulip-4471@main_db/shop
      REPORTS: postgres://postgres:p%40ss%20%24%7B%7B%209023@reports/postgres
      OTHER: mysql://shop:tulip-4471@other.example/shop
      CACHE_KIND: cache
"#;

#[test]
#[ignore = "needs docker-compose"]
fn a_databases_password_is_one_variable_and_none_is_invented() {
    let (user, told) = moved_in(&[("compose.yaml", DATABASES)], &[]);
    assert!(
        told.contains("cache (redis), celery-worker, exporter, main-db (mysql), pg (postgres)."),
        "{told}"
    );
    assert_eq!(followers(&user, "main-db MYSQL_PASSWORD"), ["celery-worker.DB_PASSWORD"]);
    assert_eq!(followers(&user, "main-db MYSQL_ROOT_PASSWORD"), ["celery-worker.MIGRATIONS"]);
    assert_eq!(
        followers(&user, "pg POSTGRES_PASSWORD"),
        ["celery-worker.REPORTS", "pg.DATABASE_URL"]
    );
    assert!(!user.values("cache").keys().any(|key| key.starts_with("REDIS")));
    assert_eq!(user.values("pg")["POSTGRES_DB"], "postgres");
    assert_eq!(user.values("celery-worker")["VARLACE_PRIVATE_DOMAIN"], "celery_worker");
    assert_eq!(user.values("celery-worker")["PORT"], "8000");
    let config = user.read("varlace.toml");
    assert!(
        !config.contains("4471")
            && !config.contains("9023")
            && config.contains("CACHE_KIND = \"cache\""),
        "{config}"
    );
    assert!(config.contains("DB_HOST = \"${{ host(main-db) }}:3306\""), "{config}");

    assert!(
        user.ok("rotate main-db MYSQL_PASSWORD --force")
            .err
            .contains("Redeploy main-db; then celery-worker.")
    );
    assert_eq!(user.values("celery-worker")["ADMIN_PASSWORD"], "tulip-4471");
    assert_eq!(user.ok("check").out, "errors: 0, warnings: 0\n");
}

#[test]
#[ignore = "needs docker-compose"]
fn composes_own_rules_are_left_to_it() {
    let compose = "
x-common: &common
  TZ: UTC  # Of the logs.
include: [more/extra.yaml]
services:
  web:
    extends: { file: base.yaml, service: base }
    env_file: [app.env, { path: none.env, required: false }, web.env]
    environment:
      <<: *common
      NUMBER: 1.10
      CERT: |
        # not a comment
      # How much to say.
      LEVEL: ${LEVEL:-info}
  worker:
    image: app:${TAG:-1}
    profiles: [jobs]
    env_file: [app.env, .env]
";
    let files = [
        ("compose.yaml", compose),
        ("base.yaml", "services: { base: { image: app, environment: [FROM_BASE=$REGION] } }"),
        (
            "more/extra.yaml",
            "services: { extra: { image: app, environment: { WHERE: '${PLACE}' } } }",
        ),
        ("more/.env", "PLACE=here"),
        ("compose.override.yaml", "services: { web: { environment: { DEBUG: 'true' } } }"),
        (".env", "REGION=eu\n"),
        ("app.env", "# Signs cookies.\nSECRET_KEY=tulip-4471\nLEVEL=warn\nNAME=app\n"),
        ("web.env", "NAME=web\nTITLE=\"${NAME} in ${REGION}\"\n"),
    ];
    let (user, told) = moved_in(&files, &[]);
    assert_eq!(followers(&user, "app-env SECRET_KEY"), ["web.SECRET_KEY", "worker.SECRET_KEY"]);
    assert_eq!(followers(&user, "vars REGION"), ["web.FROM_BASE", "web.TITLE", "worker.REGION"]);
    let config = user.read("varlace.toml");
    for description in ["Of the logs.", "How much to say.", "Signs cookies."] {
        assert!(config.contains(&format!("description = \"{description}\"")), "{config}");
    }
    assert!(told.contains("compose.override.yaml is read too"), "{told}");

    for name in [".env", "app.env", "web.env"] {
        std::fs::remove_file(user.path(name)).unwrap();
    }
    user.ok("set vars TAG 2");
    user.ok("set app-env SECRET_KEY poppy-9023");
    let services = composed(&user, "--profile jobs");
    assert_eq!(services["worker"]["image"], "app:2");
    assert_eq!(services["worker"]["environment"]["SECRET_KEY"], "poppy-9023");
    assert_eq!(services["web"]["environment"]["DEBUG"], "true");

    let mut with_shell = user.varlace("compose --mask --profile jobs config");
    let ran = succeed(with_shell.envs([("TAG", "3"), ("LEVEL", "trace")]), "");
    assert!(ran.out.contains("app:3") && ran.out.contains("LEVEL: trace"), "{}", ran.out);
    assert!(ran.err.contains("your shell: vars.LEVEL, vars.TAG"), "{}", ran.err);
}

#[test]
#[ignore = "needs docker-compose"]
fn the_shells_values_stay_the_users_own() {
    let compose = "services: { web: { image: app, environment: [AWS_SECRET_ACCESS_KEY, 'TOKEN=${TOKEN:?}', 'LEVEL=${LEVEL:-info}'] } }";
    let shell =
        [("AWS_SECRET_ACCESS_KEY", "tulip-4471"), ("TOKEN", "poppy-9023"), ("LEVEL", "debug")];
    let (user, told) = moved_in(&[("compose.yaml", compose)], &shell);
    assert!(
        told.contains("for you alone: vars.LEVEL, vars.TOKEN, web.AWS_SECRET_ACCESS_KEY."),
        "{told}"
    );
    user.refuses("--no-local resolve web", "unset");
    user.ok("set vars TOKEN team");
    let committed: BTreeMap<String, String> =
        serde_json::from_str(&user.ok("--no-local resolve web --format json").out).unwrap();
    assert!(committed["LEVEL"] == "info" && !committed.contains_key("AWS_SECRET_ACCESS_KEY"));
}

#[test]
#[ignore = "needs docker-compose"]
fn a_missing_value_is_required_and_no_password_is_drawn_for_it() {
    let compose = "services: { db: { image: postgres, ports: ['${DB_PORT:?}:5432'], environment: ['POSTGRES_PASSWORD=${PW:?}'] } }";
    let user = Sandbox::of_files(&[
        ("compose.yaml", compose),
        (".env.example", "PW=sample\nDB_PORT=5433"),
    ]);
    let told = user.ok("init --from compose.yaml").err;
    assert!(
        told.contains("set`: db.POSTGRES_PASSWORD, vars.DB_PORT.")
            && told.contains("--env-file .env.example"),
        "{told}"
    );
    user.refuses("get db POSTGRES_PASSWORD", "unset");

    std::fs::remove_file(user.path("varlace.toml")).unwrap();
    user.ok("init --from compose.yaml --env-file .env.example");
    assert_eq!(user.values("db")["POSTGRES_PASSWORD"], "sample");
}

#[test]
#[ignore = "needs docker-compose"]
fn a_fault_writes_nothing_and_shows_no_secret() {
    let with_file = "services: { web: { image: app, env_file: web.env } }";
    for (compose, env_file, code) in [
        ("services: { web: { image: app, environment: ['KEY=tu${lip'] } }", "", "bad_import"),
        ("services: { web: { image: app, env_file: none.env } }", "", "compose"),
        ("services: { web: [", "", "compose"),
        ("services: {}", "", "bad_import"),
        (with_file, "KEY='tulip", "bad_import"),
        (with_file, "tu+lip==", "compose"),
    ] {
        let user = Sandbox::of_files(&[("compose.yaml", compose), ("web.env", env_file)]);
        assert!(!user.refuses("init --from compose.yaml", code).contains("lip"), "{compose}");
    }
    let user = Sandbox::of_files(&[("compose.yaml", with_file)]);
    let mut without_compose = user.program(env!("CARGO_BIN_EXE_varlace"));
    run(without_compose.args(["init", "--from", "compose.yaml"]).env("PATH", ""), "")
        .failed("compose");
}

/// Each form of `${…}`, for a name that has a value, is empty, or has none.
#[test]
#[ignore = "needs docker-compose"]
fn each_form_gives_composes_text_and_follows_where_it_can() {
    let forms = [
        "$@",
        "${@}",
        "a${@}b$$@",
        "${@:-d}",
        "${@-d}",
        "${@:-}",
        "${@:-${FULL}}",
        "${@:-x${FULL}y}",
        "${@:-${NONE:-d}}",
        "${@:-{a}}",
        "${@:+p}",
        "${@+p}",
    ];
    let mut compose = "services:\n  web:\n    image: app\n    environment:\n".to_owned();
    for name in ["FULL", "EMPTY", "NONE"] {
        for (index, form) in forms.iter().enumerate() {
            compose += &format!("      {name}_{index}: \"{}\"\n", form.replace('@', name));
        }
    }
    let (user, told) = moved_in(&[("compose.yaml", &compose), (".env", "FULL=v\nEMPTY=\n")], &[]);
    assert!(!told.contains("since one would give another"), "{told}");
    for name in ["FULL", "EMPTY", "NONE"] {
        user.ok(&format!("set vars {name} new"));
        let values = user.values("web");
        for index in 0..forms.len() {
            let key = format!("{name}_{index}");
            let is_named = told.split([' ', ',', '\n']).any(|word| word == format!("web.{key}"));
            assert!(values[&key].contains("new") || is_named, "{key}: {told}");
        }
    }
}

#[test]
#[ignore = "needs docker-compose"]
fn a_default_does_not_reach_a_key_that_stands_alone() {
    let compose = "services: { web: { image: 'app:${SIZE:-1}', environment: [SIZE] } }";
    let (user, _) = moved_in(&[("compose.yaml", compose)], &[]);
    assert!(composed(&user, "")["web"]["environment"]["SIZE"].is_null());
}

#[test]
#[ignore = "needs docker-compose"]
fn where_compose_reads_a_line_otherwise_it_wins() {
    let compose = "services: { web: { image: app, env_file: web.env, environment: ['A=${TICKS}', 'PASSWORD=pa$sw0rd'] } }";
    let (user, told) = moved_in(
        &[
            ("compose.yaml", compose),
            (".env", "TICKS=`a`"),
            ("web.env", "B=\"a\\x41\\0101\"\nC=a#b #c"),
        ],
        &[],
    );
    assert!(
        told.contains("would give another: web.A")
            && told.contains("as Compose does: web.PASSWORD"),
        "{told}"
    );
    assert!(!told.contains("sw0rd") && !user.read("varlace.toml").contains("sw0rd"));
}

#[test]
#[ignore = "needs docker-compose"]
fn a_password_that_is_only_a_default_is_one_variable_too() {
    let compose = "
services:
  db: { image: postgres, command: 'serve ${PW:-tulip-4471}', environment: ['POSTGRES_PASSWORD=${PW:-tulip-4471}'] }
  api: { image: app, env_file: api.env, environment: ['BACKUP=${PW:-tulip-4471}'] }";
    let files = [
        ("compose.yaml", compose),
        ("api.env", "DB_HOST=db\nPW=other\nOWN=${PW}\nDB_PASSWORD=tulip-4471"),
    ];
    let (user, _) = moved_in(&files, &[]);
    user.ok("rotate db POSTGRES_PASSWORD --force");
    let (api, password) = (user.values("api"), &user.values("db")["POSTGRES_PASSWORD"]);
    assert_eq!([&api["BACKUP"], &api["DB_PASSWORD"], &api["OWN"]], [password, password, "other"]);
    assert_eq!(composed(&user, "")["db"]["command"][1], **password);
}
