//! A service's values: masked for anyone, and true for whoever has the key.

use std::collections::{BTreeMap, BTreeSet};
use std::time::Duration;

use varlace::{Preview, Problem, Release, Supplied};

use crate::state::{Entry, Slot};
use crate::{Address, Diagnostic, Error, Loaded, Result, providers};

/// A release is tried with some commit, as a real one will have.
const ANY_COMMIT: &str = "0";

/// By key, a value in the clear, or `None` if it is pending.
pub(crate) type Values = BTreeMap<String, Option<String>>;

impl Loaded<'_> {
    /// The masked values of the release of `service`. They need no key and no draw.
    pub fn release<'r>(&'r self, service: &str, commit: Option<&'r str>) -> Result<Preview<'r>> {
        let preview = self.project.engine.preview(self.environment(), service, commit);
        preview.map_err(|problem| self.diagnose(&problem).into())
    }

    /// The release of `service`, with its true values. It fails if it reaches an outside value.
    pub fn release_to_run<'r>(
        &'r self,
        service: &str,
        commit: Option<&'r str>,
    ) -> Result<Release<'r>> {
        static NOTHING: Supplied = Supplied::new();
        self.release_with(service, commit, &NOTHING)
    }

    /// The same, with the outside values that were [fetched](Self::fetch) for it.
    pub fn release_with<'r>(
        &'r self,
        service: &str,
        commit: Option<&'r str>,
        supplied: &'r Supplied,
    ) -> Result<Release<'r>> {
        self.check_not_lost()?;
        let release =
            self.project.engine.resolve_with(self.environment(), service, commit, supplied);
        release.or_else(|problem| {
            if problem.is_pending() {
                self.check_readable(service, commit)?;
            }
            Err(self.diagnose(&problem).into())
        })
    }

    /// Runs the providers of the outside values that the release of `service` reaches, each for at
    /// most `limit`. None is run for a release that would fail anyway.
    /// It adds only what `supplied` lacks, so several releases can share that.
    pub fn fetch(
        &self,
        supplied: &mut Supplied,
        service: &str,
        commit: Option<&str>,
        limit: Duration,
    ) -> Result<()> {
        // Only the config has any, and to find what a release needs is to resolve it.
        if self.layered.outside().next().is_none() {
            return Ok(());
        }
        // If this fails, so does the release, which says why.
        let mut needs = self.project.engine.needs(self.environment(), service).unwrap_or_default();
        needs.retain(|address| !supplied.has(address));
        if needs.is_empty() {
            return Ok(());
        }
        self.check_not_lost()?;
        self.check_readable(service, commit)?;
        let mut failures = Vec::new();
        for (address, value) in providers::fetch(&needs, limit) {
            match value {
                Ok(value) => supplied.insert(address, value),
                Err(why) => {
                    let failure =
                        Diagnostic::new("not_fetched", format!("cannot fetch {address}: {why}"));
                    let written = self.layered.outside().find(|&(written, _)| written == address);
                    failures.push(failure.at(written.map(|(_, place)| place.clone())));
                }
            }
        }
        Error::if_any(failures)
    }

    /// A release stops at the first pending value. This names the key, or every missing draw.
    fn check_readable(&self, service: &str, commit: Option<&str>) -> Result<()> {
        let reached = self.reached(&self.release(service, commit)?);
        let matters =
            |slot: &Slot, _: &Entry| reached.contains(&slot.address) && self.is_in_use(slot);
        self.state.check_open(&self.project.keyring, matters)?;
        self.check_drawn(&reached)
    }

    /// The variables of `service` that resolve, or would but for what is pending.
    pub(crate) fn resolved(&self, service: &str) -> Values {
        let mut values = Values::new();
        // A service that is not there has none.
        let _ = self.project.engine.resolve_each(
            self.environment(),
            service,
            Some(ANY_COMMIT),
            |key, value| {
                if value.as_ref().err().is_none_or(Problem::is_pending) {
                    values
                        .insert(key.to_owned(), value.ok().map(|value| value.expose().to_owned()));
                }
            },
        );
        values
    }

    /// Whether a holder of the key could release `service`.
    pub(crate) fn try_release(&self, service: &str) -> Result<()> {
        self.check_drawn(&self.reached(&self.release(service, Some(ANY_COMMIT))?))
    }

    /// The variables of the config and the state that a release reaches.
    fn reached(&self, preview: &Preview<'_>) -> BTreeSet<Address> {
        preview.reached().filter_map(|(service, key)| self.address(service, key)).collect()
    }

    fn check_drawn(&self, addresses: &BTreeSet<Address>) -> Result<()> {
        let missing = addresses.iter().filter(|address| self.awaits_a_draw(address));
        Error::if_any(missing.map(|address| self.not_drawn(address)).collect())
    }
}
