//! What a variable comes to in one state, for comparing with the other.

use varlace_ast::ErrorKind;
use varlace_resolve::{Missing, Resolver, Source, Value};

use crate::apply::Renames;
use crate::index::Named;
use crate::scope::Scope;

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Outcome<'a> {
    Absent,
    Fails,
    /// It reaches a required variable. This is its value with the name of each such in its place.
    Waits(&'a str),
    Value(&'a str),
}

impl Outcome<'_> {
    pub(super) fn differs_from(self, other: Outcome<'_>) -> bool {
        match (self, other) {
            // Neither gives the service anything to run with.
            (Self::Fails, Outcome::Waits(_)) | (Self::Waits(_), Outcome::Fails) => false,
            _ => self != other,
        }
    }
}

pub(super) struct Outcomes<'a> {
    source: NamingRequired<'a>,
    resolver: Resolver<'a, Scope<'a>>,
    naming_required: Resolver<'a, NamingRequired<'a>>,
    /// After a limit on a whole release, a resolver takes all that was on its stack for failed, though each alone may fit.
    is_spoilt: bool,
}

impl<'a> Outcomes<'a> {
    /// `renames` lead back from this state to the first, unless it is that.
    pub(super) fn new(scope: Scope<'a>, renames: Option<&'a Renames>) -> Self {
        let source = NamingRequired { scope, renames };
        let naming_required = Resolver::new(&scope.dialect.syntax, &scope.dialect.policy, source);
        Self { source, resolver: scope.resolver(), naming_required, is_spoilt: false }
    }

    pub(super) fn of(&mut self, (service, key): Named<'a>) -> Outcome<'_> {
        if self.is_spoilt {
            *self = Self::new(self.source.scope, self.source.renames);
        }
        let error = match self.resolver.variable(service, key) {
            Ok(value) => return Outcome::Value(value.expose()),
            Err(error) if *error.kind() != ErrorKind::Unset => error,
            Err(_) => match self.naming_required.variable(service, key) {
                Ok(value) => return Outcome::Waits(value.expose()),
                Err(error) => error,
            },
        };
        self.is_spoilt = error.kind().is_of_whole_release();
        match error.kind() {
            ErrorKind::UnknownKey { .. } | ErrorKind::UnknownService { .. } => Outcome::Absent,
            _ => Outcome::Fails,
        }
    }
}

/// A scope in which a required variable's value is its name in the first state.
#[derive(Clone, Copy)]
struct NamingRequired<'a> {
    scope: Scope<'a>,
    renames: Option<&'a Renames>,
}

impl<'a> Source<'a> for NamingRequired<'a> {
    fn keys(&self, service: &str) -> Option<Vec<&'a str>> {
        self.scope.keys(service)
    }

    fn get(&self, service: &str, key: &str) -> Result<Value<'a>, Missing> {
        let value = self.scope.get(service, key)?;
        if value != Value::Unset {
            return Ok(value);
        }
        let (service, key) =
            self.renames.map_or((service, key), |renames| renames.former((service, key)));
        // No typed text holds a NUL.
        Ok(Value::Injected(format!("\0{service}.{key}\0").into()).stand_in())
    }

    fn check(&self, service: &str, key: &str, value: &str) -> Result<(), String> {
        self.scope.check(service, key, value)
    }

    fn salt(&self, service: &str, key: &str, nth: usize) -> Option<&'a str> {
        self.scope.salt(service, key, nth)
    }

    fn is_rehearsal(&self) -> bool {
        true
    }
}
