//! Puts the draws that a host keeps in the values that were written.

use varlace_ast::{Error, Part};

use super::Draft;
use super::options::{Kept, KeptDraws};
use super::parts::{edited, has_draws, is_draw};
use crate::{Address, Pending, Problem, Variable};

impl Draft<'_> {
    pub(super) fn restore_draws(&mut self, kept: KeptDraws<'_>) {
        for (address, variable) in self.written(has_draws) {
            match self.with_kept_draws(&address, &variable, kept) {
                Ok(restored) => _ = self.put(&address, restored),
                Err(error) => {
                    let problem = Problem::written(&error).in_variable(&address);
                    let change = self.log.write(&address).map(|write| write.change);
                    self.findings.errors.push(problem.of_change(change));
                }
            }
        }
    }

    pub(super) fn with_kept_draws(
        &self,
        address: &Address,
        variable: &Variable,
        kept: KeptDraws<'_>,
    ) -> Result<Variable, Error> {
        let mut answers = variable.draws().into_iter().map(|(draw, _)| kept(address, &draw));
        let mut pending = None;
        let restored = edited(self.dialect, variable, |part| {
            let Part::Produced(produced) = part else { return Ok(()) };
            match is_draw(produced).then(|| answers.next()).flatten() {
                Some(Kept::Result(result)) => result.expose().clone_into(&mut produced.result),
                Some(Kept::Sealed(version)) => {
                    produced.result = Variable::stand_in(&version);
                    pending = Some(Pending::Sealed);
                }
                Some(Kept::NotDrawn) => {
                    // A random number's length is random too, and a plan would see a change.
                    let length = if produced.secret { produced.result.len() } else { 1 };
                    produced.result = "0".repeat(length);
                    pending.get_or_insert(Pending::NotDrawn);
                }
                Some(Kept::DrawNow) | None => {}
            }
            Ok(())
        })?;
        Ok(match pending {
            Some(pending) => restored.into_pending(pending),
            None => restored,
        })
    }
}
