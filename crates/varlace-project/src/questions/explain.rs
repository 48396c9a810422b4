use std::collections::HashSet;

use itertools::Itertools;
use serde::Serialize;
use varlace_ast::Name;
use varlace_resolve::Source;

use super::VariableView;
use crate::references::{Named, references, target};
use crate::scope::Scope;
use crate::{Problem, Tier};

/// What stands for the commit, which is not known before a release.
const COMMIT: &str = "<commit>";

/// Where a variable's value comes from. It is never larger than the graph.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[non_exhaustive]
pub struct Explanation {
    /// The masked value, if it resolves.
    pub value: Option<String>,
    /// Why it does not.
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
        let root = scope.variable(service, key)?;
        let scope = scope.releasing(root.0, Some(COMMIT));
        let (value, problem) = match scope.resolver().variable(root.0, root.1) {
            Ok(value) => (Some(value.masked().into_owned()), None),
            Err(error) => (
                None,
                Some(Problem::resolved(&error, scope.environment).blocking(root.0).finished(scope)),
            ),
        };
        let (mut sources, mut seen, mut stack) = (Vec::new(), HashSet::new(), vec![root]);
        while let Some(name) = stack.pop() {
            if seen.insert(name)
                && let Some((explained, targets)) = explain(scope, name)
            {
                sources.push(explained);
                stack.extend(targets.into_iter().rev());
            }
        }
        Ok(Self { value, problem, sources })
    }
}

fn explain<'a>(scope: Scope<'a>, (name, key): Named<'a>) -> Option<(Explained, Vec<Named<'a>>)> {
    let Scope { dialect, environment, .. } = scope;
    let (name, service) = environment.entry(name)?;
    let stored = environment
        .stack(service, key)
        .map(|(tier, it)| Shadowed { tier, variable: VariableView::of(dialect, it) });
    let injected = scope.injected(name, service, key).map(|text| Shadowed {
        tier: Tier::Injected,
        variable: VariableView { written: Some(text.into_owned()), secret: false },
    });
    let mut tiers = stored.chain(injected);
    let Shadowed { tier, variable } = tiers.next()?;

    let text =
        environment.variable(name, key).and_then(|(_, it)| it.value()).map_or("", |it| it.text());
    let targets =
        references(&dialect.syntax, text).map(|(_, reference)| target(reference, name)).unique();
    // In a secret, what names nothing may be part of the secret.
    let targets: Vec<Named<'a>> =
        targets.filter(|it| !variable.secret || scope.get(it.0, it.1).is_ok()).collect();
    let references = targets.iter().map(|&(service, key)| Name::new(service, key)).collect();
    Some((
        Explained {
            name: Name::new(name, key),
            tier,
            variable,
            shadows: tiers.collect(),
            references,
        },
        targets,
    ))
}
