//! A service's values, and whether they are the true ones.

use std::collections::{BTreeMap, BTreeSet};

use varlace::Release;

use crate::state::{Entry, Slot};
use crate::{Address, Error, Loaded, Result};

/// A release is tried with some commit, as a real one will have.
const ANY_COMMIT: &str = "0";

impl Loaded<'_> {
    /// The release of `service`, for its masked values.
    pub fn release<'r>(&'r self, service: &str, commit: Option<&'r str>) -> Result<Release<'r>> {
        let engine = &self.project.engine;
        let release = match commit {
            Some(commit) => engine.resolve_at(self.environment(), service, commit),
            None => engine.resolve(self.environment(), service),
        };
        release.map_err(|problem| self.diagnose(&problem).into())
    }

    /// The release of `service`, if every value that it reaches is the true one.
    pub fn release_to_run<'r>(
        &'r self,
        service: &str,
        commit: Option<&'r str>,
    ) -> Result<Release<'r>> {
        self.check_not_lost()?;
        let release = self.release(service, commit)?;
        let reached = self.reached(&release);
        let is_used = |slot: &Slot| reached.contains(&slot.address) && self.is_in_use(slot);
        for (slot, entry) in &self.state.entries {
            if let (Entry::Locked(sealed), true) = (entry, is_used(slot)) {
                return Err(self.project.keyring.lacks(sealed.key_id(), &self.state.environment));
            }
        }
        self.check_drawn(&reached).map(|()| release)
    }

    /// The variables of `service` that resolve, with stand-ins, and in the clear.
    pub(crate) fn resolved(&self, service: &str) -> BTreeMap<String, String> {
        let mut values = BTreeMap::new();
        // A service that is not there has none.
        let _ = self.project.engine.resolve_each(
            self.environment(),
            service,
            Some(ANY_COMMIT),
            |key, value| {
                values.extend(value.map(|value| (key.to_owned(), value.expose().to_owned())));
            },
        );
        values
    }

    /// Whether a holder of the key could release `service`.
    pub(crate) fn try_release(&self, service: &str) -> Result<()> {
        self.check_drawn(&self.reached(&self.release(service, Some(ANY_COMMIT))?))
    }

    /// The variables of the config and the state that a release has reached.
    fn reached(&self, release: &Release<'_>) -> BTreeSet<Address> {
        release.reached().filter_map(|(service, key)| self.address(service, key)).collect()
    }

    /// Fails if one of these variables has a stand-in for a draw.
    fn check_drawn(&self, addresses: &BTreeSet<Address>) -> Result<()> {
        let missing = addresses.iter().filter(|address| self.awaits_a_draw(address));
        Error::if_any(missing.map(|address| self.not_drawn(address)).collect())
    }
}
