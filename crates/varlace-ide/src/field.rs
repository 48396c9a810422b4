//! The variable that is being edited, and who edits it.

use std::fmt;

use varlace::{Access, Dialect, Resource, Snapshot};

use crate::Units;

/// The function whose argument is a service.
pub(crate) const HOST: &str = "host";

/// One variable in an editor. Its methods take the text as it stands, which nothing stores.
#[derive(Clone, Copy)]
pub struct Field<'a> {
    pub(crate) snapshot: &'a Snapshot,
    pub(crate) service: Option<&'a str>,
    pub(crate) key: &'a str,
    pub(crate) access: Option<&'a dyn Access>,
    pub(crate) units: Units,
    pub(crate) is_secret: Option<bool>,
}

impl<'a> Field<'a> {
    pub(crate) fn new(snapshot: &'a Snapshot, service: Option<&'a str>, key: &'a str) -> Self {
        Self { snapshot, service, key, access: None, units: Units::default(), is_secret: None }
    }

    /// Says who is editing. No answer then names what they may not read.
    #[must_use]
    pub fn access(self, access: &'a dyn Access) -> Self {
        Self { access: Some(access), ..self }
    }

    /// Says what carets and ranges count. By default that is bytes.
    #[must_use]
    pub fn units(self, units: Units) -> Self {
        Self { units, ..self }
    }

    /// Says whether the text is secret, so that no problem quotes it. By default it is if it replaces a secret.
    #[must_use]
    pub fn secret(self, is_secret: bool) -> Self {
        Self { is_secret: Some(is_secret), ..self }
    }

    pub(crate) fn dialect(&self) -> &'a Dialect {
        self.snapshot.engine().dialect()
    }

    /// A text over the limit of a value is not read, so that no call on it takes long.
    pub(crate) fn readable<'t>(&self, text: &'t str) -> Option<&'t str> {
        (text.len() <= self.dialect().policy.limits.stored).then_some(text)
    }

    fn may_read(&self, resource: Resource<'_>) -> bool {
        self.access.is_none_or(|access| access.may_read(resource))
    }

    /// Without a service, it is the `${{ KEY }}` of a shared value, which means each app's.
    pub(crate) fn may_reference(&self, service: Option<&str>, key: &str) -> bool {
        if let Some(service) = service {
            return self.may_read(Resource::Variable(service, key));
        }
        let mut apps = self.snapshot.environment().services().filter(|(_, app)| app.inherits());
        self.access.is_none()
            || self.may_read(Resource::Shared(key))
                && apps.all(|(app, _)| self.may_read(Resource::Variable(app, key)))
    }

    /// Whether the service exists, and they may read anything of it.
    pub(crate) fn knows(&self, service: &str) -> bool {
        let is_readable = |key: &&str| self.may_reference(Some(service), key);
        self.snapshot.environment().service(service).is_some()
            && (self.may_read(Resource::Service(service))
                || self.snapshot.keys(service).iter().any(is_readable))
    }
}

impl fmt::Debug for Field<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Field")
            .field("service", &self.service)
            .field("key", &self.key)
            .finish_non_exhaustive()
    }
}
