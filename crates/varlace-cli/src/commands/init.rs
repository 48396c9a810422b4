//! `init`.

use std::collections::BTreeMap;

use varlace::redact::names_a_secret;
use varlace::{Address, Kind};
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
    for line in summary(&done, global.environment()) {
        status(inert(&line));
    }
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
    let (secret, unsure): (Vec<&Address>, Vec<&Address>) =
        done.secret.iter().partition(|address| names_a_secret(&address.key));
    for (what, names) in [
        (format!("Secret, and sealed for {environment}"), by_key(secret)),
        (
            "Sealed too, since they may be secret (--plain KEY says that one is not)".to_owned(),
            by_key(unsure),
        ),
        ("Optional, and without a value".to_owned(), by_key(&done.optional)),
        ("Taken from your shell, for you alone".to_owned(), by_key(&done.local)),
        ("Required, so give each a value with `varlace set`".to_owned(), by_key(&done.required)),
    ] {
        lines.extend((!names.is_empty()).then(|| format!("{what}: {names}.")));
    }
    lines.push(
        "Read varlace.toml, and commit it with .varlace/. Keep the old .env files out of git."
            .to_owned(),
    );
    if let Some(command) = &done.start_command {
        lines.push(format!("From now on, start the containers with `{command}`."));
    }
    lines
}

/// A key that many services have is named once.
fn by_key<'a>(addresses: impl IntoIterator<Item = &'a Address>) -> String {
    let mut keys: BTreeMap<&str, Vec<&Address>> = BTreeMap::new();
    for address in addresses {
        keys.entry(&address.key).or_default().push(address);
    }
    let mut names = Vec::from_iter(keys.iter().map(|(key, addresses)| match addresses.len() {
        ..=3 => list(addresses),
        count => format!("{key} of {count} services"),
    }));
    names.sort();
    list(names)
}
