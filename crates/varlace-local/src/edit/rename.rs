//! `rename`: in the config and in every environment's state, or in none.

use std::collections::BTreeMap;

use varlace::{Cause, Change, ChangeError, Environment};

use super::Editor;
use crate::config::rewrite;
use crate::load::{stored, with_set_values};
use crate::state::{Entry, Slot, State};
use crate::{Address, Diagnostic, Error, Loaded, Result};

/// What `rename` did.
#[derive(Debug)]
#[non_exhaustive]
pub struct Renamed {
    /// By environment, the old and the new host name, where they differ.
    pub hosts: BTreeMap<String, (String, String)>,
}

enum Rename<'a> {
    Service { from: &'a str, to: &'a str },
    Key { service: Option<&'a str>, from: &'a str, to: &'a str },
}

impl Rename<'_> {
    fn inverse(&self) -> Self {
        match *self {
            Self::Service { from, to } => Self::Service { from: to, to: from },
            Self::Key { service, from, to } => Self::Key { service, from: to, to: from },
        }
    }

    fn is_possible_in(&self, environment: &Environment) -> bool {
        match *self {
            Self::Service { from, .. } => environment.service(from).is_some(),
            Self::Key { service, from, .. } => {
                stored(environment, &Address::new(service, from)).is_some()
            }
        }
    }

    /// A key may be there in some environments only, and references to it must follow in all.
    fn changes(&self) -> Vec<Change> {
        match *self {
            Self::Service { from, to } => vec![Change::rename_service(from, to)],
            Self::Key { service, from, to } => {
                let service = service.map(str::to_owned);
                vec![
                    Change::Require { service: service.clone(), key: from.into() },
                    Change::RenameKey { service, key: from.into(), to: to.into() },
                ]
            }
        }
    }

    fn address(&self, old: &Address) -> Address {
        match *self {
            Self::Service { from, to } if old.service.as_deref() == Some(from) => {
                Address::new(Some(to), &old.key)
            }
            Self::Key { service, from, to } if *old == Address::new(service, from) => {
                Address::new(service, to)
            }
            _ => old.clone(),
        }
    }
}

impl Editor {
    /// Renames a service. If the config has the new name already, the state follows it.
    pub fn rename_service(self, from: &str, to: &str) -> Result<Renamed> {
        self.rename(&Rename::Service { from, to })
    }

    /// Renames a variable. If the config has the new key already, the state follows it.
    pub fn rename_key(self, from: &Address, to: &str) -> Result<Renamed> {
        self.rename(&Rename::Key { service: from.service.as_deref(), from: &from.key, to })
    }

    /// Renames the service `from`, or else the variable that it names as `SERVICE.KEY`.
    pub fn rename_either(self, from: &str, to: &str) -> Result<Renamed> {
        let base = Loaded::new(&self.0, State::empty(""))?.configured;
        let is_service = base.service(from).or(base.service(to)).is_some()
            && (base.service(from).is_some() || !from.contains('.'));
        let in_service = |(name, _): (&str, _)| {
            Some(Address::new(Some(name), from.strip_prefix(name)?.strip_prefix('.')?))
        };
        match base.services().filter_map(in_service).last().filter(|_| !is_service) {
            Some(address) => {
                let to = from
                    .strip_suffix(&address.key)
                    .and_then(|prefix| to.strip_prefix(prefix))
                    .unwrap_or(to);
                self.rename_key(&address, to)
            }
            None => self.rename_service(from, to),
        }
    }

    fn rename(self, rename: &Rename<'_>) -> Result<Renamed> {
        // The base alone is among them, for its values that every environment overrides.
        let mut all = vec![Loaded::new(&self.0, State::empty(""))?];
        for name in self.0.sample_environments()? {
            let state = self.0.state(&name)?;
            state.keys(&self.0.keyring)?;
            all.push(Loaded::new(&self.0, state)?);
        }
        let is_in_config = all.iter().any(|it| rename.is_possible_in(&it.configured));
        let is_in_state = all
            .iter()
            .flat_map(|it| it.state.entries.keys())
            .any(|slot| rename.address(&slot.address) != slot.address);
        let is_done_by_hand = !is_in_config
            && is_in_state
            && all.iter().any(|it| rename.inverse().is_possible_in(&it.configured));

        let (mut edits, mut states, mut hosts) = (BTreeMap::new(), Vec::new(), BTreeMap::new());
        for loaded in &all {
            if !is_in_config && !is_in_state {
                self.0.engine.apply(loaded.environment(), rename.changes().pop())?;
            }
            let before = match is_done_by_hand {
                true => self
                    .0
                    .lenient
                    .apply(&loaded.configured, rename.inverse().changes())?
                    .into_environment(),
                false => loaded.configured.clone(),
            };
            let after = self.renamed(loaded, &before, rename)?;
            if !is_done_by_hand {
                collect_edits(loaded, &after, rename, &mut edits)?;
            }
            let with_state =
                self.renamed(loaded, &with_set_values(&self.0, &before, &loaded.state)?, rename)?;
            states.push(moved(&loaded.state, &with_state, rename)?);
            if let Rename::Service { from, to } = *rename {
                let host = |environment: &Environment, name: &str| {
                    Some(self.0.engine.dialect().hosts.of(
                        environment,
                        name,
                        environment.service(name)?,
                    ))
                };
                let is_real = self.0.config.declared().any(|name| name == before.name)
                    || loaded.state.key_id.is_some();
                let pair = host(&before, from)
                    .zip(host(&after, to))
                    .filter(|(old, new)| is_real && old != new);
                hosts.extend(pair.map(|pair| (before.name.clone(), pair)));
            }
        }

        edits.retain(|_, (old, new)| old != new);
        let text = rewrite::strings(
            &self.0.config.source.text,
            &edits.into_iter().map(|(span, (_, new))| (span, new)).collect(),
        );
        let text = match *rename {
            Rename::Service { from, to } => rewrite::keys(&text, &[&["services"]], from, to)?,
            Rename::Key { service: None, from, to } => rewrite::keys(&text, &[&["env"]], from, to)?,
            Rename::Key { service: Some(it), from, to } => rewrite::keys(
                &text,
                &[&["services", it, "env"], &["services", it, "connection"]],
                from,
                to,
            )?,
        };
        drop(all);
        self.save(Some(text), states).map(|()| Renamed { hosts })
    }

    fn renamed(
        &self,
        loaded: &Loaded<'_>,
        environment: &Environment,
        rename: &Rename<'_>,
    ) -> Result<Environment> {
        if let Rename::Key { service: Some(service), from, .. } = *rename
            && environment
                .service(service)
                .and_then(|it| self.0.engine.dialect().database(it))
                .is_some_and(|it| it.variables.contains_key(from))
        {
            return Err(Error::new(
                "not_allowed_here",
                format!("{service}.{from} belongs to its database kind, and cannot be renamed"),
            ));
        }
        let plan = self.0.lenient.apply(environment, rename.changes())?;
        let in_files = plan
            .warnings()
            .iter()
            .filter(|it| matches!(it.cause(), Cause::Change(ChangeError::FileNamesOld { .. })));
        let refusals: Vec<Diagnostic> =
            in_files.map(|it| Diagnostic::from(it).at(loaded.layered.locate(it))).collect();
        if refusals.is_empty() { Ok(plan.into_environment()) } else { Err(Error(refusals)) }
    }
}

/// Notes the old and the new text of each of the config's values, by its span.
fn collect_edits(
    loaded: &Loaded<'_>,
    after: &Environment,
    rename: &Rename<'_>,
    edits: &mut BTreeMap<(usize, usize), (String, String)>,
) -> Result<()> {
    for (address, written) in &loaded.layered.values {
        let (Some(old), Some(new)) =
            (&written.text, stored(after, &rename.address(address)).and_then(|it| it.value()))
        else {
            continue;
        };
        let (span, new) = (&written.value.span, new.written());
        if edits.entry((span.start, span.end)).or_insert((old.clone(), new.clone())).1 != new {
            let message = "this reference means the renamed variable in some environments, and another in the rest";
            return Err(Diagnostic::new("not_allowed_here", message)
                .at(written.value.clone())
                .into());
        }
    }
    Ok(())
}

/// The state with its entries under their new names, and with the rewritten values of `after`.
fn moved(state: &State, after: &Environment, rename: &Rename<'_>) -> Result<State> {
    let mut moved = state.clone();
    for (slot, entry) in &state.entries {
        let new = Slot { address: rename.address(&slot.address), draw: slot.draw.clone() };
        let rewritten =
            stored(after, &new.address).filter(|it| slot.draw.is_none() && it.value().is_some());
        let Some(value) = rewritten.or(entry.value()) else { continue };
        let is_same = |it: &Entry| {
            it.value().and_then(|it| it.value()).map(|it| it.written())
                == value.value().map(|it| it.written())
        };
        if new == *slot && is_same(entry) {
            continue;
        }
        if new != *slot && state.entries.contains_key(&new) {
            let message = format!(
                "{} has values for both {} and {}; unset or prune one first",
                state.environment, slot.address, new.address
            );
            return Err(Error::new("key_exists", message));
        }
        moved.entries.remove(slot);
        moved.put(new, value.clone());
    }
    Ok(moved)
}
