//! The manual's recipes. There is no container engine here, so Compose and the cluster only read what they are given.

use serde_json::Value;

use crate::exports::READ_SECRET;
use crate::sandbox::{Sandbox, succeed};

/// Runs a recipe's shell block, with its YAML block as `compose.yaml` and with `stand_ins` for programs,
/// after the shell commands of `setup`.
fn follow(heading: &str, setup: &str, stand_ins: &[(&str, &str)]) -> (Sandbox, String) {
    let recipe = include_str!("../../../../docs/recipes.md")
        .split("\n## ")
        .find(|it| it.starts_with(heading))
        .unwrap();
    let block = |language: &str| {
        Some(recipe.split(&format!("```{language}\n")).nth(1)?.split("```").next()?.to_owned())
    };
    let shop = Sandbox::shop();
    shop.write("varlace.toml", shop.read("varlace.toml") + &block("toml").unwrap_or_default());
    shop.write("compose.yaml", block("yaml").unwrap_or_default());
    shop.ok("-e production apply");
    shop.ok("-e production set web STRIPE_KEY sk_live_4471");
    stand_ins.iter().for_each(|(name, script)| shop.stand_in(name, script));
    let script = format!("{setup}\n{}", block("sh").unwrap());
    let printed =
        succeed(shop.program("sh").args(["-ec", &script]).env("READ_SECRET", READ_SECRET), "").out;
    (shop, printed)
}

/// Both streams go to one place.
const AS_ON_A_TERMINAL: &str = "exec 2>&1";
const COMPOSE: (&str, &str) = ("docker", "docker-compose config --format=json > config.json");

fn environment(shop: &Sandbox, service: &str, key: &str) -> Value {
    shop.read("config.json").parse::<Value>().unwrap()["services"][service]["environment"][key]
        .clone()
}

#[test]
#[ignore = "needs docker-compose"]
fn databases_in_compose() {
    let (shop, printed) =
        follow("A laptop", AS_ON_A_TERMINAL, &[COMPOSE, ("npm", "echo $DATABASE_URL")]);
    assert_eq!(
        environment(&shop, "db", "POSTGRES_PASSWORD"),
        shop.values("db")["POSTGRES_PASSWORD"]
    );
    assert_eq!(
        printed,
        "development is up to date.\npostgresql://postgres:***@localhost:5432/shop\n"
    );
}

#[test]
#[ignore = "needs docker-compose"]
fn everything_in_compose() {
    let (shop, _) = follow("Everything", "", &[COMPOSE]);
    let password = environment(&shop, "db", "POSTGRES_PASSWORD");
    assert_eq!(
        environment(&shop, "web", "DATABASE_URL"),
        format!("postgresql://postgres:{}@db:5432/shop", password.as_str().unwrap())
    );
}

#[test]
#[ignore = "needs docker-compose"]
fn redis_is_started_by_its_images_entry_point() {
    let command = varlace::Dialect::standard().databases["redis"].command.clone().unwrap();
    assert!(command.starts_with("docker-entrypoint.sh redis-server "));
    for recipe in ["A laptop", "Everything"] {
        let (shop, _) = follow(recipe, "", &[COMPOSE, ("npm", "")]);
        let config: Value = shop.read("config.json").parse().unwrap();
        assert_eq!(
            config["services"]["cache"]["command"][2],
            format!("exec {}", command.replace('$', "$$"))
        );
    }
}

#[test]
#[ignore = "needs sh"]
fn a_build() {
    let (_, printed) = follow(
        "A build",
        "",
        &[("docker", r#"[ "$STRIPE_KEY" = sk_live_4471 ] && echo "$3 $STRIPE_KEY""#)],
    );
    assert_eq!(printed, "id=stripe,env=STRIPE_KEY ***\n");
}

#[test]
#[ignore = "needs sh"]
fn a_ci_job() {
    let print = "echo $STRIPE_KEY";
    let (shop, printed) = follow("A CI job", "", &[("npm", print), ("pg_dump", print)]);
    assert_eq!((printed, shop.read("backup.sql")), ("***\n".into(), "sk_live_4471\n".into()));
}

#[test]
#[ignore = "needs python3 with PyYAML"]
fn kubernetes() {
    let (_, printed) = follow(
        "Kubernetes",
        "",
        &[("kubectl", r#"[ "$1" != apply ] || python3 -c "$READ_SECRET""#)],
    );
    assert_eq!(printed.parse::<Value>().unwrap()["STRIPE_KEY"], "sk_live_4471");
}
