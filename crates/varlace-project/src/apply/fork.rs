use varlace_ast::{
    Error, Expression, FilterArgument, Origin, Part, Reference, Segment, Stored, Term,
};
use varlace_eval::Draws;
use varlace_grammar::{Syntax, filters};

use super::hosts::with_hosts_followed;
use super::parts::drawn_again;
use crate::problem::Findings;
use crate::scope::Scope;
use crate::{Address, ChangeError, Environment, Problem, Problems, Secrecy, Tier, Variable};

/// How to make one environment from another.
///
/// Draws are made again, host names follow the new environment, and secrets that were typed in
/// become required.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Fork {
    name: String,
    host: Option<String>,
    copy_secrets: bool,
}

impl Fork {
    /// A fork of this name, with its parent's host pattern.
    pub fn new(name: impl Into<String>) -> Self {
        Self { name: name.into(), host: None, copy_secrets: false }
    }

    /// Gives it its own pattern of host names.
    #[must_use]
    pub fn host(self, pattern: impl Into<String>) -> Self {
        Self { host: Some(pattern.into()), ..self }
    }

    /// Copies the secrets that were typed in. Draws are still made again.
    #[must_use]
    pub fn copy_secrets(self) -> Self {
        Self { copy_secrets: true, ..self }
    }

    pub(crate) fn of(self, parent: Scope<'_>, mut draws: Draws) -> Result<Environment, Problems> {
        if self.host.iter().chain([&self.name]).any(|text| text.contains('\0')) {
            return Err(Problem::new(ChangeError::NulInSetting).finished(parent).into());
        }
        let mut renamed = parent.environment.clone();
        renamed.name.clone_from(&self.name);
        renamed.host = self.host.clone().or(renamed.host);
        let scope = Scope::new(parent.dialect, &renamed);
        map_variables(scope, |address, variable| {
            if !self.copy_secrets && holds_typed_secret(scope, address, variable) {
                return Ok(Variable::required());
            }
            drawn_again(scope.dialect, &with_hosts_followed(scope, variable)?, &mut draws)
        })
    }
}

/// A copy of the environment, with what `map` makes of each variable. A file's belong to the file, and stay.
pub(crate) fn map_variables(
    scope: Scope<'_>,
    mut map: impl FnMut(&Address, &Variable) -> Result<Variable, Error>,
) -> Result<Environment, Problems> {
    let mut mapped = scope.environment.clone();
    let mut findings = Findings::default();
    for (address, variable) in
        scope.environment.all_stored().filter(|(address, _)| address.tier() != Tier::File)
    {
        match map(&address, variable) {
            Ok(new) if new == *variable => {}
            Ok(new) => _ = mapped.put(&address, new),
            Err(error) => findings.errors.push(Problem::written(&error).in_variable(&address)),
        }
    }
    findings.accepted(scope).map(|_| mapped)
}

/// Whether it holds a secret answer, or is marked and has more than real references and plain calls.
fn holds_typed_secret(scope: Scope<'_>, address: &Address, variable: &Variable) -> bool {
    let dialect = scope.dialect;
    let is_marked = dialect.own_secrecy(variable) == Secrecy::Typed;
    let is_typed = |segment: Segment<'_>| match segment {
        Segment::Expression(expression @ Expression { term: Term::Reference(_), .. }) => {
            let is_real = |reference: Reference<'_>| {
                scope.is_real(address, reference.service.map(|name| name.text), reference.key.text)
            };
            has_text_arguments(&dialect.syntax, &expression)
                || !dialect.syntax.references(&expression).all(is_real)
        }
        _ => true,
    };
    variable.outline().into_iter().flat_map(Stored::to_parts).any(|part| match part {
        Part::Written(text) => is_marked && dialect.syntax.parse(&text).any(is_typed),
        Part::Produced(produced) => match produced.origin {
            Origin::Answer(_) => is_marked || produced.secret,
            Origin::Port(_) => false,
            Origin::Sealed => true,
            _ => is_marked && dialect.has_typed_arguments(&produced),
        },
    })
}

fn has_text_arguments(syntax: &Syntax, expression: &Expression<'_>) -> bool {
    let is_text = |argument: &FilterArgument<'_>| !matches!(argument, FilterArgument::Reference(_));
    filters(expression).any(|filter| {
        syntax.filter_arguments(&filter).is_none_or(|arguments| arguments.iter().any(is_text))
    })
}
