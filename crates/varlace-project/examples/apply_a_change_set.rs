//! Loads an environment, and sees a change that would break a release refused.

use varlace_project::{Change, Engine, Environment};

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let environment: Environment = serde_json::from_str(
        r#"{ "services": { "api": { "variables": { "URL": "http://api" } },
                           "web": { "variables": { "API": "${{ api.URL }}" } } } }"#,
    )?;
    let engine = Engine::default();

    let refused = engine.apply(&environment, [Change::unset("api", "URL")]);
    assert!(refused.inspect_err(|problems| println!("{problems}")).is_err());

    let plan =
        engine.apply(&environment, [Change::unset("api", "URL"), Change::unset("web", "API")])?;
    println!("{}", serde_json::to_string(plan.environment())?);
    Ok(())
}
