//! Seeded projects. A quarter of the services are databases with five variables, one a URL of four
//! references. In the others, 30% of the values reference a database's or another app's URL, and
//! the rest are plain, 4 to 48 bytes.

use std::hint::black_box;

use serde_json::{Value, json};
use varlace::eval::{ALPHANUMERIC, Draws};
use varlace::{Change, Engine, Environment, Plan, Snapshot};

pub(crate) fn project(services: usize, variables: usize) -> Environment {
    let mut draws = Draws::from_seed(1);
    let name = |n: usize| if n.is_multiple_of(4) { format!("db-{n}") } else { format!("app-{n}") };
    let below = |draws: &mut Draws, end: usize| draws.number(0..=end as i64 - 1).unwrap() as usize;
    let mut service = |n: usize| {
        if n.is_multiple_of(4) {
            return json!({ "kind": "postgres", "variables": {
                "USER": "app",
                "PASSWORD": { "value": draws.text(24, ALPHANUMERIC), "secret": true },
                "HOST": format!("{}.internal", name(n)),
                "NAME": "shop",
                "URL": "postgresql://${{ USER }}:${{ PASSWORD }}@${{ HOST }}:5432/${{ NAME }}",
            } });
        }
        let settings = (1..variables).map(|key| {
            let value = if below(&mut draws, 10) < 3 {
                format!(
                    "${{{{ {}.URL }}}}",
                    name((n + 1 + below(&mut draws, services - 1)) % services)
                )
            } else {
                let length = 4 + below(&mut draws, 45);
                draws.text(length, ALPHANUMERIC)
            };
            (format!("SETTING_{key}"), value)
        });
        let url = ("URL".to_owned(), format!("http://{}.internal:8080", name(n)));
        json!({ "variables": settings.chain([url]).collect::<Value>() })
    };
    environment((0..services).map(|n| (name(n), service(n))).collect())
}

/// One service, `web`.
pub(crate) fn web(variables: impl IntoIterator<Item = (String, String)>) -> Environment {
    environment(json!({ "web": { "variables": variables.into_iter().collect::<Value>() } }))
}

/// Read from text, as a host would.
pub(crate) fn environment(services: Value) -> Environment {
    serde_json::from_str(&json!({ "services": services }).to_string()).unwrap()
}

/// Releases a service, and reads every value.
pub(crate) fn release(engine: &Engine, environment: &Environment, service: &str) -> usize {
    let release = engine.resolve(environment, service).unwrap();
    release.iter().map(|(key, value)| black_box(key).len() + black_box(value.expose()).len()).sum()
}

pub(crate) fn release_all(engine: &Engine, environment: &Environment) -> usize {
    environment.services().map(|(service, _)| release(engine, environment, service)).sum()
}

/// Sets a value that nothing references, and takes the delta as a host would.
pub(crate) fn set_leaf(snapshot: &Snapshot) -> Plan {
    write(snapshot, Change::set("app-1", "SETTING_NEW", "new"))
}

pub(crate) fn set_password(snapshot: &Snapshot) -> Plan {
    write(snapshot, Change::set("db-0", "PASSWORD", "new"))
}

fn write(snapshot: &Snapshot, change: Change) -> Plan {
    let plan = snapshot.apply([change]).unwrap();
    black_box(plan.delta());
    plan
}

/// The nth of the changes that build a project from nothing, with 99 variables to a service.
pub(crate) fn building(n: usize) -> Change {
    match (n / 100, n % 100) {
        (service, 0) => Change::add_service(format!("app-{service}")),
        (service, 1) => Change::set(format!("app-{service}"), "KEY", "${{ secret() }}"),
        (service, key) => Change::set(
            format!("app-{service}"),
            format!("V{key}"),
            format!("${{{{ app-{}.KEY }}}}", service / 2),
        ),
    }
}
