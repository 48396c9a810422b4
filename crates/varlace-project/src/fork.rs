use varlace_ast::{Origin, Part, Segment, Stored, Term};
use varlace_eval::Draws;
use varlace_grammar::{Syntax, filters};

use crate::apply::follow;
use crate::environment::Owner;
use crate::problem::List;
use crate::scope::Scope;
use crate::{ChangeError, Environment, Problem, Problems, Variable};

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
        let mut settings = parent.environment.clone();
        (settings.name, settings.host) = (self.name, self.host.or(settings.host));
        let (dialect, scope) = (parent.dialect, Scope::new(parent.dialect, &settings));

        let (mut fork, mut errors) = (settings.clone(), List::default());
        // A file's values belong to the file.
        for (owner, variables) in
            settings.maps().filter(|(owner, _)| !matches!(owner, Owner::File(_)))
        {
            for (key, variable) in variables {
                let forked = if !self.copy_secrets && holds_typed_secret(&dialect.syntax, variable)
                {
                    Ok(Variable::required())
                } else {
                    variable.edited(dialect, |part| {
                        let Part::Produced(produced) = part else { return Ok(()) };
                        follow(scope, produced);
                        dialect.evaluator().draw_again(produced, &mut draws)
                    })
                };
                match forked {
                    Ok(forked) if forked == *variable => {}
                    Ok(forked) => {
                        drop(fork.map_mut(&owner).and_then(|it| it.insert(key.clone(), forked)))
                    }
                    Err(error) => errors.push(Problem::written(&error).in_variable(&owner, key)),
                }
            }
        }
        if errors.len() == 0 {
            Ok(fork)
        } else {
            Err(Problems { errors: errors.finish(scope), warnings: Vec::new() })
        }
    }
}

/// Whether it holds a secret answer, or is marked and is more than references and calls.
fn holds_typed_secret(syntax: &Syntax, variable: &Variable) -> bool {
    let is_typed = |segment: Segment<'_>| match segment {
        Segment::Expression(it) => {
            !matches!(it.term, Term::Reference(_))
                || filters(&it).any(|filter| !filter.arguments.text.is_empty())
        }
        _ => true,
    };
    variable.value().into_iter().flat_map(Stored::to_parts).any(|part| match part {
        Part::Written(text) => variable.is_marked() && syntax.parse(&text).any(is_typed),
        Part::Produced(it) => {
            matches!(it.origin, Origin::Answer(_)) && (it.secret || variable.is_marked())
        }
    })
}
