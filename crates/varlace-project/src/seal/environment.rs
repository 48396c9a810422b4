use serde::{Deserialize, Serialize};

use super::{Key, SealError, Sealed};
use crate::environment::Owner;
use crate::{Engine, Environment, Tier};

/// An environment to store: each secret variable is encrypted, and bound to its service, its tier,
/// its key and a context. The rest is in the clear.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct SealedEnvironment {
    /// The environment less its secret variables.
    plain: Environment,
    secrets: Vec<Secret>,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
struct Secret {
    service: Option<String>,
    tier: Tier,
    key: String,
    sealed: String,
}

fn binding<'a>(context: &'a str, owner: &'a Owner, key: &'a str) -> [&'a str; 4] {
    match owner {
        Owner::Shared => [context, "shared", "", key],
        Owner::File(service) => [context, "file", service, key],
        Owner::Service(service) => [context, "variables", service, key],
    }
}

impl Engine {
    /// Seals an environment's secrets with `key`. `context` says whose environment it is and where
    /// it is stored, so that a value copied from another does not open.
    pub fn seal(
        &self,
        environment: &Environment,
        key: &Key,
        context: &str,
    ) -> Result<SealedEnvironment, SealError> {
        let (mut plain, mut secrets) = (environment.clone(), Vec::new());
        for (owner, variables) in environment.maps() {
            for (name, variable) in variables {
                if variable.value().is_some() && self.dialect().is_secret(variable) {
                    plain.map_mut(&owner).and_then(|variables| variables.remove(name));
                    secrets.push(Secret {
                        service: owner.service().map(str::to_owned),
                        tier: owner.tier(),
                        key: name.clone(),
                        sealed: Sealed::new(variable, key, &binding(context, &owner, name))?
                            .to_string(),
                    });
                }
            }
        }
        Ok(SealedEnvironment { plain, secrets })
    }
}

impl SealedEnvironment {
    /// The whole environment, or an error that names the first variable that does not open.
    /// To rotate a key, open with the old and the new, and seal with the new.
    pub fn open(&self, keys: &[Key], context: &str) -> Result<Environment, SealError> {
        let mut environment = self.plain.clone();
        for secret in &self.secrets {
            secret.open_into(&mut environment, keys, context).map_err(|error| {
                let prefix = secret
                    .service
                    .as_ref()
                    .map(|service| format!("{service}."))
                    .unwrap_or_default();
                SealError::InVariable { variable: prefix + &secret.key, error: error.into() }
            })?;
        }
        Ok(environment)
    }
}

impl Secret {
    fn open_into(
        &self,
        environment: &mut Environment,
        keys: &[Key],
        context: &str,
    ) -> Result<(), SealError> {
        let owner = Owner::of(self.service.as_deref().unwrap_or_default(), self.tier);
        let owner = owner
            .filter(|owner| owner.service() == self.service.as_deref())
            .ok_or(SealError::AlteredOrMoved)?;
        let variable =
            self.sealed.parse::<Sealed>()?.open(keys, &binding(context, &owner, &self.key))?;
        match environment
            .map_mut(&owner)
            .map(|variables| variables.insert(self.key.clone(), variable))
        {
            Some(None) => Ok(()),
            _ => Err(SealError::AlteredOrMoved),
        }
    }
}
