//! A step to a state that no change set made, such as a rollback. Each of its edits counts as a write.

use super::changes::{admit_rename, admit_update};
use super::declarations::forbidden_declarations;
use super::end_state::forbidden_in_write;
use super::uncovered::refuse_uncovered;
use super::{Access, Resource, Sight};
use crate::Problems;
use crate::apply::{Drafted, with_hosts_followed};
use crate::problem::List;
use crate::scope::Scope;

pub(crate) fn admit_given(
    access: &dyn Access,
    before: Scope<'_>,
    drafted: &Drafted,
) -> Result<(), Problems> {
    let sight = Sight::of_draft(access, before, drafted);
    let edits = drafted.edits(before.environment);

    let mut checks = Vec::new();
    if let Some(heading) = &edits.heading
        && heading.differences(&before.environment.heading()) != ["declarations"]
    {
        checks.push(sight.check_write(Resource::Environment));
    }
    let old_sight = Sight::new(access, before);
    for name in &edits.removed {
        checks.push(old_sight.check_write_all(name, name));
    }
    for (from, to) in &edits.renamed {
        checks.push(admit_rename(&old_sight, from, to));
    }
    let former = edits.former_services(before.environment);
    for (name, new) in edits.added.iter().chain(&edits.updated) {
        checks.push(admit_update(&sight, name, former(name).map(|old| &old.settings), new));
    }
    checks.extend(forbidden_declarations(&sight, before.environment, &edits).into_iter().map(Err));
    checks.extend(edits.deleted.iter().map(|address| sight.check_write(address.into())));
    for (address, old, new) in &edits.compared(before.environment, &drafted.environment) {
        let Some(variable) = *new else { continue };
        if old.is_some_and(|old| with_hosts_followed(sight.scope, old).as_ref() == Ok(variable)) {
            continue;
        }
        checks.extend(forbidden_in_write(&sight, address, variable).into_iter().map(Err));
        // The caller has not typed it, so it may be an old value that they never had.
        if !variable.is_required() {
            checks.push(sight.check_read(address.into()));
        }
    }

    let mut refusals = List::default();
    checks.into_iter().filter_map(Result::err).for_each(|problem| refusals.merge(problem, None));
    refuse_uncovered(&sight, before, &edits, &|_| false, &mut refusals);
    refusals.refusal(sight.scope).map_err(|problems| sight.problems(problems))
}
