//! `rename_service` and `rename_key`.

use std::collections::BTreeSet;

use varlace_ast::Part;

use super::parts::edited;
use super::{Draft, respell};
use crate::index::{Holder, Index};
use crate::{Address, ChangeError, Problem, Subject, Tier};

/// One rename of a key.
struct KeyRename<'a> {
    from: &'a Address,
    to: &'a str,
    /// The services that see the variable.
    readers: BTreeSet<String>,
}

/// What a value's `${{ KEY }}` becomes.
enum OwnKey {
    /// It means another variable.
    Stays,
    Becomes(String),
    /// It is in a shared value, and no spelling is right for every app.
    CannotFollow,
}

impl Draft<'_> {
    pub(super) fn rename_service(&mut self, from: &str, to: &str) -> Result<(), Problem> {
        self.scope().service(from)?;
        self.check_none_opaque()?;
        self.check_new_name(to)?;
        let mut holders: BTreeSet<Address> =
            self.all_uses().users_of(from).map(Holder::address).collect();
        let service = self.environment.remove_service(from).unwrap_or_default();
        // Its own variables have new addresses, and so must be indexed anew.
        holders.extend(service.variables.keys().map(|key| Address::new(Some(to), key)));
        self.environment.insert_service(to, service);
        self.log.rename_service(from, to);

        let syntax = &self.dialect.syntax;
        for holder in holders {
            self.rewrite(&holder, |part| {
                respell::services(syntax, part, |name| (name == from).then_some(to))
            });
        }
        Ok(())
    }

    pub(super) fn rename_key(&mut self, from: &Address, to: &str) -> Result<(), Problem> {
        if !self.environment.own_declarations(from.service()).contains_key(&from.key) {
            self.scope().stored(from)?;
        }
        self.check_none_opaque()?;
        let readers = match from.service() {
            Some(service) => [service.to_owned()].into(),
            None => self.environment.heirs(&from.key).map(str::to_owned).collect(),
        };
        let rename = KeyRename { from, to, readers };
        self.check_new_key(&rename).map_err(|problem| problem.in_variable(from))?;

        let mut holders = BTreeSet::new();
        for service in rename.readers.iter().map(|service| Some(service.as_str())).chain([None]) {
            holders.extend(self.all_uses().users_of_key(service, &from.key).map(Holder::address));
        }
        for holder in holders {
            self.rewrite_key(&holder, &rename);
        }
        // The variable moves last, so that it is rewritten too if it references itself.
        let new_address = Address::new(from.service(), to);
        if let Some(variable) = self.take(from) {
            self.put(&new_address, variable);
        }
        self.rename_declarations(from, to, &rename.readers);
        self.log.rename_key(from, &new_address, &rename.readers);
        Ok(())
    }

    fn check_new_key(&self, rename: &KeyRename<'_>) -> Result<(), Problem> {
        let key = rename.to;
        if !self.dialect.key.accepts(key) {
            return Err(Problem::invalid_key(self.dialect, rename.from.service(), key));
        }
        let taken = |owner: &str| {
            Problem::new(ChangeError::KeyExists { owner: owner.to_owned(), key: key.to_owned() })
        };
        if rename.from.tier() == Tier::Shared && self.scope().has(Subject::Shared(key)) {
            return Err(taken("the shared tier"));
        }
        match rename
            .readers
            .iter()
            .find(|service| self.scope().has(Subject::Variable(service, key)))
        {
            Some(service) => Err(taken(service)),
            None => Ok(()),
        }
    }

    /// Rewrites the references of `holder` that mean the renamed variable.
    fn rewrite_key(&mut self, holder: &Address, rename: &KeyRename<'_>) {
        let (syntax, own_key) = (&self.dialect.syntax, self.own_key_in(holder, rename));
        let mut is_stuck = false;
        self.rewrite(holder, |part| {
            respell::keys(syntax, part, |reference| match (reference.service, &own_key) {
                _ if reference.key.text != rename.from.key => None,
                (Some(service), _) => {
                    rename.readers.contains(service.text).then(|| rename.to.to_owned())
                }
                (None, OwnKey::Stays) => None,
                (None, OwnKey::Becomes(spelling)) => Some(spelling.clone()),
                (None, OwnKey::CannotFollow) => {
                    is_stuck = true;
                    None
                }
            });
        });
        if is_stuck {
            let error = ChangeError::SharedReference { key: rename.from.key.clone() };
            self.refuse(Problem::new(error).in_variable(holder));
            self.log.incomplete.extend(rename.readers.iter().cloned());
        }
    }

    fn own_key_in(&self, holder: &Address, rename: &KeyRename<'_>) -> OwnKey {
        // Without a service before it, a key with a dot would read as a service and a key.
        let needs_service = rename.to.contains('.');
        if let Some(service) = holder.service() {
            return match self.dialect.syntax.spell_service(service) {
                _ if !rename.readers.contains(service) => OwnKey::Stays,
                _ if !needs_service => OwnKey::Becomes(rename.to.to_owned()),
                Some(spelt) => OwnKey::Becomes(format!("{spelt}.{}", rename.to)),
                None => OwnKey::CannotFollow,
            };
        }
        let (mean_it, mean_another): (Vec<&str>, Vec<&str>) =
            self.environment.heirs(&holder.key).partition(|heir| rename.readers.contains(*heir));
        // With no app to see the value, its `${{ KEY }}` is taken for the shared one.
        let is_meant =
            !mean_it.is_empty() || mean_another.is_empty() && rename.from.tier() == Tier::Shared;
        if !is_meant {
            OwnKey::Stays
        } else if needs_service || !mean_another.is_empty() {
            OwnKey::CannotFollow
        } else {
            OwnKey::Becomes(rename.to.to_owned())
        }
    }

    /// Edits a variable, if it is still there. A file's values belong to the file, and stay.
    fn rewrite(&mut self, address: &Address, mut edit: impl FnMut(&mut Part)) {
        let Some(variable) =
            self.environment.stored(address).filter(|_| address.tier() != Tier::File)
        else {
            return;
        };
        let rewritten = edited(self.dialect, variable, |part| {
            edit(part);
            Ok(())
        });
        match rewritten {
            Ok(rewritten) if variable.is_sealed_whole() && rewritten != *variable => {
                self.refuse(Problem::new(ChangeError::MayReference).in_variable(address));
            }
            Ok(rewritten) => _ = self.put(address, rewritten),
            Err(error) => self.refuse(Problem::written(&error).in_variable(address)),
        }
    }

    /// None is ever taken out, so a holder may have changed or gone.
    fn all_uses(&mut self) -> &Index {
        let index = self.all_uses.take().unwrap_or_else(|| {
            let mut index = self.index_before.clone();
            let shared = self
                .environment
                .shared
                .iter()
                .map(|(key, variable)| (Address::new(None, key), variable));
            let touched =
                self.log.touched().into_iter().filter_map(|name| self.environment.entry(name));
            for (address, variable) in
                shared.chain(touched.flat_map(|(name, service)| service.all_stored(name)))
            {
                index.add(&self.dialect.syntax, &address, variable);
            }
            index
        });
        self.all_uses.insert(index)
    }
}
