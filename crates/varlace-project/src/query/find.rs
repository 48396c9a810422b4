//! Looks up what a request or a change names, and says why it is not there. The problems have no words yet.

use varlace_resolve::{Source, Value};

use crate::scope::Scope;
use crate::{Address, ChangeError, Problem, Subject, Tier, Variable};

impl<'a> Scope<'a> {
    /// The service's name, for as long as the environment lives.
    pub(crate) fn service(self, name: &str) -> Result<&'a str, Problem> {
        self.environment.entry(name).map(|(name, _)| name).ok_or_else(|| Problem::no_service(name))
    }

    /// Whether it exists. A variable that is only declared does.
    pub(crate) fn has(self, subject: Subject<'_>) -> bool {
        let environment = self.environment;
        match subject {
            Subject::Service(service) => environment.service(service).is_some(),
            Subject::Shared(key) => {
                environment.shared.contains_key(key) || environment.declarations.contains_key(key)
            }
            Subject::Variable(service, key) => {
                self.rehearsing(service).get(service, key).is_ok()
                    || environment.declaration(Some(service), key).is_some()
            }
        }
    }

    pub(crate) fn find(self, subject: Subject<'_>) -> Result<(), Problem> {
        match subject {
            _ if self.has(subject) => Ok(()),
            Subject::Service(service) => Err(Problem::no_service(service)),
            Subject::Shared(key) => Err(Problem::no_shared_variable(self.environment, key)),
            Subject::Variable(service, key) => {
                Err(Problem::no_variable(self.service(service)?, key))
            }
        }
    }

    pub(crate) fn stored(self, address: &Address) -> Result<&'a Variable, Problem> {
        if let Some(variable) = self.environment.stored(address) {
            return Ok(variable);
        }
        let key = &address.key;
        let Some(service) = address.service() else {
            return Err(Problem::no_shared_variable(self.environment, key));
        };
        self.service(service)?;
        let (origin, fix) = match self.environment.variable(service, key) {
            Some((Tier::Variables, _)) => {
                ("the service's own variables, and not from its file", None)
            }
            Some((Tier::File, _)) => ("the service's file", Some("change it there")),
            Some(_) => ("the shared tier", Some("name no service to change it for every app")),
            None if self.get(service, key).is_ok_and(|value| value != Value::Unset) => {
                ("the platform", Some("set one of the same key to replace it"))
            }
            None => return Err(Problem::no_variable(service, key).in_variable(address)),
        };
        Err(Problem::new(ChangeError::StoredElsewhere { origin, fix }).in_variable(address))
    }
}
