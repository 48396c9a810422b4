//! An access, with the states that say which services its caller knows of.

use std::cell::RefCell;
use std::collections::HashMap;

use varlace_resolve::Source;

use super::{Access, Forbidden, Resource};
use crate::Problem;
use crate::apply::Drafted;
use crate::scope::Scope;

pub(crate) struct Sight<'a> {
    pub(crate) access: &'a dyn Access,
    pub(crate) scope: Scope<'a>,
    /// To find out takes a look at each key of the service.
    known: RefCell<HashMap<String, bool>>,
}

impl<'a> Sight<'a> {
    pub(crate) fn new(access: &'a dyn Access, scope: Scope<'a>) -> Self {
        Self { access, scope, known: RefCell::default() }
    }

    /// Of the state that a draft has led to.
    pub(super) fn of_draft(
        access: &'a dyn Access,
        before: Scope<'a>,
        drafted: &'a Drafted,
    ) -> Self {
        let after = Scope::new(before.dialect, &drafted.environment);
        Self::new(access, after.changed_from(before.environment, &[]))
    }

    pub(crate) fn reads(&self, service: &str, key: &str) -> bool {
        self.access.may_read(Resource::Variable(service, key))
    }

    pub(crate) fn reads_shared(&self, key: &str) -> bool {
        self.access.may_read(Resource::Shared(key))
    }

    pub(crate) fn reads_all_of(&self, service: &str) -> bool {
        self.access.may_read(Resource::Service(service))
    }

    /// Whether they may read the service, or a variable that it has now or had before the change set.
    pub(crate) fn knows(&self, service: &str) -> bool {
        if let Some(&known) = self.known.borrow().get(service) {
            return known;
        }
        let has_readable_key = |scope: Scope<'_>| {
            scope.keys(service).unwrap_or_default().iter().any(|key| self.reads(service, key))
        };
        let known = self.reads_all_of(service)
            || has_readable_key(self.scope)
            || self.scope.before().is_some_and(has_readable_key);
        self.known.borrow_mut().insert(service.to_owned(), known);
        known
    }

    pub(crate) fn check_write(&self, resource: Resource<'_>) -> Result<(), Problem> {
        match self.access.may_write(resource) {
            true => Ok(()),
            false => Err(Forbidden::of(Forbidden::Write, resource)),
        }
    }

    pub(crate) fn check_read(&self, resource: Resource<'_>) -> Result<(), Problem> {
        match self.access.may_read(resource) {
            true => Ok(()),
            false => Err(Forbidden::of(Forbidden::Read, resource)),
        }
    }

    /// For the service `name`, with the variables that `holder` has. An access may hold single ones back.
    pub(crate) fn check_write_all(&self, name: &str, holder: &str) -> Result<(), Problem> {
        self.check_write(Resource::Service(name))?;
        let service = self.scope.environment.service(holder);
        let mut stored = service.into_iter().flat_map(|service| service.all_stored(name));
        match stored.all(|(address, _)| self.access.may_write((&address).into())) {
            true => Ok(()),
            false => Err(Forbidden::of(Forbidden::Write, Resource::Service(name))),
        }
    }

    /// The same for reading, with all that `holder` sees.
    pub(crate) fn check_read_all(&self, name: &str, holder: &str) -> Result<(), Problem> {
        self.check_read(Resource::Service(name))?;
        let keys = self.scope.rehearsing(holder).keys(holder).unwrap_or_default();
        match keys.iter().all(|key| self.reads(name, key)) {
            true => Ok(()),
            false => Err(Forbidden::of(Forbidden::Read, Resource::Service(name))),
        }
    }
}
