//! Makes an environment from a host's own rows, and looks up what a service sees.

use varlace_model::{Address, Environment, Service, Tier, Variable};

fn main() {
    let mut environment = Environment::new("shop", "production");
    environment.insert_service("web", Service::default());
    environment.put(&Address::new(None, "LOG"), "info".into());
    // The host has not decrypted this row.
    environment.put(&Address::new(Some("web"), "TOKEN"), Variable::sealed("revision 7"));

    assert_eq!(environment.variable("web", "LOG"), Some((Tier::Shared, &"info".into())));
    assert!(environment.variable("web", "TOKEN").is_some_and(|(_, token)| token.value().is_none()));
}
