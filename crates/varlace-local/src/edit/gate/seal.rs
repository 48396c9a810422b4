//! Makes a state of a draft ready to be written, with the keys that this takes.

use varlace::Environment;

use crate::state::{Format, State};
use crate::{Project, Result};

/// `state` with all of it sealed, unless its file is to stay as it is. Only a change to an entry, a key or a member needs the key.
pub(super) fn sealed(
    project: &Project,
    before: &State,
    mut state: State,
    environment: &Environment,
    is_moved: bool,
) -> Result<Option<State>> {
    if !state.exists() && state.entries.is_empty() {
        return Ok(None);
    } else if !state.exists() {
        state.make_first_key(project)?;
    }
    state.lineage.check_not_forked(&state.environment)?;
    let has_new_entries = state.entries.values().any(|entry| entry.line().is_none());
    let needs_key = has_new_entries
        || !state.entries.keys().eq(before.entries.keys())
        || state.lineage != before.lineage;
    let is_changed = needs_key || state.renames != before.renames || is_moved;
    match state.check_writable(&project.keyring) {
        Err(error) if needs_key => return Err(error),
        // Only a holder can move it on to a format that notes a rename.
        Err(_) => return Ok((is_changed && state.format == Format::Two).then_some(state)),
        Ok(()) if !is_changed && state.format == Format::One => return Ok(None),
        Ok(()) => {}
    }
    if has_new_entries {
        state.follow_opener(project)?;
    }
    let key = state.access.newest(&project.keyring)?.clone();
    state.seal(&key, &project.engine, environment)?;
    Ok(Some(state))
}
