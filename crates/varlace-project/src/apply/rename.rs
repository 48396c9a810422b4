//! `rename_service` and `rename_key`.

use std::collections::BTreeSet;

use varlace_ast::Part;
use varlace_resolve::Source;

use super::mentions::{Mentions, Slot};
use super::variables::owner;
use super::{Draft, respell};
use crate::environment::Owner;
use crate::{ChangeError, Place, Problem};

impl Draft<'_> {
    pub(super) fn rename_service(&mut self, from: &str, to: &str) -> Result<(), Problem> {
        self.existing(from)?;
        self.check_new_name(to)?;
        let mut slots = self.mentions().take_service(from);
        let service = self.environment.remove_service(from).unwrap_or_default();
        slots.extend(
            service.variables.keys().map(|key| (Owner::Service(to.to_owned()), key.clone())),
        );
        self.environment.insert_service(to, service);
        self.log.rename_service(from, to);

        let syntax = &self.dialect.syntax;
        for slot in slots {
            self.rewrite(slot, |part| {
                respell::services(syntax, part, |name| (name == from).then_some(to))
            });
        }
        Ok(())
    }

    pub(super) fn rename_key(
        &mut self,
        service: Option<String>,
        from: &str,
        to: &str,
    ) -> Result<(), Problem> {
        let owner = owner(service, Place::Variable)?;
        let variable = self.stored(&owner, from)?.clone();
        let seers: BTreeSet<String> = match owner.service() {
            Some(service) => [service.to_owned()].into(),
            None => self.environment.heirs(from).map(str::to_owned).collect(),
        };
        self.check_new_key(&owner, &seers, to)
            .map_err(|problem| problem.in_variable(&owner, from))?;

        let mut slots: BTreeSet<Slot> = BTreeSet::new();
        for service in seers.iter().map(|service| Some(service.as_str())).chain([None]) {
            slots.extend(self.mentions().take_variable(service, from));
        }
        // The variable moves last, so that it is rewritten too if it references itself.
        for slot in slots {
            self.rewrite_key(slot, &owner, &seers, from, to);
        }
        let moved = self.environment.map_mut(&owner).and_then(|variables| variables.remove(from));
        self.put(&owner, to.to_owned(), moved.unwrap_or(variable));
        self.log.rename_key(&owner, seers.iter(), from, to);
        Ok(())
    }

    fn check_new_key(
        &self,
        owner: &Owner,
        seers: &BTreeSet<String>,
        key: &str,
    ) -> Result<(), Problem> {
        if !self.dialect.key.accepts(key) {
            return Err(Problem::invalid_key(self.dialect, owner.service(), key));
        }
        let sees_it =
            |service: &&String| self.scope().rehearsing(service).get(service, key).is_ok();
        let is_shared = *owner == Owner::Shared && self.environment.shared.contains_key(key);
        match is_shared
            .then(|| "the shared tier".to_owned())
            .or_else(|| seers.iter().find(sees_it).cloned())
        {
            Some(owner) => Err(Problem::new(ChangeError::KeyExists { owner, key: key.to_owned() })),
            None => Ok(()),
        }
    }

    /// Rewrites the references in `slot` that mean the variable `from` of `renamed`, which `seers` see.
    fn rewrite_key(
        &mut self,
        slot: Slot,
        renamed: &Owner,
        seers: &BTreeSet<String>,
        from: &str,
        to: &str,
    ) {
        // Whether `${{ KEY }}` means it for some of the services that see this value, and for all.
        let (for_some, for_all) = match slot.0.service() {
            Some(service) => (seers.contains(service), true),
            None => {
                let means: Vec<bool> =
                    self.environment.heirs(&slot.1).map(|heir| seers.contains(heir)).collect();
                (
                    means.contains(&true) || means.is_empty() && *renamed == Owner::Shared,
                    !means.contains(&false),
                )
            }
        };
        let syntax = &self.dialect.syntax;
        // Without a service before it, a key with a dot would read as a service and a key.
        let own_spelling = match to.contains('.') {
            true => slot
                .0
                .service()
                .and_then(|it| syntax.spell_service(it))
                .map(|it| format!("{it}.{to}")),
            false => Some(to.to_owned()).filter(|_| for_all),
        };
        let mut is_stuck = false;
        self.rewrite(slot.clone(), |part| {
            respell::keys(syntax, part, |reference| match reference.service {
                _ if reference.key.text != from => None,
                Some(service) => seers.contains(service.text).then(|| to.to_owned()),
                None if for_some => {
                    is_stuck |= own_spelling.is_none();
                    Some(own_spelling.clone().unwrap_or_else(|| from.to_owned()))
                }
                None => None,
            });
        });
        if is_stuck {
            let error = ChangeError::SharedReference { key: from.to_owned() };
            self.refuse(Problem::new(error).in_variable(&slot.0, &slot.1));
            self.log.unknowable.extend(seers.iter().cloned());
        }
    }

    fn rewrite(&mut self, (owner, key): Slot, mut edit: impl FnMut(&mut Part)) {
        let Some(variable) = self.environment.map(&owner).and_then(|variables| variables.get(&key))
        else {
            return;
        };
        let edited = variable.edited(self.dialect, |part| {
            edit(part);
            Ok(())
        });
        match edited {
            Ok(edited) => self.put(&owner, key, edited),
            Err(error) => self.refuse(Problem::written(&error).in_variable(&owner, &key)),
        }
    }

    fn mentions(&mut self) -> &mut Mentions {
        self.mentions.get_or_insert_with(|| Mentions::of(&self.dialect.syntax, &self.environment))
    }
}
