//! Values that a merge has brought in from a branch that did not know of a rename. Under its old name, such a
//! value leaves a stale one running, which may have been revoked. A reference in it may now mean another variable.

use varlace::Service;

use crate::load::has_place;
use crate::state::{Entry, Rename, Slot, follow, linked};
use crate::{Address, Diagnostic, Error, Loaded, Result};

pub(crate) struct Stranded<'a> {
    pub(crate) slot: &'a Slot,
    /// The first rename that it missed.
    pub(crate) rename: &'a Rename,
    /// Where it belongs. If it is there, it is a reference that missed the rename.
    pub(crate) target: Address,
}

impl Loaded<'_> {
    pub(crate) fn stranded(&self) -> Vec<Stranded<'_>> {
        if self.state.renames.is_empty() {
            return Vec::new();
        }
        let entries = self.state.entries.iter();
        entries.filter_map(|(slot, entry)| self.if_stranded(slot, entry)).collect()
    }

    fn if_stranded<'a>(&'a self, slot: &'a Slot, entry: &'a Entry) -> Option<Stranded<'a>> {
        let moved = |address: &Address| {
            let moved = follow(self.state.renames_after(entry), address);
            moved.filter(|(_, target)| has_place(&self.configured, target))
        };
        if let Some((rename, target)) = moved(&slot.address) {
            return Some(Stranded { slot, rename, target });
        }
        let (rename, _) = linked(&slot.address, entry.links()).find_map(|used| {
            moved(&used).or_else(|| {
                moved(&Address::new(None, &used.key)).filter(|_| !self.is_own(entry, &used))
            })
        })?;
        let is_used = has_place(&self.configured, &slot.address);
        is_used.then(|| Stranded { slot, rename, target: slot.address.clone() })
    }

    /// Whether a reference of `entry` means a service's own variable, and so no shared one. That may be under
    /// its old name still, or have moved on with its service.
    pub(crate) fn is_own(&self, entry: &Entry, used: &Address) -> bool {
        let moved = follow(self.state.renames_after(entry), used);
        let now = moved.as_ref().map_or(used, |(_, target)| target);
        let service = now.service().and_then(|name| self.environment().service(name));
        let has_it =
            |own: &Service| own.variables.contains_key(&now.key) || own.file.contains_key(&now.key);
        service.is_some_and(has_it)
            || used.service.is_some() && self.state.entries_of(used).next().is_some()
    }

    pub(crate) fn check_none_stranded(&self) -> Result<()> {
        let mut errors = Vec::new();
        for Stranded { slot, rename, target } in self.stranded() {
            let (old, environment) = (&slot.address, &self.state.environment);
            let message = match *old == target {
                true => format!("one branch set {old}, and another renamed what that references"),
                false => {
                    format!("one branch has a value for {old}, and another renamed it to {target}")
                }
            };
            let help = format!(
                "`varlace rename {}` puts the new value in its place. To drop it instead, run `varlace -e \
                 {environment} unset {}`",
                rename.arguments(),
                crate::words::variable(old)
            );
            errors.push(Diagnostic::new("stranded_value", message).with_help(help));
        }
        errors.dedup_by(|a, b| a.message == b.message);
        Error::if_any(errors)
    }
}
