//! The secrets that a release has reached, for its redactor.

use std::borrow::Cow;
use std::collections::{BTreeSet, HashMap};

use varlace_ast::Term;
use varlace_grammar::unquote;
use varlace_resolve::{Release, Resolved};

use crate::references::{Named, expressions, target};
use crate::scope::Scope;

pub(crate) fn reached<'a>(
    scope: Scope<'a>,
    released: &str,
    release: &'a Release<'_>,
) -> BTreeSet<Cow<'a, str>> {
    let (syntax, policy) = (&scope.dialect.syntax, &scope.dialect.policy);
    let values: HashMap<Named<'_>, Resolved<'a>> = release.reached().collect();
    let mut secrets = BTreeSet::new();
    let mut filtered = Vec::new();
    for (&(service, key), value) in &values {
        let Some((_, variable)) = scope.environment.variable(service, key) else { continue };
        let Some(stored) = variable.value() else { continue };
        // Where everything is secret, another service's plain words would mask half of the log.
        if variable.is_secret() || policy.all_secret && service == released {
            secrets.insert(value.expose().into());
        }
        for produced in stored.produced().filter(|produced| produced.secret) {
            secrets.insert(produced.result.as_str().into());
            filtered.extend(
                expressions(syntax, &produced.stored).map(|it| (it, Cow::from(&produced.result))),
            );
        }
        for expression in expressions(syntax, stored.text()) {
            let input = match expression.term {
                Term::Reference(it) => values
                    .get(&target(it, service))
                    .filter(|it| it.holds_secret())
                    .map(|it| it.expose().into()),
                Term::String(string) if variable.is_marked() => Some(unquote(string.text)),
                _ => None,
            };
            filtered.extend(input.map(|input| (expression, input)));
        }
    }
    for (expression, input) in filtered {
        secrets.extend(policy.filter_outputs(&expression, &input).into_iter().map(Cow::from));
    }
    secrets
}
