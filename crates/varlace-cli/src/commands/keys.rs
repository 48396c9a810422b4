//! `key show`, `key import` and `key rotate`.

use varlace_local::{Keyring, Source};

use super::input;
use crate::arguments::Global;
use crate::failure::Outcome;
use crate::print::{self, list, status};

pub(super) fn show(global: &Global) -> Outcome {
    let keys = global.project()?.keys(global.environment())?;
    Ok(keys.iter().try_for_each(|key| print::line(key.expose().as_str()))?)
}

pub(super) fn import(global: &Global) -> Outcome {
    let ids = Keyring::of_user()?
        .kept_outside(&global.folder)?
        .import(&Source::read(input::hidden("key")?.as_bytes(), "the input")?)?;
    status(format_args!("Kept the key {}.", list(ids)));
    Ok(())
}

pub(super) fn rotate(global: &Global) -> Outcome {
    let name = global.environment();
    let secrets = global.editor()?.rotate_key(name)?;
    status(format_args!(
        "Sealed {name} with a new key. Give `varlace -e {name} key show` to the team and to CI."
    ));
    status("The old key still opens git's history.");
    if !secrets.is_empty() {
        status(format_args!(
            "So if it is in the wrong hands, `rotate` or issue again: {}.",
            list(secrets)
        ));
    }
    Ok(())
}
