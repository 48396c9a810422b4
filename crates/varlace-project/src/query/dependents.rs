use std::collections::{BTreeSet, HashSet, VecDeque};

use serde::Serialize;
use varlace_ast::{MASK, Name};
use varlace_resolve::Source;

use crate::index::{Index, Named, Readers};
use crate::scope::Scope;
use crate::{Problem, Secrecy};

/// What a question is about.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Subject<'a> {
    /// A service. Its dependents are the other services' variables that ask it for any key.
    Service(&'a str),
    /// The variable that this service sees under this key.
    Variable(&'a str, &'a str),
    /// The shared variable of this key.
    Shared(&'a str),
}

impl<'a> Subject<'a> {
    /// The variable that a service sees, or without a service the shared one.
    pub fn variable(service: Option<&'a str>, key: &'a str) -> Self {
        service.map_or(Self::Shared(key), |service| Self::Variable(service, key))
    }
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
#[non_exhaustive]
pub enum Use {
    /// It is the shared variable, as an app sees it.
    Inheritance,
    /// It references this: the subject, or another dependent.
    Reference(Name),
}

impl Dependent {
    pub(crate) fn all<'a>(
        scope: Scope<'a>,
        index: &'a Index,
        subject: Subject<'a>,
    ) -> Result<Vec<Self>, Problem> {
        scope.find(subject).map_err(|problem| problem.finished(scope))?;
        let mut dependents = Vec::new();
        let mut queue: VecDeque<Named<'a>> = VecDeque::new();
        match subject {
            Subject::Variable(service, key) => queue.push_back((service, key)),
            Subject::Service(service) => {
                let own = scope.keys(service).into_iter().flatten();
                let keys: BTreeSet<&str> = own.chain(index.wanted_keys(service)).collect();
                queue.extend(keys.into_iter().map(|key| (service, key)));
            }
            Subject::Shared(key) => {
                for heir in scope.environment.heirs(key) {
                    dependents.push(Self { name: Name::new(heir, key), by: Use::Inheritance });
                    queue.push_back((heir, key));
                }
            }
        }
        let mut readers = Readers::new(scope.environment, index);
        let mut seen: HashSet<Named<'a>> = queue.iter().copied().collect();
        while let Some(used) = queue.pop_front() {
            for user in readers.of_variable(used).into_iter().filter(|&user| seen.insert(user)) {
                let by = Use::Reference(shown(scope, used, user));
                dependents.push(Self { name: Name::new(user.0, user.1), by });
                queue.push_back(user);
            }
        }
        Ok(dependents)
    }
}

/// The name of what `user` references. A key that does not exist may be part of a secret.
fn shown(scope: Scope<'_>, (service, key): Named<'_>, user: Named<'_>) -> Name {
    let holder = scope.environment.variable(user.0, user.1);
    let is_typed_secret =
        holder.is_some_and(|(_, holder)| scope.dialect.secrecy(holder) == Secrecy::Typed);
    let is_hidden = is_typed_secret && !scope.has(Subject::Variable(service, key));
    Name::new(service, if is_hidden { MASK } else { key })
}
