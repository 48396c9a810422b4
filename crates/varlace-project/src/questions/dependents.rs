use std::collections::{HashSet, VecDeque};

use serde::Serialize;
use varlace_ast::Name;
use varlace_resolve::Source;

use crate::Problem;
use crate::references::Named;
use crate::referrers::Referrers;
use crate::scope::Scope;

/// What to find the dependents of.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Subject<'a> {
    /// Any variable of this service. Its own variables are not listed.
    Service(&'a str),
    /// The variable that this service sees under this key.
    Variable(&'a str, &'a str),
    /// The shared variable of this key.
    Shared(&'a str),
}

/// A variable that uses the subject.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[non_exhaustive]
pub struct Dependent {
    /// Its name.
    #[serde(flatten)]
    pub name: Name,
    /// How it does.
    #[serde(flatten)]
    pub by: Use,
}

/// How a dependent uses its subject.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(tag = "by", content = "through", rename_all = "snake_case")]
pub enum Use {
    /// It is the shared variable, as an app sees it.
    Inheritance,
    /// It references this: the subject, or another dependent.
    Reference(Name),
}

impl Dependent {
    pub(crate) fn all<'a>(scope: Scope<'a>, subject: Subject<'a>) -> Result<Vec<Self>, Problem> {
        let mut dependents = Vec::new();
        let mut queue: VecDeque<Named<'a>> = match subject {
            Subject::Variable(service, key) => [scope.variable(service, key)?].into(),
            Subject::Service(service) => {
                scope.service(service)?;
                scope.keys(service).into_iter().flatten().map(|key| (service, key)).collect()
            }
            Subject::Shared(key) if !scope.environment.shared.contains_key(key) => {
                return Err(Problem::no_shared_variable(scope.environment, key).finished(scope));
            }
            Subject::Shared(key) => {
                let heirs = || scope.environment.heirs(key);
                dependents.extend(
                    heirs().map(|heir| Self { name: Name::new(heir, key), by: Use::Inheritance }),
                );
                heirs().map(|heir| (heir, key)).collect()
            }
        };
        let referrers = Referrers::of(scope);
        let mut seen: HashSet<Named<'a>> = queue.iter().copied().collect();
        while let Some(used) = queue.pop_front() {
            let users: Vec<Named<'a>> = referrers.of_variable(used).collect();
            for user in users.into_iter().rev().filter(|&user| seen.insert(user)) {
                dependents.push(Self {
                    name: Name::new(user.0, user.1),
                    by: Use::Reference(Name::new(used.0, used.1)),
                });
                queue.push_back(user);
            }
        }
        Ok(dependents)
    }
}
