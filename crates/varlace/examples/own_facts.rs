//! The platform attaches a volume to a service, and tells its variables where.

use varlace::{AddService, Change, Dialect, Engine, Environment, UpdateService};

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let engine = Engine::new(Dialect::railway());
    let changes = [
        AddService::new("web").inject("RAILWAY_VOLUME_MOUNT_PATH", "/data").into(),
        Change::set("web", "SQLITE", "${{RAILWAY_VOLUME_MOUNT_PATH}}/db"),
    ];
    let shop = engine.apply(&Environment::default(), changes)?.into_environment();
    assert_eq!(engine.resolve(&shop, "web")?.get("SQLITE").ok_or("no path")?.expose(), "/data/db");

    let moved = UpdateService::new("web").inject("RAILWAY_VOLUME_MOUNT_PATH", Some("/mnt"));
    assert_eq!(engine.apply(&shop, [moved.into()])?.redeploy(), [["web"]]);
    Ok(())
}
