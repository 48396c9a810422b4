//! Edits a variable part by part.

use varlace_ast::{Error, Origin, Part, Produced};
use varlace_eval::Draws;

use crate::{Dialect, Variable};

/// The variable after `edit` has seen each of its parts, from left to right.
pub(super) fn edited(
    dialect: &Dialect,
    variable: &Variable,
    edit: impl FnMut(&mut Part) -> Result<(), Error>,
) -> Result<Variable, Error> {
    let Some(stored) = variable.outline() else { return Ok(variable.clone()) };
    let mut parts = stored.to_parts();
    parts.iter_mut().try_for_each(edit)?;
    // A value that was too large already is an old fault, and not one of the edit.
    if parts == stored.to_parts() {
        return Ok(variable.clone());
    }
    let edited =
        Variable::new(dialect.evaluator().assemble(parts)?, false).with_mark(variable.mark());
    Ok(match variable.pending() {
        Some(pending) => edited.into_pending(pending),
        None => edited,
    })
}

/// The variable with each draw made again. It is no longer pending, if only its draws were.
pub(super) fn drawn_again(
    dialect: &Dialect,
    variable: &Variable,
    draws: &mut Draws,
) -> Result<Variable, Error> {
    let Some(outline) = variable.outline().filter(|_| has_draws(variable)) else {
        return Ok(variable.clone());
    };
    let readable = Variable::new(outline.clone(), false).with_mark(variable.mark());
    edited(dialect, &readable, |part| match part {
        Part::Produced(produced) => dialect.evaluator().draw_again(produced, draws),
        Part::Written(_) => Ok(()),
    })
}

pub(super) fn has_draws(variable: &Variable) -> bool {
    variable.outline().is_some_and(|outline| outline.produced().any(is_draw))
}

pub(super) fn has_draws_but_salts(variable: &Variable) -> bool {
    let mut produced = variable.outline().into_iter().flat_map(|outline| outline.produced());
    produced.any(|produced| is_draw(produced) && !produced.is_salt())
}

pub(super) fn is_draw(produced: &Produced) -> bool {
    matches!(produced.origin, Origin::Draw(_))
}
