//! `apply`.

use varlace_local::{ApplyOptions, Copied};

use crate::arguments::{Apply, Global};
use crate::failure::Outcome;
use crate::print::{self, list, status};

pub(super) fn apply(global: &Global, apply: &Apply) -> Outcome {
    let options = ApplyOptions {
        prune: apply.prune,
        from: apply.from.as_deref(),
        copy_secrets: apply.copy_secrets,
        overwrite: apply.overwrite,
    };
    let applied = global.editor()?.force(apply.force.force).apply(global.environment(), options)?;
    let copied = &applied.copied;
    let mut done = Vec::new();
    for (verb, addresses) in [
        ("Drew", &applied.drawn),
        ("Copied", &copied.added),
        ("Replaced", &copied.replaced),
        ("Deleted", &applied.pruned),
    ] {
        if !addresses.is_empty() {
            done.push(format!("{verb} {}.", list(addresses)));
        }
    }
    if !done.is_empty() {
        status(format_args!("{} Commit .varlace/ with the config.", done.join(" ")));
    } else if copied.differing.is_empty()
        && copied.required.is_empty()
        && copied.optional.is_empty()
    {
        status(format_args!("{} is up to date.", global.environment()));
    }
    print::notes(options.from.into_iter().flat_map(|from| not_copied(copied, from)));
    print::warnings(&applied.remaining);
    Ok(())
}

fn not_copied(copied: &Copied, from: &str) -> Vec<String> {
    let mut notes = Vec::new();
    if copied.found == 0 {
        notes.push(format!("{from} has no values of `set` to copy"));
    }
    for (addresses, what, flag) in [
        (&copied.required, "secrets were left out, and are required here", "--copy-secrets"),
        (&copied.optional, "secrets were left out, and are optional here", "--copy-secrets"),
        (
            &copied.configured,
            "secrets were left out, and have the config's value here",
            "--copy-secrets",
        ),
        (&copied.differing, "values differ, and stay as they are here", "--overwrite"),
    ] {
        if !addresses.is_empty() {
            notes.push(format!(
                "these {what}: {}; to take those of {from}, add {flag}",
                list(addresses)
            ));
        }
    }
    notes
}
