//! Injects `PUBLIC_URL` into each service that has a domain. Plans follow it like any variable.

use varlace::dialect::Injected;
use varlace::{AddService, Change, Dialect, Engine, Environment, UpdateService};

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let url =
        Injected::new(|facts| Some(format!("https://{}", facts.service.domains.first()?).into()));
    let engine = Engine::new(Dialect::standard().with_injected("PUBLIC_URL", url));

    let plan = engine.apply(
        &Environment::default(),
        [
            AddService::new("api").domain("api.example").into(),
            Change::add_service("web"),
            Change::set("web", "API", "${{ api.PUBLIC_URL }}/v1"),
        ],
    )?;
    let plan = engine.apply(
        plan.environment(),
        [UpdateService::new("api").domains(vec!["new.example".into()]).into()],
    )?;
    println!("redeploy {:?}", plan.redeploy());
    assert_eq!(plan.redeploy(), [["api"], ["web"]]);

    let release = engine.resolve(plan.environment(), "web")?;
    assert_eq!(release.get("API").map(|url| url.expose()), Some("https://new.example/v1"));
    Ok(())
}
