use std::borrow::Cow;
use std::collections::HashSet;

use itertools::Itertools;
use serde::Serialize;
use varlace_ast::{MASK, Name};
use varlace_resolve::{Source, Value};

use super::VariableView;
use crate::index::{Named, references, target};
use crate::scope::{Scope, declared_in};
use crate::{Declaration, Problem, Subject, Tier, Variable};

/// What stands for the commit, which is not known before a release.
const COMMIT: &str = "<commit>";

/// Where a variable's value comes from. It is never larger than the graph.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[non_exhaustive]
pub struct Explanation {
    /// The masked value, if it resolves.
    pub value: Option<String>,
    /// Why it does not, unless it is optional and has no value.
    pub problem: Option<Problem>,
    /// The variable, then each that it reaches: once, depth first.
    pub sources: Vec<Explained>,
}

/// One variable of an [`Explanation`].
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[non_exhaustive]
pub struct Explained {
    /// Its name.
    #[serde(flatten)]
    pub name: Name,
    /// The tier that gives it.
    pub tier: Tier,
    /// What is written there.
    #[serde(flatten)]
    pub variable: VariableView,
    /// What is declared of it.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub declaration: Option<Declaration>,
    /// The variables of lower tiers that it hides, the highest first.
    pub shadows: Vec<Shadowed>,
    /// What it references, each once. One that is not among the sources does not exist.
    pub references: Vec<Name>,
}

/// A variable that one of a higher tier hides.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[non_exhaustive]
pub struct Shadowed {
    /// Its tier.
    pub tier: Tier,
    /// What is written there.
    #[serde(flatten)]
    pub variable: VariableView,
}

impl Explanation {
    pub(crate) fn of(scope: Scope<'_>, service: &str, key: &str) -> Result<Self, Problem> {
        scope.find(Subject::Variable(service, key)).map_err(|problem| problem.finished(scope))?;
        let scope = scope.releasing(service, Some(COMMIT));
        let mut explanation = Self { value: None, problem: None, sources: Vec::new() };
        match scope.resolver().variable(service, key) {
            Ok(value) => explanation.value = Some(value.masked().into_owned()),
            Err(_) if scope.get(service, key).is_err() => {}
            Err(error) => {
                let problem = Problem::resolved(&error, scope.environment).blocking(service);
                explanation.problem = Some(problem.finished(scope));
            }
        }
        let (mut seen, mut stack) = (HashSet::new(), vec![(service, key)]);
        while let Some(name) = stack.pop() {
            if seen.insert(name)
                && let Some((explained, targets)) = explain(scope, name)
            {
                explanation.sources.push(explained);
                stack.extend(targets.into_iter().rev());
            }
        }
        Ok(explanation)
    }
}

/// One variable, and what it references.
fn explain<'a>(scope: Scope<'a>, (name, key): Named<'a>) -> Option<(Explained, Vec<Named<'a>>)> {
    let Scope { dialect, environment, .. } = scope;
    let (name, service) = environment.entry(name)?;
    let stored = environment.stack(service, key);
    let stored = stored
        .map(|(tier, variable)| Shadowed { tier, variable: VariableView::of(dialect, variable) });
    let mut tiers = stored.chain(scope.injected(name, service, key).map(injected));
    let only_declared = || {
        let variable = VariableView::of(dialect, &Variable::required());
        declared_in(environment, name, key).map(|tier| Shadowed { tier, variable })
    };
    let Shadowed { tier, variable } = tiers.next().or_else(only_declared)?;

    let outline = environment.variable(name, key).and_then(|(_, variable)| variable.outline());
    let references = references(&dialect.syntax, outline.map_or("", |outline| outline.text()));
    let mut targets: Vec<Named<'a>> =
        references.map(|(_, reference)| target(reference, name)).unique().collect();
    // In a secret, what names nothing may be part of the secret.
    targets.retain(|(service, key)| !variable.secret || scope.has(Subject::Variable(service, key)));

    let references = targets.iter().map(|&(service, key)| Name::new(service, key)).collect();
    let shadows = tiers.collect();
    let declaration = environment.declaration_in(service, key).map(Cow::into_owned);
    Some((
        Explained { name: Name::new(name, key), tier, variable, declaration, shadows, references },
        targets,
    ))
}

fn injected(value: Value<'_>) -> Shadowed {
    let (written, secret) = match value {
        Value::Injected(text) => (text.into_owned(), false),
        _ => (MASK.to_owned(), true),
    };
    Shadowed {
        tier: Tier::Injected,
        variable: VariableView { written: Some(written), secret, pending: None, from: None },
    }
}
