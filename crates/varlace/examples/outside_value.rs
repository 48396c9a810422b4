//! A key that stays in a vault. The engine says what to fetch, and the host fetches it.

use varlace::{Change, Engine, Environment, OutsideAddress, Supplied};

fn fetch(address: &OutsideAddress) -> String {
    println!("a real host asks {} for {}", address.provider(), address.path());
    "sk_test_4471".to_owned()
}

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let engine = Engine::default();
    let changes = [
        Change::add_service("billing"),
        Change::set_from("billing", "KEY", "vault:secret/prod/stripe#key"),
        Change::add_service("web"),
        Change::set("web", "AUTH", "Bearer ${{ billing.KEY }}"),
    ];
    let shop = engine.apply(&Environment::default(), changes)?.into_environment();

    let mut supplied = Supplied::new();
    for address in engine.needs(&shop, "web")? {
        supplied.insert(address, fetch(address));
    }
    let release = engine.resolve_with(&shop, "web", None, &supplied)?;
    assert_eq!(release.get("AUTH").ok_or("no AUTH")?.masked(), "Bearer ***");

    let changed = "vault:secret/prod/stripe".parse()?;
    assert_eq!(engine.redeploy_for(&shop, &changed), [["billing"], ["web"]]);
    Ok(())
}
