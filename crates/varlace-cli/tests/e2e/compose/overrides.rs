//! What an override file changes is for one environment.

use super::moved_in;
use crate::sandbox::Sandbox;

#[test]
#[ignore = "needs docker-compose"]
fn an_overrides_values_stay_out_of_other_environments() {
    let base = "services: { web: { image: app, environment: [DEBUG=false, 'SMTP_HOST=${SMTP_HOST}', API_KEY=tulip-4471, PORT=80] } }";
    let over = "services: { web: { env_file: dev.env, environment: [DEBUG=true, SMTP_HOST=mail, API_KEY=poppy-9023] }, mail: { image: mail } }";
    let files = [
        ("compose.yaml", base),
        ("compose.override.yaml", over),
        ("compose.prod.yaml", "services: {}"),
        (".env", "SMTP_HOST=smtp.example"),
        ("dev.env", "AUTH_BYPASS=true\nDEV_TOKEN=aster-1188"),
    ];
    let (user, told) = moved_in(&files, &[]);
    assert!(told.contains("under [environments]: compose.prod.yaml\n"), "{told}");
    let config = user.read("varlace.toml");
    assert!(["4471", "9023", "1188"].iter().all(|text| !config.contains(text)), "{config}");

    user.append("[environments.production]");
    user.refuses("-e production resolve web", "unset");
    user.ok("-e production set web API_KEY lupin");
    let values = user.values("web -e production");
    assert_eq!([&values["DEBUG"], &values["SMTP_HOST"]], ["false", "smtp.example"]);
    assert!(!values.contains_key("AUTH_BYPASS") && !values.contains_key("DEV_TOKEN"));
    assert_eq!(user.ok("check").out, "errors: 0, warnings: 0\n");
}

/// Moves a base and its override in, and adds production.
fn with_production(base: &str, over: &str, more: &[(&str, &str)]) -> (Sandbox, String) {
    let (base, over) = (format!("services: {{ {base} }}"), format!("services: {{ {over} }}"));
    let files = [&[("compose.yaml", &*base), ("compose.override.yaml", &over)], more].concat();
    let (user, told) = moved_in(&files, &[]);
    assert_eq!(user.ok("check").out, "errors: 0, warnings: 0\n");
    user.append("[environments.production]");
    user.ok("-e production apply");
    (user, told)
}

#[test]
#[ignore = "needs docker-compose"]
fn a_database_and_its_client_agree_with_and_without_an_override() {
    let with = |password: &str| {
        format!(
            "db: {{ image: postgres, environment: ['POSTGRES_PASSWORD={password}'] }}, web: {{ image: app, environment: ['DB_PASSWORD={password}'] }}"
        )
    };
    for base in ["${PW}", "${OTHER:-aster-1188}", "aster-1188"] {
        let (user, _) =
            with_production(&with(base), &with("tulip-4471"), &[(".env", "PW=poppy-9023")]);
        for name in ["development", "production"] {
            user.ok(&format!("-e {name} rotate db POSTGRES_PASSWORD --force"));
            let of = |service: &str| user.values(&format!("{service} -e {name}"));
            assert_eq!(of("db")["POSTGRES_PASSWORD"], of("web")["DB_PASSWORD"]);
        }
    }
}

#[test]
#[ignore = "needs docker-compose"]
fn production_has_no_database_or_login_that_only_the_override_has() {
    let base = "web: { image: 'app:${TAG:-stable}', environment: { DB_HOST: db.example, DB_PASSWORD: '${PW}' } }, pg: { image: postgres }";
    let over = "web: { image: 'app:${TAG:-dev}', environment: { DB_HOST: db, PORT: 3000 } },
        db: { image: postgres, environment: { POSTGRES_PASSWORD: '${PW}' } },
        pg: { environment: { POSTGRES_PASSWORD: poppy-9023 } }";
    let (user, _) = with_production(base, over, &[(".env", "PW=tulip-4471")]);
    user.refuses("-e production resolve db", "unknown_service");
    user.refuses("-e production resolve web", "unset");
    user.ok("-e production set vars PW aster-1188");
    let web = user.values("web -e production");
    assert!(web["DB_PASSWORD"] == "aster-1188" && !web.contains_key("PORT"));
    assert!(!user.values("pg -e production").keys().any(|key| key.starts_with("POSTGRES")));
    assert_eq!(user.values("vars -e production")["TAG"], "stable");
}

#[test]
#[ignore = "needs docker-compose"]
fn what_an_override_takes_away_stays_in_the_base() {
    let base = "web: { image: app, env_file: prod.env }, job: { image: app, env_file: prod.env }";
    let over = "web: { env_file: !override [dev.env] }, job: { env_file: !reset [] }";
    let files = [("prod.env", "JWT_SECRET=tulip-4471\nSECURE=true"), ("dev.env", "DEBUG=true")];
    let (user, told) = with_production(base, over, &files);
    assert!(told.contains("has them: prod-env.JWT_SECRET"), "{told}");
    assert!(!user.values("web").contains_key("SECURE"));
    user.ok("-e production set prod-env JWT_SECRET poppy-9023");
    let web = user.values("web -e production");
    assert!(
        web["SECURE"] == "true" && web["JWT_SECRET"] == "poppy-9023" && !web.contains_key("DEBUG")
    );
}

#[test]
#[ignore = "needs docker-compose"]
fn a_first_file_that_cannot_stand_alone_is_named() {
    let (base, over) = (
        "web: { image: app, env_file: none.env }",
        "web: { env_file: !reset [], environment: [A=1] }",
    );
    let (user, told) = with_production(base, over, &[]);
    assert!(told.contains("are in the base of the config"), "{told}");
    assert_eq!(user.values("web -e production")["A"], "1");
}
