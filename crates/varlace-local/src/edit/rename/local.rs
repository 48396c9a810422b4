//! The user's own values in a rename. They follow the renames that a state notes.

use std::collections::BTreeMap;

use varlace::{Address, Variable};

use crate::edit::renaming::Renaming;
use crate::local::LocalFile;
use crate::{Error, Loaded, Result, words};

type Values = BTreeMap<Address, Variable>;

/// Local values that do not load are no reason to refuse a rename.
pub(super) fn readable(loaded: &Loaded<'_>) -> Values {
    let file = LocalFile::read(loaded.project, &loaded.state.environment);
    file.unwrap_or_default().values(&loaded.state)
}

/// Refuses a new name under which the user has a value, since that would hide the renamed one.
pub(super) fn check_name_is_free(
    loaded: &Loaded<'_>,
    own: &Values,
    renaming: Renaming<'_>,
) -> Result<()> {
    let has_new_name = |address: &&Address| renaming.inverse().address(address) != **address;
    let Some(taken) = own.keys().find(has_new_name) else { return Ok(()) };
    let (environment, variable) = (&loaded.state.environment, words::variable(taken));
    Err(Error::new("key_exists", format!("you have a local value of {taken} in {environment}"))
        .with_help(format!(
            "choose another name, or run `varlace -e {environment} unset --local {variable}`"
        )))
}

/// The new text of the file, in an environment that has no state to note the rename.
pub(super) fn moved_without_state(
    loaded: &Loaded<'_>,
    own: Values,
    renaming: Renaming<'_>,
) -> Result<Option<String>> {
    if loaded.has_state() {
        return Ok(None);
    }
    let mut moved = LocalFile::default();
    for (address, variable) in own {
        moved.put(&loaded.state, &renaming.address(&address), variable);
    }
    moved.render(loaded.project)
}
