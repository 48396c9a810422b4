//! The user's own values in a rename. They follow the renames that a state notes.

use crate::edit::renaming::Renaming;
use crate::local::LocalFile;
use crate::{Error, Loaded, Result, words};

/// Refuses a new name under which the user has a value, since that would hide the renamed one.
pub(super) fn check_name_is_free(loaded: &Loaded<'_>, renaming: Renaming<'_>) -> Result<()> {
    let has_new_name = |address: &_| renaming.inverse().address(address) != *address;
    let Some(taken) = readable(loaded).values(&loaded.state).into_keys().find(has_new_name) else {
        return Ok(());
    };
    let (environment, variable) = (&loaded.state.environment, words::variable(&taken));
    Err(Error::new("key_exists", format!("you have a local value of {taken} in {environment}"))
        .with_help(format!(
            "choose another name, or run `varlace -e {environment} unset --local {variable}`"
        )))
}

/// The new text of the file, in an environment that has no state to note the rename.
pub(super) fn moved_without_state(
    loaded: &Loaded<'_>,
    renaming: Renaming<'_>,
) -> Result<Option<String>> {
    if loaded.has_state() {
        return Ok(None);
    }
    let mut moved = LocalFile::default();
    for (address, variable) in readable(loaded).values(&loaded.state) {
        moved.put(&loaded.state, &renaming.address(&address), variable);
    }
    moved.render(loaded.project)
}

/// Local values that do not load are no reason to refuse a rename.
fn readable(loaded: &Loaded<'_>) -> LocalFile {
    LocalFile::read(loaded.project, &loaded.state.environment).unwrap_or_default()
}
