//! The commands that print a release: `resolve` and `get`.

use std::collections::BTreeMap;
use std::io::{self, IsTerminal, Write};

use varlace::Release;
use varlace_local::{Error, Format, Loaded};

use crate::arguments::Global;
use crate::failure::{Failure, Outcome};
use crate::print;

/// Gives `make` the release of `service`. The project is unlocked again before its result is used.
pub(super) fn with_release<T>(
    global: &Global,
    service: &str,
    is_true: bool,
    make: impl FnOnce(&Release<'_>) -> Outcome<T>,
) -> Outcome<T> {
    let project = global.project()?;
    let (loaded, commit) = (project.load(global.environment())?, global.commit(project.root()));
    let release = match is_true {
        true => loaded.release_to_run(service, commit.as_deref())?,
        false => {
            loaded.release(service, commit.as_deref()).inspect(|_| print::notes(loaded.notes()))?
        }
    };
    warn(&loaded, &release);
    make(&release)
}

fn warn(loaded: &Loaded<'_>, release: &Release<'_>) {
    let warnings = release.warnings().iter().map(|warning| loaded.diagnose(warning));
    print::warnings(&Vec::from_iter(warnings));
}

pub(super) fn resolve(global: &Global, service: &str, reveal: bool) -> Outcome {
    let values: BTreeMap<String, String> = with_release(global, service, reveal, |release| {
        Ok(release
            .iter()
            .map(|(key, it)| {
                (key.into(), if reveal { it.expose().into() } else { it.masked().into() })
            })
            .collect())
    })?;
    Ok(if global.json {
        print::json(&values)
    } else {
        print::table(values.into_iter().map(Into::into))
    }?)
}

pub(super) fn export(global: &Global, service: &str, format: Format, reveal: bool) -> Outcome {
    refuse_terminal("--format", reveal)?;
    let text = with_release(global, service, true, |release| {
        print::warnings(&format.warnings(service, release));
        Ok(format.expose(service, release)?)
    })?;
    Ok(io::stdout().write_all(text.as_bytes())?)
}

pub(super) fn get(global: &Global, service: &str, key: &str, reveal: bool) -> Outcome {
    refuse_terminal("`get`", reveal)?;
    let project = global.project()?;
    let (loaded, commit) = (project.load(global.environment())?, global.commit(project.root()));
    // For a key that is not there, this has the error that suggests one.
    project.engine().explain(loaded.environment(), service, key)?;
    let release = loaded.release_to_run(service, commit.as_deref())?;
    warn(&loaded, &release);
    let Some(value) = release.get(key).map(|value| value.expose()) else {
        let message = format!("{service}.{key} has no value without a commit");
        return Err(Error::new("unknown_key", message).with_help("give --commit").into());
    };
    Ok(if global.json { print::json(&value) } else { print::line(value) }?)
}

fn refuse_terminal(what: &str, reveal: bool) -> Outcome {
    if reveal || !io::stdout().is_terminal() {
        return Ok(());
    }
    Err(Failure::usage_with(
        format!("{what} prints secrets"),
        "send it to a file or a pipe, or add --reveal",
    ))
}
