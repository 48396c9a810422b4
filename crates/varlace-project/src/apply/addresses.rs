//! Gives stored host names and ports the values of the end state.

use varlace_ast::{Choices, ErrorKind, Excerpt, Origin, Part, Produced, Span};

use super::Draft;
use crate::environment::Owner;
use crate::scope::Scope;
use crate::{Problem, Variable};

/// The service whose host name or port `produced` is.
pub(super) fn addressee(produced: &Produced) -> Option<&str> {
    match &produced.origin {
        Origin::Host(service) | Origin::Port(service) => Some(service),
        _ => None,
    }
}

/// Updates a host name or a port. It stays as it is if its service is gone.
pub(crate) fn follow(scope: Scope<'_>, produced: &mut Produced) {
    let Some((name, service)) = addressee(produced).and_then(|name| scope.environment.entry(name))
    else {
        return;
    };
    if let Origin::Host(_) = produced.origin {
        produced.result = scope.dialect.hosts.of(scope.environment, name, service);
    } else if let Some(port) = scope.dialect.port(service) {
        produced.result = port.to_string();
        produced.written = port.to_string();
    }
}

impl Draft<'_> {
    pub(super) fn settle_addresses(&mut self) {
        let mut stale: Vec<(Owner, String, Variable)> = Vec::new();
        let any_moved = self.log.all_moved || !self.log.moved.is_empty();
        for (owner, variables) in self
            .environment
            .maps()
            .filter(|(owner, _)| any_moved || self.log.writes.contains_key(owner))
        {
            for (key, variable) in variables {
                let mut services =
                    variable.value().into_iter().flat_map(|it| it.produced()).filter_map(addressee);
                if services.any(|service| {
                    self.log.all_moved
                        || self.log.moved.contains(service)
                        || self.log.write(&owner, key).is_some()
                }) {
                    stale.push((owner.clone(), key.clone(), variable.clone()));
                }
            }
        }
        for (owner, key, variable) in stale {
            self.settle(&owner, key, &variable);
        }
    }

    fn settle(&mut self, owner: &Owner, key: String, variable: &Variable) {
        let change = self.log.write(owner, &key).map(|write| write.change);
        let placed = |problem: Problem| problem.in_variable(owner, &key).of_change(change);
        let mut span = Span::default();
        let settled = variable.edited(self.dialect, |part| {
            span = Span::new(span.end, span.end + part.written().len());
            let Part::Produced(produced) = part else { return Ok(()) };
            follow(self.scope(), produced);
            if let Some(service) =
                addressee(produced).filter(|it| change.is_some() && self.existing(it).is_err())
            {
                let is_real_name =
                    self.staged.contains(&service) || self.before.service(service).is_some();
                let service = Excerpt::new(service, variable.is_secret() && !is_real_name);
                let kind = ErrorKind::UnknownHost { service, choices: Choices::default() };
                self.errors.push(placed(Problem::new(kind).at(Some(span))));
            }
            Ok(())
        });
        match settled {
            Ok(settled) if settled == *variable => {}
            Ok(settled) => self.put(owner, key, settled),
            Err(error) => self.errors.merge(placed(Problem::written(&error)), None),
        }
    }
}
