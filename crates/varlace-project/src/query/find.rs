//! Looks up what a request or a change names, and says why it is not there. The problems have no words yet.

use varlace_resolve::Source;

use crate::scope::Scope;
use crate::{Address, ChangeError, Problem, Subject, Tier, Variable};

impl<'a> Scope<'a> {
    /// The service's name, for as long as the environment lives.
    pub(crate) fn service(self, name: &str) -> Result<&'a str, Problem> {
        self.environment.entry(name).map(|(name, _)| name).ok_or_else(|| Problem::no_service(name))
    }

    pub(crate) fn find(self, subject: Subject<'_>) -> Result<(), Problem> {
        match subject {
            Subject::Service(service) => self.service(service).map(drop),
            Subject::Shared(key) => self.stored(&Address::new(None, key)).map(drop),
            Subject::Variable(service, key) => {
                let service = self.service(service)?;
                self.rehearsing(service)
                    .get(service, key)
                    .map(drop)
                    .map_err(|_| Problem::no_variable(service, key))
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
            None if self.get(service, key).is_ok() => {
                ("the platform", Some("set one of the same key to replace it"))
            }
            None => return Err(Problem::no_variable(service, key).in_variable(address)),
        };
        Err(Problem::new(ChangeError::StoredElsewhere { origin, fix }).in_variable(address))
    }
}
