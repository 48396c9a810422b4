//! What `check` says of an environment's keys.

use std::collections::{BTreeMap, BTreeSet};

use varlace::ast::Produced;

use super::access::Standing;
use super::neighbours::check_not_shared;
use super::{Keyring, Membership, list};
use crate::state::Format;
use crate::store::state_file;
use crate::{Address, Diagnostic, Loaded, Project, Report, Result};

impl Loaded<'_> {
    pub(crate) fn check_keys(&self, report: &mut Report) -> Result<()> {
        let (state, access) = (&self.state, &self.state.access);
        let faults = |checked: Result<()>| checked.err().into_iter().flat_map(|error| error.0);
        // A job with a pinned id has no key for the other environments, and that is no fault.
        if !matches!(access.standing, Standing::Unpinned) {
            report.errors.extend(faults(access.check_trusted()));
        }
        report.errors.extend(faults(state.lineage.check_not_forked(&state.environment)));
        report.warnings.extend(faults(access.check_not_behind()));
        let sharing = self.project.sharing(&state.environment, &state.lineage)?;
        report.warnings.extend(faults(check_not_shared(&state.environment, &sharing)));
        // In format 1, a job may have been given each of those keys.
        let list =
            if state.format == Format::One { &mut report.warnings } else { &mut report.errors };
        list.extend(faults(state.check_no_strays()));
        self.check_members(report);
        self.check_old_secrets(report);
        Ok(())
    }

    fn check_members(&self, report: &mut Report) {
        let environment = &self.state.environment;
        for (member, membership) in self.state.memberships() {
            let (file, name) = (state_file(environment), &member.name);
            if membership == Membership::Forged {
                let message =
                    format!("{file} lists {name}, in a line that no holder of the key made");
                let help = "it gets no key. Find who added it, and delete it; `varlace key grant` adds a member";
                report.errors.push(Diagnostic::new("forged_member", message).with_help(help));
            } else if membership == Membership::Lapsed {
                let message = format!("{name} was granted only an older key of {environment}");
                report.warnings.push(Diagnostic::new("lapsed_member", message).with_help(format!(
                    "if they belong, repeat `varlace -e {environment} key grant {name}`. If not, revoke them"
                )));
            }
        }
    }

    fn check_old_secrets(&self, report: &mut Report) {
        let (environment, newest) = (&self.state.environment, self.state.lineage.newest());
        let mut by_key: BTreeMap<&str, Vec<&Address>> = BTreeMap::new();
        for (address, first_key) in self.secrets() {
            by_key.entry(first_key).or_default().push(address);
        }
        let mut exposed: BTreeMap<&Address, BTreeSet<String>> = BTreeMap::new();
        let mut old = BTreeSet::new();
        for (key, addresses) in by_key {
            let people = self.state.former_members(self.project, key);
            for address in addresses {
                if !people.is_empty() {
                    exposed
                        .entry(address)
                        .or_default()
                        .extend(people.iter().map(|person| person.name.clone()));
                } else if !newest.contains(key) {
                    old.insert(address.to_string());
                }
            }
        }
        for (address, names) in exposed {
            let variable = crate::words::variable(address);
            let help = match self.is_set(address) {
                true => {
                    format!("have it issued again, and `varlace -e {environment} set {variable}`")
                }
                false => {
                    format!("draw it again with `varlace -e {environment} rotate {variable}`")
                }
            };
            let message =
                format!("{address} can still be opened by a former member: {}", list(&names));
            report.warnings.push(Diagnostic::new("exposed_secret", message).with_help(help));
        }
        if !old.is_empty() {
            report.notes.push(format!("an older key of {environment} still opens {}", list(&old)));
        }
    }

    /// The variable of each secret that is in use, with the first key that it was sealed with.
    pub(crate) fn secrets(&self) -> Vec<(&Address, &str)> {
        let is_all_secret = self.project.engine.dialect().policy.all_secret;
        let mut secrets = Vec::new();
        for (slot, entry) in &self.state.entries {
            let is_salt = slot.draw.as_ref().is_some_and(|draw| draw.call == Produced::SALT);
            if self.is_in_use(slot)
                && !is_salt
                && !entry.is_placeholder()
                && (is_all_secret || slot.draw.is_some() || !entry.is_plain())
            {
                secrets.extend(entry.line().map(|line| (&slot.address, line.first_key())));
            }
        }
        secrets
    }
}

impl Project {
    /// An error for each pinned id that no environment has, as after a rollback.
    pub(crate) fn unknown_pins(&self) -> Result<Vec<Diagnostic>> {
        let mut errors = Vec::new();
        for id in &self.keyring.given.ids {
            if self.lineages()?.values().all(|lineage| !lineage.ids().contains(id)) {
                let message =
                    format!("{} pins the key {id}, which no environment has", Keyring::VARIABLE);
                let help = "find who replaced a state, or rolled it back";
                errors.push(Diagnostic::new("untrusted_key", message).with_help(help));
            }
        }
        Ok(errors)
    }
}
