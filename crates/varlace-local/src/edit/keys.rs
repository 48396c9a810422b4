//! `key rotate`, `key grant` and `key revoke`.

use super::gate::{Draft, Editor};
use crate::{Loaded, PublicKey, Result, Rotated};

/// What `key grant` did.
#[derive(Debug)]
#[non_exhaustive]
pub struct Granted {
    /// The id of the key.
    pub id: String,
    /// Whether the person lacked it.
    pub is_new: bool,
    /// Whether the user is a member too. If not, they will not get a key that somebody else makes.
    pub are_you_a_member: bool,
}

impl Editor {
    /// Moves an environment on to a new key, which holds the older ones. It joins the keys of two branches.
    pub fn rotate_key(self, environment: &str) -> Result<Rotated> {
        self.rotate_without(environment, None)
    }

    /// Moves an environment on to a new key, which the member `name` does not get.
    pub fn revoke(self, environment: &str, name: &str) -> Result<Rotated> {
        self.rotate_without(environment, Some(name))
    }

    /// Wraps an environment's key for a person.
    pub fn grant(self, environment: &str, name: &str, public_key: &PublicKey) -> Result<Granted> {
        let project = self.project();
        let loaded = self.load_writable(environment)?;
        // One without draws would never get a key from `apply`.
        let has_draws = !loaded.missing_draws().is_empty();
        let mut state = loaded.state;
        if !state.exists() && has_draws {
            return Err(project.no_state(environment));
        } else if !state.exists() {
            state.make_first_key(project)?;
        }
        let granted = Granted {
            is_new: state.grant(project, name, public_key)?,
            id: state.access.newest(&project.keyring)?.id().to_owned(),
            are_you_a_member: state.has_as_member(&project.keyring)?,
        };
        self.save(Draft { states: vec![state], ..Draft::default() }).map(|()| granted)
    }

    fn rotate_without(self, environment: &str, revoked: Option<&str>) -> Result<Rotated> {
        let project = self.project();
        let mut state = project.state_with_keys(environment)?;
        if let Some(name) = revoked {
            state.check_revocable(&project.keyring, name)?;
        }
        let mut rotated = state.rotate_key(project, revoked)?;
        let after = Loaded::new(project, state)?;
        rotated.secrets = after.secrets().into_iter().map(|(address, _)| address.clone()).collect();
        rotated.secrets.dedup();
        let states = vec![after.state];
        self.save(Draft { states, ..Draft::default() }).map(|()| rotated)
    }
}
