use std::borrow::Cow;

use varlace_resolve::Resolved;

use super::Release;
use crate::Problem;
use crate::scope::Scope;

/// What a release would be, masked. It can be made while values are pending, and exposes none.
#[derive(Debug)]
pub struct Preview<'a>(Release<'a>);

/// One value of a [`Preview`].
#[derive(Clone, Copy, Debug)]
pub struct Masked<'a>(Resolved<'a>);

impl<'a> Preview<'a> {
    pub(crate) fn new(
        scope: Scope<'a>,
        service: &str,
        commit: Option<&'a str>,
    ) -> Result<Self, Problem> {
        Release::in_scope(scope, service, commit).map(Self)
    }

    /// The variables, sorted by the bytes of their keys.
    pub fn iter(&self) -> impl ExactSizeIterator<Item = (&'a str, Masked<'_>)> {
        self.0.iter().map(|(key, value)| (key, Masked(value)))
    }

    /// One variable.
    pub fn get(&self, key: &str) -> Option<Masked<'_>> {
        self.0.get(key).map(Masked)
    }

    /// As [`Release::reached`]. The pending ones among them are what a release still needs.
    pub fn reached(&self) -> impl Iterator<Item = (&'a str, &'a str)> {
        self.0.reached()
    }

    /// As [`Release::warnings`].
    pub fn warnings(&self) -> &[Problem] {
        self.0.warnings()
    }
}

impl<'a> Masked<'a> {
    /// The value with `***` in place of each stretch that is secret or pending.
    pub fn masked(&self) -> Cow<'a, str> {
        self.0.masked()
    }

    /// Whether it has any such.
    pub fn holds_secret(&self) -> bool {
        self.0.holds_secret()
    }
}
