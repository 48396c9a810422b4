//! Finds the arguments that are text, and look like references.

use varlace_ast::{ErrorKind, Excerpt};

use crate::access::Resource;
use crate::scope::Scope;
use crate::{Access, Problem, Secrecy, Subject, Variable};

/// The filters' bare words that are keys for `owner`, or without one in the shared tier. The spans are
/// in the stored text. With `access`, only readable keys count, as a refusal would tell of another.
pub(crate) fn keys_as_text(
    scope: Scope<'_>,
    owner: Option<&str>,
    variable: &Variable,
    access: Option<&dyn Access>,
) -> Vec<Problem> {
    let Scope { dialect, environment, .. } = scope;
    let Some(stored) = variable.outline() else { return Vec::new() };
    let may_read = |resource: Resource<'_>| access.is_none_or(|access| access.may_read(resource));
    let mut problems = Vec::new();
    for (span, word) in dialect.policy.filter_uses(&dialect.syntax, stored.text(), true).words {
        let key = word.text;
        let has_key = |service: &&str| {
            may_read(Resource::Variable(service, key)) && scope.has(Subject::Variable(service, key))
        };
        let service = match owner {
            Some(owner) => Some(owner).filter(has_key),
            None => environment
                .services()
                .filter(|(_, app)| app.inherits())
                .map(|(name, _)| name)
                .find(has_key),
        };
        let is_shared =
            owner.is_none() && may_read(Resource::Shared(key)) && scope.has(Subject::Shared(key));
        if service.is_some() || is_shared {
            let word = Excerpt::new(key, dialect.secrecy(variable) == Secrecy::Typed);
            let kind = ErrorKind::KeyAsText { word, service: service.map(str::to_owned) };
            problems.push(Problem::new(kind).at(Some(span)));
        }
    }
    problems
}
