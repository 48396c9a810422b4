//! Keeps the host names and ports that values hold up to date.

use std::collections::BTreeMap;

use varlace_ast::{Choices, Error, ErrorKind, Excerpt, Origin, Part};

use super::Draft;
use super::parts::edited;
use crate::index::{host_named_by, hosts};
use crate::scope::Scope;
use crate::{Address, Problem, Variable};

/// The variable with the host names and ports of `scope`. One stays as it is if its service is gone.
pub(crate) fn with_hosts_followed(
    scope: Scope<'_>,
    variable: &Variable,
) -> Result<Variable, Error> {
    if named_hosts(variable).next().is_none() {
        return Ok(variable.clone());
    }
    edited(scope.dialect, variable, |part| {
        let Part::Produced(produced) = part else { return Ok(()) };
        let Some((name, service)) =
            host_named_by(produced).and_then(|name| scope.environment.entry(name))
        else {
            return Ok(());
        };
        if let Origin::Host(_) = produced.origin {
            produced.result = scope.dialect.hosts.of(scope.environment, name, service);
        } else if let Some(port) = scope.dialect.port(service) {
            produced.result = port.to_string();
            produced.written = port.to_string();
        }
        Ok(())
    })
}

fn named_hosts(variable: &Variable) -> impl Iterator<Item = &str> {
    variable.outline().into_iter().flat_map(|outline| outline.produced()).filter_map(host_named_by)
}

impl Draft<'_> {
    /// Gives each host name and port that may be stale its value in the end state.
    pub(super) fn settle_hosts(&mut self) {
        for (address, variable) in self.holders_of_hosts() {
            let write = self.log.write(&address);
            let has_moved =
                |service: &str| self.log.have_all_moved || self.log.moved.contains(service);
            if write.is_none() && !named_hosts(&variable).any(has_moved) {
                continue;
            }
            let placed = |problem: Problem| {
                problem.in_variable(&address).of_change(write.map(|write| write.change))
            };
            if write.is_some() {
                for problem in self.unknown_hosts(&variable) {
                    self.findings.errors.push(placed(problem));
                }
            }
            match with_hosts_followed(self.scope(), &variable) {
                Ok(settled) if settled == variable => {}
                Ok(settled) => _ = self.put(&address, settled),
                Err(error) => self.findings.errors.merge(placed(Problem::written(&error)), None),
            }
        }
    }

    /// The variables with a host name or a port that the changes may have written or moved.
    fn holders_of_hosts(&self) -> BTreeMap<Address, Variable> {
        let names_a_host = |variable: &Variable| named_hosts(variable).next().is_some();
        let mut holders = BTreeMap::from_iter(self.written(names_a_host));
        let moved: Vec<&str> = match self.log.have_all_moved {
            true => self.environment.services().map(|(name, _)| name).collect(),
            false => self.log.moved.iter().map(String::as_str).collect(),
        };
        // After a rename, a holder may have another address than it had.
        let index = self.all_uses.as_ref().unwrap_or(self.index_before);
        for holder in moved.into_iter().flat_map(|service| index.users_of_host(service)) {
            let address = holder.address();
            holders.extend(
                self.environment.stored(&address).map(|variable| (address, variable.clone())),
            );
        }
        holders
    }

    fn unknown_hosts(&self, variable: &Variable) -> Vec<Problem> {
        let mut problems = Vec::new();
        for (span, service) in variable.outline().map(hosts).unwrap_or_default() {
            let service = service.as_str();
            if self.environment.service(service).is_some() {
                continue;
            }
            let is_real_name =
                self.options.staged.contains(&service) || self.before.service(service).is_some();
            let service = Excerpt::new(service, variable.is_secret() && !is_real_name);
            problems.push(
                Problem::new(ErrorKind::UnknownHost { service, choices: Choices::default() })
                    .at(Some(span)),
            );
        }
        problems
    }
}
