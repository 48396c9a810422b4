//! The secrets that a release has reached, for its redactor.

use std::borrow::Cow;
use std::collections::{BTreeSet, HashMap};

use varlace_ast::{Origin, Term};
use varlace_grammar::unquote;
use varlace_redact::SHORTEST_ANYWHERE;
use varlace_resolve::{Release, Resolved};

use crate::index::{Named, expressions, target};
use crate::scope::Scope;
use crate::{Secrecy, Variable};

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
        let Some((_, variable)) = scope.environment.variable(service, key) else {
            // It is injected.
            secrets.extend(value.holds_secret().then(|| ((service, key), value.expose().into())));
            continue;
        };
        // Where everything is secret, another service's plain words would mask half of the log.
        let is_own_secret = service == released && scope.dialect.is_secret(variable);
        if is_own_secret || scope.dialect.own_secrecy(variable).is_secret() {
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
            let outputs =
                scope.dialect.policy.secret_outputs(&expression, Some(&produced.result), true);
            texts.extend(outputs.into_iter().map(Cow::from));
        }
        // A short draw is only a part of its value. To mask one digit everywhere would give it away.
        if matches!(produced.origin, Origin::Draw(_)) {
            texts.retain(|text| text.len() >= SHORTEST_ANYWHERE);
        }
        secrets.extend(texts);
    }
    secrets
}

/// What a variable's filters make of secrets, and what its secret filters make of anything.
fn filtered(
    scope: Scope<'_>,
    service: &str,
    variable: &Variable,
    values: &Values<'_>,
) -> Vec<String> {
    let mut secrets = Vec::new();
    let Some(stored) = variable.value() else { return secrets };
    for expression in expressions(&scope.dialect.syntax, stored.text()) {
        let (input, is_secret) = match expression.term {
            Term::Reference(reference) => {
                let value = values.get(&target(reference, service));
                (
                    value.map(|value| value.expose().into()),
                    value.is_some_and(Resolved::holds_secret),
                )
            }
            Term::String(string) => {
                (Some(unquote(string.text)), variable.secrecy() == Secrecy::Typed)
            }
            _ => continue,
        };
        secrets.extend(scope.dialect.policy.secret_outputs(
            &expression,
            input.as_deref(),
            is_secret,
        ));
    }
    secrets
}
