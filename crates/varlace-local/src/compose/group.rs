//! Where Compose gets a `${NAME}` from: the shell, or else one group.

use varlace::{Address, Environment, Kind, Service};

use crate::{Keyring, Value};

/// The group that takes the place of `.env`.
pub const COMPOSE_GROUP: &str = "vars";

/// That group, if the environment has it.
pub fn compose_group(environment: &Environment) -> Option<&Service> {
    environment.service(COMPOSE_GROUP).filter(|group| group.settings.kind == Kind::Group)
}

/// The shell's values for its keys. They win, as they do over `.env` in `TAG=2 docker compose up`.
pub fn compose_shell_values(environment: &Environment) -> Vec<Value> {
    let mut values = Vec::new();
    for key in compose_group(environment).into_iter().flat_map(|group| group.variables.keys()) {
        if let Some(text) = from_shell(key) {
            let address = Address::new(Some(COMPOSE_GROUP), key);
            values.push(Value { address, text: text.into(), literal: true, secret: None });
        }
    }
    values
}

/// What the user's shell has under this name, which Compose would take before all else.
pub(crate) fn from_shell(name: &str) -> Option<String> {
    std::env::var(name).ok().filter(|text| !text.is_empty() && name != Keyring::VARIABLE)
}
