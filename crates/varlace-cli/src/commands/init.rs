//! `init`.

use varlace::Kind;
use varlace_local::{InitOptions, Initialised, Said, init_from};

use super::keyring;
use crate::arguments::{Global, Init};
use crate::failure::Outcome;
use crate::print::{self, inert, list, status};

pub(super) fn init(global: &Global, init: &Init) -> Outcome {
    if init.from.is_empty() {
        varlace_local::init(&global.folder)?;
        status("Wrote varlace.toml. Edit it, then run `varlace apply` and `varlace resolve web`.");
        return Ok(());
    }
    let options = InitOptions {
        files: &init.from,
        env_file: init.env_file.as_deref(),
        said: Said { plain: &init.plain, secret: &init.secret },
    };
    let done = init_from(&global.folder, keyring()?, global.environment(), options)?;
    print::notes(done.notes.iter().map(|note| inert(note)));
    print::warnings(&done.problems);
    summary(&done, global.environment()).iter().for_each(|line| status(inert(line)));
    Ok(())
}

fn summary(done: &Initialised, environment: &str) -> Vec<String> {
    let services = done.services.iter().map(|(name, kind)| match kind {
        Kind::App => name.clone(),
        kind => format!("{name} ({kind})"),
    });
    let mut lines = vec![format!(
        "Wrote varlace.toml, with {} plain values, for {}.",
        done.plain,
        list(services)
    )];
    for (what, addresses) in [
        (format!("Secret, and sealed for {environment}"), &done.secret),
        ("Optional, and without a value".to_owned(), &done.optional),
        ("Taken from your shell, for you alone".to_owned(), &done.local),
        ("Required, so `varlace set` each".to_owned(), &done.required),
    ] {
        lines.extend((!addresses.is_empty()).then(|| format!("{what}: {}.", list(addresses))));
    }
    lines.push("Read varlace.toml, and then commit it with .varlace/.".to_owned());
    lines
}
