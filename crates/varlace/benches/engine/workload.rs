//! Seeded projects. A quarter of the services are databases with five variables, one a URL of four
//! references. In the others, 30% of the values reference a database's or another app's URL, and
//! the rest are plain, 4 to 48 bytes.

use serde_json::{Value, json};
use varlace::Environment;
use varlace::eval::{ALPHANUMERIC, Draws};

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

pub(crate) fn environment(services: Value) -> Environment {
    serde_json::from_value(json!({ "services": services })).unwrap()
}
