//! The secrets that a release has reached, for its redactor.

use std::borrow::Cow;
use std::collections::BTreeSet;

use varlace_ast::{Origin, Produced};
use varlace_redact::SHORTEST_ANYWHERE;
use varlace_resolve::{Filtered, Release};

use crate::index::Named;
use crate::scope::Scope;
use crate::{Secrecy, Variable};

/// Each secret, with the variable that has it.
pub(crate) fn reached<'a>(
    scope: Scope<'a>,
    released: &str,
    release: &'a Release<'_>,
) -> BTreeSet<(Named<'a>, Cow<'a, str>)> {
    let mut secrets = BTreeSet::new();
    for ((service, key), value) in release.reached() {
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
        for produced in
            secret_parts(variable).filter(|produced| stands_out(produced, &produced.result))
        {
            secrets.insert(((service, key), produced.result.as_str().into()));
        }
    }
    for output in release.filtered().iter().filter(|output| is_secret(scope, output)) {
        secrets.insert((output.variable, output.text.as_str().into()));
    }
    secrets
}

/// A variable's secret draws and answers.
fn secret_parts(variable: &Variable) -> impl Iterator<Item = &Produced> {
    let produced = variable.value().into_iter().flat_map(|stored| stored.produced());
    produced.filter(|produced| produced.secret)
}

/// A short draw is only a part of its value. To mask one digit everywhere would give it away.
fn stands_out(produced: &Produced, text: &str) -> bool {
    !matches!(produced.origin, Origin::Draw(_)) || text.len() >= SHORTEST_ANYWHERE
}

/// A string in a secret value is a secret if it was typed as one, drawn, or answered.
fn is_secret(scope: Scope<'_>, output: &Filtered<'_>) -> bool {
    let (service, key) = output.variable;
    let Some((_, variable)) = scope.environment.variable(service, key) else { return true };
    let is_its_origin = |produced: &Produced| {
        produced.stored == output.expression && stands_out(produced, &output.text)
    };
    output.is_secret
        || variable.secrecy() == Secrecy::Typed
        || secret_parts(variable).any(is_its_origin)
}
