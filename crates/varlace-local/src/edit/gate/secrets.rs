//! The ways to lose a secret: its entry goes, something hides it, another service gets it, or its
//! environment starts afresh under a new name.

use std::collections::BTreeSet;

use varlace::Tier;
use varlace::ast::{Expression, FilterArgument, Origin, Part, Segment, Stored, Term};
use varlace::grammar::{Syntax, filters};

use super::Step;
use crate::edit::renaming::Renaming;
use crate::state::{Entry, Slot};
use crate::{Address, Diagnostic, Loaded, Result};

impl Step<'_> {
    pub(super) fn lost_entries(&self) -> Vec<Diagnostic> {
        let syntax = &self.before.project.engine.dialect().syntax;
        let mut refusals = Vec::new();
        for (slot, old) in self.unnamed_entries() {
            let new = self.after.state.entries.get(&self.draft.renaming.slot(slot));
            let is_kept = new.is_some_and(|new| is_same(syntax, old, new));
            let is_pruned = self.draft.prune && self.before.is_orphan(slot);
            if !is_kept && !is_pruned {
                let message = format!("this would delete or replace the value of {}", slot.address);
                let help = "`unset` or `apply --prune` it first, if it is to go";
                refusals.push(Diagnostic::new("loses_secret", message).with_help(help));
            }
        }
        refusals
    }

    /// What a service left behind must not reach a new one of the same name.
    pub(super) fn adopted_entries(&self) -> Vec<Diagnostic> {
        if matches!(self.draft.renaming, Renaming::Environment { .. }) {
            return Vec::new();
        }
        let mut refusals = Vec::new();
        for (slot, _) in self.unnamed_entries().filter(|(slot, _)| self.before.is_orphan(slot)) {
            let stays = self.draft.renaming.slot(slot) == *slot
                && self.after.state.entries.contains_key(slot);
            if stays && !self.after.is_orphan(slot) {
                let message = format!(
                    "{} would get a value that an earlier one of that name left",
                    slot.address
                );
                refusals.push(Diagnostic::new("unused_secret", message).with_help(format!(
                    "choose another name, or delete that value with `varlace -e {} apply --prune`",
                    self.before.state.environment
                )));
            }
        }
        refusals
    }

    pub(super) fn hidden_secrets(&self) -> Vec<Diagnostic> {
        let (dialect, renaming) = (self.before.project.engine.dialect(), self.draft.renaming);
        let mut refusals = Vec::new();
        for (slot, entry) in self.unnamed_entries() {
            if slot.draw.is_none() && entry.value().is_some_and(|value| !dialect.is_secret(value)) {
                continue;
            }
            let new_slot = renaming.slot(slot);
            let new_readers = readers(&self.after, &new_slot);
            for reader in readers(&self.before, slot) {
                let address = Address::new(Some(reader), &slot.address.key);
                if !new_readers.contains(renaming.service(reader))
                    && !self.draft.named.contains(&address)
                {
                    let message =
                        format!("{address} is a secret, and {reader} would no longer get it");
                    let help = "if it is to be replaced, repeat this with --force";
                    refusals.push(Diagnostic::new("loses_secret", message).with_help(help));
                }
            }
        }
        refusals
    }

    /// A first write beside a state that nothing declares is likely that environment, renamed by hand.
    pub(super) fn abandoned_states(&self) -> Result<Vec<Diagnostic>> {
        let project = self.before.project;
        if self.before.has_state() || self.after.state.entries.is_empty() {
            return Ok(Vec::new());
        }
        let name = &self.after.state.environment;
        let mut refusals = Vec::new();
        for old in project.files.with_state()?.iter().filter(|old| !project.config.declares(old)) {
            let message = format!(
                "{name} would get new secrets, and those of {old} belong to no environment"
            );
            refusals.push(Diagnostic::new("unused_state", message).with_help(format!(
                "if you renamed it, run `varlace env rename {old} {name}`. If not, repeat this with --force"
            )));
        }
        Ok(refusals)
    }

    fn unnamed_entries(&self) -> impl Iterator<Item = (&Slot, &Entry)> {
        let entries = self.before.state.entries.iter();
        entries.filter(|(slot, entry)| {
            !entry.is_placeholder() && !self.draft.named.contains(&slot.address)
        })
    }
}

/// The services that see the value of an entry under its key.
fn readers<'a>(loaded: &'a Loaded<'_>, slot: &'a Slot) -> BTreeSet<&'a str> {
    let (environment, Address { service, key, .. }) = (loaded.environment(), &slot.address);
    let inherits =
        |name: &&str| environment.variable(name, key).is_some_and(|(tier, _)| tier == Tier::Shared);
    match service {
        _ if !loaded.is_in_use(slot) => BTreeSet::new(),
        Some(service) => BTreeSet::from([service.as_str()]),
        None => environment.services().map(|(name, _)| name).filter(inherits).collect(),
    }
}

/// A rename rewrites names, so those do not count.
fn is_same(syntax: &Syntax, old: &Entry, new: &Entry) -> bool {
    match (old, new, old.value().zip(new.value())) {
        (Entry::Locked(old), ..) => Some(old) == new.line(),
        (.., Some((old, new))) if old == new => true,
        (.., Some((old, new))) => {
            let text = |value: &Stored| without_names(syntax, value);
            old.is_marked() == new.is_marked() && old.value().map(text) == new.value().map(text)
        }
        _ => false,
    }
}

fn without_names(syntax: &Syntax, value: &Stored) -> String {
    let mut text = String::new();
    for part in value.to_parts() {
        match part {
            Part::Produced(produced)
                if matches!(produced.origin, Origin::Host(_) | Origin::Port(_)) => {}
            Part::Produced(produced) => text.push_str(&produced.result),
            Part::Written(written) => {
                for segment in syntax.parse(&written) {
                    match segment {
                        Segment::Expression(expression) => {
                            text.extend(typed_in(syntax, &expression))
                        }
                        other => text.push_str(other.source().text),
                    }
                }
            }
        }
    }
    text
}

/// All of an expression but its references.
fn typed_in<'a>(syntax: &Syntax, expression: &Expression<'a>) -> Vec<&'a str> {
    let mut typed = Vec::new();
    if let Term::String(string) = expression.term {
        typed.push(string.text);
    }
    for filter in filters(expression) {
        typed.push(filter.name.text);
        for argument in syntax.filter_arguments(&filter).unwrap_or_default() {
            if let FilterArgument::Word(text) | FilterArgument::String(text) = argument {
                typed.push(text.text);
            }
        }
    }
    typed
}
