//! `rename`: in the config and in every environment's state, or in none.

mod config;
mod local;
mod merged;
mod one_environment;

use std::collections::{BTreeMap, BTreeSet};

use varlace::ast::Stored;
use varlace::{Options, Variable};

use self::config::Edits;
use self::one_environment::{
    changes, check_has_old_name, check_values_stay, has_old_name, is_concerned, moved, renamed,
};
use super::gate::{Draft, Editor};
use super::renaming::Renaming;
use crate::load::{seen, with_set_values};
use crate::state::{Entry, Slot, State};
use crate::{Address, Error, Loaded, Project, Result};

/// What `rename` did.
#[derive(Debug)]
#[non_exhaustive]
pub struct Renamed {
    /// By environment, the old and the new host name, where they differ.
    pub hosts: BTreeMap<String, (String, String)>,
}

impl Editor {
    /// Renames a service. If the config has the new name already, the state follows it.
    pub fn rename_service(self, from: &str, to: &str) -> Result<Renamed> {
        self.rename(Renaming::Service { from, to })
    }

    /// Renames a variable. If the config has the new key already, the state follows it.
    pub fn rename_key(self, from: &Address, to: &str) -> Result<Renamed> {
        self.rename(Renaming::Key { service: from.service.as_deref(), from: &from.key, to })
    }

    /// Renames the service `from`, or else the variable that it names as `SERVICE.KEY`.
    pub fn rename_either(self, from: &str, to: &str) -> Result<Renamed> {
        let base = Loaded::new(&self.project().with_every_service()?, State::empty(""))?.configured;
        let is_service =
            base.service(from).is_some() || base.service(to).is_some() && !from.contains('.');
        let split = |(name, _)| Some((name, from.strip_prefix(name)?.strip_prefix('.')?));
        // After a merge, it may be a key of a service that has been renamed since.
        let of_former =
            from.split_once('.').filter(|(service, _)| to.starts_with(&format!("{service}.")));
        match base.services().filter_map(split).last().or(of_former) {
            Some((service, key)) if !is_service => {
                let to = to.strip_prefix(&format!("{service}.")).unwrap_or(to);
                if to.split_once('.').is_some_and(|(other, _)| base.service(other).is_some()) {
                    return Err(Error::new("not_allowed_here", "a variable cannot move to another service")
                        .with_help(format!("reference it there, or pipe `varlace get {service} {key}` into `varlace set`")));
                }
                self.rename_key(&Address::new(Some(service), key), to)
            }
            _ => self.rename_service(from, to),
        }
    }

    fn rename(self, renaming: Renaming<'_>) -> Result<Renamed> {
        let project = &self.project().with_every_service()?;
        let all = every_layering(project)?;
        if let Some(draft) = merged::settle(&all, renaming)? {
            drop(all);
            return self.save(draft).map(|()| Renamed { hosts: BTreeMap::new() });
        }
        for loaded in &all {
            loaded.check_none_stranded()?;
            loaded
                .state
                .check_open(&project.keyring, |slot, entry| is_concerned(slot, entry, renaming))?;
        }
        let is_done_by_hand = is_done_by_hand(&all, renaming)?;
        let (mut edits, mut states, mut hosts) = (Edits::default(), Vec::new(), BTreeMap::new());
        let mut local_files = BTreeMap::new();
        for loaded in &all {
            let own = local::readable(loaded);
            if !is_done_by_hand {
                local::check_name_is_free(loaded, &own, renaming)?;
            }
            if let Some(text) = local::moved_without_state(loaded, own, renaming)? {
                local_files.insert(loaded.state.environment.clone(), text);
            }
            if is_done_by_hand && !may_follow(&loaded.state, renaming) {
                continue;
            }
            let mut before = loaded.configured.clone();
            if is_done_by_hand {
                before = project.engine.evaluate(
                    &before,
                    changes(&before, renaming.inverse()),
                    Options::default(),
                )?;
            }
            let after = renamed(loaded, &before, renaming)?;
            if !is_done_by_hand {
                edits.collect(loaded, &after, renaming)?;
            }
            let old_state = under_old_name(&loaded.state, renaming, is_done_by_hand);
            let with_state =
                renamed(loaded, &with_set_values(project, &before, &old_state)?, renaming)?;
            states.push(moved(&loaded.state, &with_state, renaming)?);

            if let Renaming::Service { from, to } = renaming
                && let Some((old, new)) = before.service(from).zip(after.service(to))
            {
                let names = &project.engine.dialect().hosts;
                let (old, new) = (names.of(&before, from, old), names.of(&after, to, new));
                hosts.extend((loaded.exists() && old != new).then_some((before.name, (old, new))));
            }
        }

        let text = edits.made_in(&project.config.source.text, renaming)?;
        if !is_done_by_hand && matches!(renaming, Renaming::Key { .. }) {
            let new = project.with_config(&text)?;
            for (before, state) in all.iter().zip(&states) {
                check_values_stay(before, &Loaded::new(&new, state.clone())?, renaming)?;
            }
        }
        drop(all);
        states.retain(|state| state.exists());
        let local =
            local_files.iter().map(|(name, text)| (name.as_str(), Some(text.clone()))).collect();
        self.save(Draft { config: Some(text), states, local, renaming, ..Draft::default() })?;
        Ok(Renamed { hosts })
    }
}

/// Each environment, and each way in which patterns can match. Also the base and each pattern alone,
/// for their values that are overridden wherever they apply.
fn every_layering(project: &Project) -> Result<Vec<Loaded<'_>>> {
    let with_state = project.files.with_state()?;
    let mut names: BTreeSet<String> = project.config.declared().map(str::to_owned).collect();
    names.extend(project.config.overlaps()?.into_values());
    names.insert(String::new());
    let with_local_values = project.files.with_local_values()?.into_iter();
    names.extend(with_local_values.filter(|name| project.config.declares(name)));
    let mut all = Vec::new();
    for name in names.union(&with_state) {
        let state =
            if with_state.contains(name) { project.state(name)? } else { State::empty(name) };
        all.push(Loaded::new(project, state)?);
    }
    Ok(all)
}

/// Whether the config has the new name already, so that only the states must follow.
fn is_done_by_hand(all: &[Loaded<'_>], renaming: Renaming<'_>) -> Result<bool> {
    if all.iter().any(|loaded| has_old_name(&loaded.configured, renaming)) {
        return Ok(false);
    }
    let mut moving = Vec::new();
    for loaded in all {
        let slots = loaded.state.entries.keys().filter(|slot| renaming.slot(slot) != **slot);
        moving.extend(slots.map(|slot| (loaded, slot)));
    }
    if moving.is_empty() {
        for loaded in all {
            check_has_old_name(loaded, renaming)?;
        }
    }
    if !all.iter().any(|loaded| has_old_name(&loaded.configured, renaming.inverse())) {
        return Ok(false);
    }
    // A `set` that the config never had looks the same. So it may only fill what has no value.
    if !moving.iter().any(|(loaded, slot)| loaded.is_orphan(slot)) {
        for (loaded, slot) in moving {
            let to = renaming.address(&slot.address);
            if seen(loaded.environment(), &to).is_some_and(|taken| !taken.is_required()) {
                let message = format!("{to} has a value already in {}", loaded.state.environment);
                return Err(Error::new("key_exists", message).with_help(
                    "choose another key. If you renamed it in the config by hand, undo that and repeat this",
                ));
            }
        }
    }
    Ok(true)
}

/// Where the config has a service's new name already, so may some entries. Their references must follow too.
fn under_old_name(state: &State, renaming: Renaming<'_>, is_done_by_hand: bool) -> State {
    let mut old = state.clone();
    if is_done_by_hand && matches!(renaming, Renaming::Service { .. }) {
        let entries = state.entries.iter();
        old.entries =
            entries.map(|(slot, entry)| (renaming.inverse().slot(slot), entry.clone())).collect();
    }
    old
}

/// Whether a state may have anything to change. A service's host name changes in any case.
fn may_follow(state: &State, renaming: Renaming<'_>) -> bool {
    let is_touched = |(slot, entry): (&Slot, &Entry)| {
        // What is locked may have references too.
        let may_reference = |value: &Variable| value.value().is_some_and(Stored::has_opener);
        renaming.slot(slot) != *slot
            || slot.draw.is_none() && entry.value().is_none_or(may_reference)
    };
    matches!(renaming, Renaming::Service { .. }) || state.entries.iter().any(is_touched)
}
