//! Releases a service straight from the maps that a platform already has.

use std::collections::HashMap;

use varlace_resolve::grammar::Syntax;
use varlace_resolve::{Policy, Resolver};

fn main() -> Result<(), varlace_resolve::ast::Error> {
    let services = HashMap::from([
        ("db", HashMap::from([("USER", "ops@shop"), ("URL", "pg://${{ USER | urlencode }}@db")])),
        ("web", HashMap::from([("DATABASE_URL", "${{ db.URL }}/app")])),
    ]);

    let (syntax, policy) = (Syntax::standard(), Policy::standard());
    let release = Resolver::new(&syntax, &policy, &services).release("web")?;

    for (key, value) in release.iter() {
        println!("{key}={}", value.masked());
    }
    assert_eq!(release.get("DATABASE_URL").map(|url| url.expose()), Some("pg://ops%40shop@db/app"));
    Ok(())
}
