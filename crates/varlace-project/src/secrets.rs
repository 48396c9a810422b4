//! The secrets that a release has reached, for its redactor.

use std::borrow::Cow;
use std::collections::{BTreeSet, HashMap};

use varlace_ast::{Expression, Origin, Term};
use varlace_grammar::unquote;
use varlace_redact::SHORTEST_ANYWHERE;
use varlace_resolve::{Release, Resolved};

use crate::Variable;
use crate::references::{Named, expressions, target};
use crate::scope::Scope;

type Values<'a> = HashMap<Named<'a>, Resolved<'a>>;

/// Each secret, with the variable that has it.
pub(crate) fn reached<'a>(
    scope: Scope<'a>,
    released: &str,
    release: &'a Release<'_>,
) -> BTreeSet<(Named<'a>, Cow<'a, str>)> {
    let values: Values<'a> = release.reached().collect();
    let mut secrets = BTreeSet::new();
    for (&(service, key), value) in &values {
        let Some((_, variable)) = scope.environment.variable(service, key) else { continue };
        // Where everything is secret, another service's plain words would mask half of the log.
        if variable.is_secret() || scope.dialect.policy.all_secret && service == released {
            secrets.insert(((service, key), value.expose().into()));
        }
        for secret in produced(scope, variable) {
            secrets.insert(((service, key), secret));
        }
        for secret in filtered(scope, service, variable, &values) {
            secrets.insert(((service, key), secret.into()));
        }
    }
    secrets
}

/// A variable's secret draws and answers, and what filters make of them.
fn produced<'a>(scope: Scope<'_>, variable: &'a Variable) -> Vec<Cow<'a, str>> {
    let mut secrets = Vec::new();
    let Some(stored) = variable.value() else { return secrets };
    for produced in stored.produced().filter(|produced| produced.secret) {
        let mut texts = vec![Cow::from(&produced.result)];
        for expression in expressions(&scope.dialect.syntax, &produced.stored) {
            texts.extend(outputs(scope, &expression, &produced.result).into_iter().map(Cow::from));
        }
        // A short draw is only a part of its value. To mask one digit everywhere would give it away.
        if matches!(produced.origin, Origin::Draw(_)) {
            texts.retain(|text| text.len() >= SHORTEST_ANYWHERE);
        }
        secrets.extend(texts);
    }
    secrets
}

/// What a variable's filters make of the secrets that it references, and of its own secret strings.
fn filtered(
    scope: Scope<'_>,
    service: &str,
    variable: &Variable,
    values: &Values<'_>,
) -> Vec<String> {
    let mut secrets = Vec::new();
    let Some(stored) = variable.value() else { return secrets };
    for expression in expressions(&scope.dialect.syntax, stored.text()) {
        let input = match expression.term {
            Term::Reference(reference) => match values.get(&target(reference, service)) {
                Some(value) if value.holds_secret() => value.expose().into(),
                _ => continue,
            },
            Term::String(string) if variable.is_marked() => unquote(string.text),
            _ => continue,
        };
        secrets.extend(outputs(scope, &expression, &input));
    }
    secrets
}

/// An empty secret has nothing to hide, and its `""` would be masked in every line of JSON.
fn outputs(scope: Scope<'_>, expression: &Expression<'_>, input: &str) -> Vec<String> {
    if input.is_empty() {
        return Vec::new();
    }
    scope.dialect.policy.filter_outputs(expression, input)
}
