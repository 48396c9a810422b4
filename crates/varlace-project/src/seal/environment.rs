use serde::{Deserialize, Serialize};

use super::{Key, SealError, Sealed};
use crate::{Address, Engine, Environment, Tier};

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

fn binding<'a>(context: &'a str, address: &'a Address) -> [&'a str; 4] {
    let tier = match address.tier() {
        Tier::Shared => "shared",
        Tier::File => "file",
        _ => "variables",
    };
    [context, tier, address.service().unwrap_or_default(), &address.key]
}

impl Engine {
    /// Seals an environment's secrets with `key`. `context` says whose environment it is and where
    /// it is stored, so that a value copied from another does not open.
    ///
    /// ```
    /// # use varlace_project::{Change, Engine, Environment, seal::Key};
    /// # let engine = Engine::default();
    /// let keys = [Key::generate()?];
    /// let plan = engine.apply(&Environment::default(), [Change::add_database("db", "redis")])?;
    /// let sealed = engine.seal(plan.environment(), &keys[0], "row 42")?;
    /// assert_eq!(&sealed.open(&keys, "row 42")?, plan.environment());
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    ///
    /// # Errors
    ///
    /// If the operating system gives no random bytes.
    pub fn seal(
        &self,
        environment: &Environment,
        key: &Key,
        context: &str,
    ) -> Result<SealedEnvironment, SealError> {
        let (mut plain, mut secrets) = (environment.clone(), Vec::new());
        for (address, variable) in environment.all_stored() {
            if !variable.is_required() && self.dialect().is_secret(variable) {
                plain.take(&address);
                let sealed = Sealed::new(variable, key, &binding(context, &address))?.to_string();
                secrets.push(Secret {
                    tier: address.tier(),
                    service: address.service,
                    key: address.key,
                    sealed,
                });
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
        let address =
            Address::in_tier(self.tier, self.service.as_deref().unwrap_or_default(), &self.key);
        let address = address
            .filter(|address| address.service == self.service)
            .ok_or(SealError::AlteredOrMoved)?;
        let variable = self.sealed.parse::<Sealed>()?.open(keys, &binding(context, &address))?;
        let is_free = environment.stored(&address).is_none();
        if is_free && environment.put(&address, variable) {
            Ok(())
        } else {
            Err(SealError::AlteredOrMoved)
        }
    }
}
