//! What the services of two environments get, side by side. No secret's text is in it.

use std::collections::{BTreeMap, BTreeSet};

use serde::Serialize;
use varlace::redact::Redactor;
use varlace::{Address, OutsideAddress, Tier};

use crate::{Error, Loaded, Project, Result};

/// Two environments, compared.
#[derive(Debug, Default, Serialize)]
#[non_exhaustive]
pub struct Diff {
    /// What only the first has, and what only the second.
    pub only: [Only; 2],
    /// The values that differ, as far as that shows with their secrets masked.
    pub different: BTreeSet<Different>,
    /// The variables that differ only in a secret.
    pub different_secrets: BTreeSet<Address>,
    /// The secrets that are the same in both.
    pub equal_secrets: BTreeSet<Address>,
    /// Those that cannot be read in one of them, or do not resolve.
    pub not_compared: BTreeSet<Address>,
    /// Why some cannot be read.
    pub notes: Vec<String>,
}

/// What one environment has, and the other lacks.
#[derive(Debug, Default, Serialize)]
#[non_exhaustive]
pub struct Only {
    /// Its name.
    pub environment: String,
    /// Whole services.
    pub services: BTreeSet<String>,
    /// The variables that have no value in the other.
    pub variables: BTreeSet<Address>,
}

/// A variable with two values.
#[derive(Debug, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[non_exhaustive]
pub struct Different {
    /// Its service and key. A shared variable has no service.
    #[serde(flatten)]
    pub address: Address,
    /// Its masked value in the first and in the second. An outside value is its address.
    pub values: [String; 2],
}

/// What one service gets under one key.
struct Got {
    is_shared: bool,
    /// Whether it is a secret itself, and not only made of one.
    is_secret: bool,
    reading: Reading,
}

enum Reading {
    Text { exposed: String, masked: String },
    Outside(OutsideAddress),
    Unreadable,
}

/// By service and key.
type Values = BTreeMap<Address, Got>;

impl Project {
    /// Compares what is committed for two environments.
    pub fn diff(&self, names: [&str; 2]) -> Result<Diff> {
        let load = |name: &str| {
            let loaded = self.load(name).map_err(|error| error.found_in(name))?;
            loaded.check_not_lost().map(|()| loaded)
        };
        let both = [load(names[0])?, load(names[1])?];
        let values = [values(&both[0])?, values(&both[1])?];
        let mut diff = Diff {
            only: [
                only(&both[0], &values[0], &both[1], &values[1]),
                only(&both[1], &values[1], &both[0], &values[0]),
            ],
            notes: both.iter().flat_map(Loaded::notes).collect(),
            ..Diff::default()
        };
        // A secret of one may be plain text in the other.
        let secrets = values.iter().flat_map(Values::values).filter_map(|got| match &got.reading {
            Reading::Text { exposed, .. } if got.is_secret => Some(exposed),
            _ => None,
        });
        let redactor = Redactor::new(secrets)
            .map_err(|error| Error::new("total_too_large", error.to_string()))?;
        for (address, first) in &values[0] {
            if let Some(second) = values[1].get(address) {
                let address = named(address, first.is_shared && second.is_shared);
                diff.add(address, [first, second], &redactor);
            }
        }
        Ok(diff)
    }
}

impl Diff {
    fn add(&mut self, address: Address, [first, second]: [&Got; 2], redactor: &Redactor) {
        let is_equal = match (&first.reading, &second.reading) {
            (Reading::Text { exposed: one, .. }, Reading::Text { exposed: other, .. }) => {
                one == other
            }
            (Reading::Outside(one), Reading::Outside(other)) => one == other,
            _ => {
                self.not_compared.insert(address);
                return;
            }
        };
        if is_equal {
            self.equal_secrets.extend((first.is_secret || second.is_secret).then_some(address));
            return;
        }
        let values = [first, second].map(|got| match &got.reading {
            Reading::Text { masked, .. } => {
                String::from_utf8_lossy(&redactor.redact(masked.as_bytes())).into_owned()
            }
            Reading::Outside(from) => format!("(from {from})"),
            Reading::Unreadable => String::new(),
        });
        if values[0] == values[1] {
            self.different_secrets.insert(address);
        } else {
            self.different.insert(Different { address, values });
        }
    }
}

/// Each variable that has a value. What is injected describes the environment, and is left out but for `PORT`.
fn values(loaded: &Loaded<'_>) -> Result<Values> {
    let (engine, environment) = (&loaded.project.engine, loaded.environment());
    let mut values = Values::new();
    for (service, _) in environment.services() {
        engine.resolve_each(environment, service, None, |key, resolved| {
            let (tier, variable) = environment.variable(service, key).unzip();
            let has_value = match variable {
                Some(variable) => !variable.is_required(),
                None => key == "PORT" && resolved.is_ok(),
            };
            let reading = match (resolved, variable.and_then(|variable| variable.outside())) {
                (_, Some(from)) => Reading::Outside(from.clone()),
                (Ok(value), None) => Reading::Text {
                    exposed: value.expose().to_owned(),
                    masked: value.masked().into_owned(),
                },
                (Err(_), None) => Reading::Unreadable,
            };
            let is_empty = matches!(&reading, Reading::Text { exposed, .. } if exposed.is_empty());
            let is_secret =
                !is_empty && variable.is_some_and(|own| engine.dialect().is_secret(own));
            if has_value {
                let got = Got { is_shared: tier == Some(Tier::Shared), is_secret, reading };
                values.insert(Address::new(Some(service), key), got);
            }
        })?;
    }
    Ok(values)
}

fn only(one: &Loaded<'_>, values: &Values, other: &Loaded<'_>, other_values: &Values) -> Only {
    let lacks = |service: &str| other.environment().service(service).is_none();
    let services = one.environment().services().map(|(name, _)| name);
    let mut only = Only {
        environment: one.state.environment.clone(),
        services: services.filter(|name| lacks(name)).map(str::to_owned).collect(),
        variables: BTreeSet::new(),
    };
    for (address, got) in values {
        if !other_values.contains_key(address) && !address.service().is_some_and(lacks) {
            only.variables.insert(named(address, got.is_shared));
        }
    }
    only
}

/// A shared variable is named once, and not for each app.
fn named(address: &Address, is_shared: bool) -> Address {
    if is_shared { Address::new(None, &address.key) } else { address.clone() }
}
