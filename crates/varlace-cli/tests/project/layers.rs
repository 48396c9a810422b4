//! The config's layers mean what they say, in every environment that they can make.

use serde_json::json;

use crate::sandbox::{Sandbox, run};

const REQUIRED: &str = "services.web.env.JWT_SECRET = { required = true }";

fn with_default(table: &str, more: &str) -> Sandbox {
    let project = Sandbox::with(&format!(
        "project = 'p'\n[services.api]\n[services.web]\nfile = 'web.toml'\n\
         [{table}]\nJWT_SECRET = 'dev-only'\n[environments.production]\n{more}\n"
    ));
    project.write("web.toml", "");
    project
}

#[test]
fn required_hides_a_shared_default_until_any_set() {
    for words in ["web", "--shared"] {
        let project = with_default("env", REQUIRED);
        project.refuses("-e production run web -- true", "unset");
        assert_eq!(project.values("web")["JWT_SECRET"], "dev-only");
        let told = project.ok(&format!("-e production set {words} JWT_SECRET poppy-9023")).err;
        assert!(told.contains("web."), "{told}");
        assert_eq!(project.values("web -e production")["JWT_SECRET"], "poppy-9023");
        project.ok(&format!("-e production unset {words} JWT_SECRET"));
        project.refuses("check", "unset");
    }
}

#[test]
fn required_hides_a_files_value() {
    let project = with_default("services.api.env", REQUIRED);
    project.write("web.toml", "env.JWT_SECRET = 'dev-only'");
    project.refuses("-e production resolve web", "unset");
    project.ok("-e production set --shared JWT_SECRET poppy-9023");
    assert_eq!(project.values("web -e production")["JWT_SECRET"], "poppy-9023");
}

#[test]
fn required_hides_a_databases_own_password() {
    let project = Sandbox::starter("services.db.env.POSTGRES_PASSWORD = { required = true }");
    project.refuses("-e production resolve web", "unset");
    project.ok("-e production set db POSTGRES_PASSWORD poppy-9023");
    assert!(project.values("web -e production")["DATABASE_URL"].contains(":poppy-9023@"));
    assert_eq!(project.ok("check").out, "errors: 0, warnings: 0\n");
}

#[test]
fn an_environments_shared_requirement_hides_a_services_default() {
    let project = with_default("services.web.env", "env.JWT_SECRET = { required = true }");
    project.refuses("-e production resolve web", "unset");
    project.ok("-e production set --shared JWT_SECRET poppy-9023");
    assert_eq!(project.values("web -e production")["JWT_SECRET"], "poppy-9023");
}

#[test]
fn a_more_specific_value_satisfies_required() {
    let project = Sandbox::with(
        "project = 'p'\nenv.A = { required = true }\n\
         [services.web.env]\nA = 'own'\nB = { required = true }\nC = { required = true }\n\
         [environments.development]\nenv.B = 'shared'\nservices.web.env.C = 'layer'",
    );
    let values = project.values("web");
    assert_eq!(["A", "B", "C"].map(|key| values[key].as_str()), ["own", "shared", "layer"]);
}

#[test]
fn a_rename_does_not_undo_what_satisfies_required() {
    let project = with_default("env", REQUIRED);
    project.ok("-e production set --shared JWT_SECRET poppy-9023");
    project.refuses("rename --shared JWT_SECRET SIGNING_KEY", "not_allowed_here");
}

#[test]
fn a_rename_does_not_uncover_what_required_hides() {
    let project = with_default("services.web.env", "env.JWT_SECRET = { required = true }");
    project.ok("-e production set --shared JWT_SECRET poppy-9023");
    project.refuses("rename --shared JWT_SECRET SIGNING_KEY", "not_allowed_here");
    project.edit("varlace.toml", "JWT_SECRET", "SIGNING_KEY");
    project.ok("rename --shared JWT_SECRET SIGNING_KEY");
    assert_eq!(project.values("web -e production")["SIGNING_KEY"], "poppy-9023");
}

const OVERRIDDEN: &str = "[environments.'pr-*'.services.web.env]\nA = '${{ db.NOPE }}'\n\
                          [environments.pr-0.services.web.env]\nA = 'fine'";

#[test]
fn check_sees_a_pattern_that_one_name_overrides() {
    let told = Sandbox::starter(OVERRIDDEN).refuses("check", "unknown_key");
    assert!(told.contains("in pr-*\n"), "{told}");
}

#[test]
fn rename_sees_a_pattern_that_one_name_overrides() {
    let project = Sandbox::starter(&OVERRIDDEN.replace("NOPE", "POSTGRES_DB"));
    project.ok("rename db main");
    project.ok("-e pr-7 apply");
    assert_eq!(project.values("web -e pr-7")["A"], "app");
}

#[test]
fn check_sees_where_patterns_overlap() {
    let project = Sandbox::starter(
        "[environments.'pr-*'.env]\nLOG_LEVEL = '${{ REGION }}'\nREGION = 'us'\n\
         [environments.'*-eu-1'.env]\nREGION = '${{ LOG_LEVEL }}'",
    );
    let report: serde_json::Value =
        run(&mut project.varlace("check --json"), "").out.parse().unwrap();
    let errors = report["errors"].as_array().unwrap();
    assert_eq!(errors.len(), 1);
    assert_eq!(
        json!([errors[0]["code"], errors[0]["environments"]]),
        json!(["cycle", ["*-eu-1 with pr-*"]])
    );
}

#[test]
fn a_domain_is_valid_whatever_the_environments_name() {
    let project = Sandbox::with(
        "project = 'p'\nservices.web.domains = ['{environment}.shop.example']\n[environments.'pr*']",
    );
    let label = |name: &str| {
        let domain = &project.values(&format!("web -e {name}"))["VARLACE_PUBLIC_DOMAIN"];
        domain.strip_suffix(".shop.example").unwrap().to_owned()
    };
    let [one, other] = [1, 2].map(|end| label(&format!("pr_{}{end}", "x".repeat(63))));
    assert!(one.starts_with("pr-xx") && one.len() == 63 && one != other, "{one}");
    assert_eq!(["pr_7_", "pr-7", "pr.v2"].map(label), ["pr-7", "pr-7", "pr.v2"]);
}

#[test]
fn railways_databases_have_railways_variables() {
    let project = Sandbox::with(
        "project = 'p'\ndialect = 'railway'\n[services]\nPostgres = { kind = 'postgres', port = 5433 }\n\
         Redis.kind = 'redis'\nMySQL.kind = 'mysql'\nMongo.kind = 'mongo'\n[services.web.env]\n\
         PG = 'postgresql://${{Postgres.PGUSER}}:${{Postgres.PGPASSWORD}}@${{Postgres.PGHOST}}:${{Postgres.PGPORT}}/${{Postgres.PGDATABASE}}'\n\
         RE = 'redis://${{Redis.REDISUSER}}:${{Redis.REDISPASSWORD}}@${{Redis.REDISHOST}}:${{Redis.REDISPORT}}'\n\
         MY = 'mysql://${{MySQL.MYSQLUSER}}:${{MySQL.MYSQLPASSWORD}}@${{MySQL.MYSQLHOST}}:${{MySQL.MYSQLPORT}}/${{MySQL.MYSQLDATABASE}}'\n\
         MO = 'mongodb://${{Mongo.MONGOUSER}}:${{Mongo.MONGOPASSWORD}}@${{Mongo.MONGOHOST}}:${{Mongo.MONGOPORT}}'",
    );
    project.ok("apply");
    let values = project.values("web");
    for (key, service, url) in [
        ("PG", "Postgres", "DATABASE_URL"),
        ("RE", "Redis", "REDIS_URL"),
        ("MY", "MySQL", "MYSQL_URL"),
        ("MO", "Mongo", "MONGO_URL"),
    ] {
        assert_eq!(values[key], project.values(service)[url]);
    }
    assert!(values["PG"].ends_with("@postgres.railway.internal:5433/app"));
}

#[test]
fn an_installed_app_gets_no_shared_secret_unless_asked() {
    let project = Sandbox::with(
        "project = 'p'\n[services.web]\n[environments.production.env]\nMAIL = { required = true }\n",
    );
    project.ok("set --shared STRIPE tulip-4471");
    project.write("wiki.toml", "[services.wiki]\ninherit = true\n");
    assert!(project.ok("install wiki.toml").err.contains("wiki does not get the shared variables"));
    project.ok("install wiki.toml --name wiki=trusted --inherit");
    let gets_it = |app: &str| project.values(app).contains_key("STRIPE");
    assert_eq!(["web", "wiki", "trusted"].map(gets_it), [true, false, true]);
    assert!(!project.ok("list wiki").out.contains("STRIPE"));
    project.ok("-e production resolve wiki");

    let project = project.in_git();
    project.edit("varlace.toml", "inherit = false", "");
    assert!(project.values("wiki").contains_key("STRIPE"));
    assert!(project.ok("-e development plan").out.contains("~ service wiki  inherit"));
}

#[test]
fn a_value_that_was_set_in_shed_stays_secret_in_another_dialect() {
    let project = Sandbox::with(
        "project = 'p'\ndialect = 'shed'\n[services.web.env]\nLOG = 'info'\n[environments.staging]\n",
    );
    project.ok("set web LOG debug");
    // There, only a value that looks secret is left out of a copy.
    project.ok("-e staging apply --from development");
    assert!(project.ok("-e staging get web LOG").out.contains("debug"));
    project.edit("varlace.toml", "'shed'", "'standard'");
    assert_eq!(project.json("resolve web")["LOG"], "***");
}
