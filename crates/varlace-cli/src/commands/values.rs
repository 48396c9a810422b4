//! The commands that print a release: `resolve` and `get`.

use std::collections::BTreeMap;
use std::io::{self, IsTerminal, Write};

use varlace::{Problem, Release, Subject, Supplied};
use varlace_local::{Error, Format, Loaded};

use super::fetch::fetch;
use crate::arguments::Global;
use crate::failure::{Failure, Outcome};
use crate::print;

/// Gives `make` the release of `service`. The project is unlocked again before its result is used.
pub(super) fn with_release<T>(
    global: &Global,
    service: &str,
    make: impl FnOnce(&Release<'_>) -> Outcome<T>,
) -> Outcome<T> {
    let project = global.project()?;
    let commit = global.commit(project.root());
    release(&global.load_to_release(&project)?, service, commit.as_deref(), make)
}

pub(super) fn release<T>(
    loaded: &Loaded<'_>,
    service: &str,
    commit: Option<&str>,
    make: impl FnOnce(&Release<'_>) -> Outcome<T>,
) -> Outcome<T> {
    release_sharing(loaded, &mut Supplied::new(), service, commit, make)
}

/// For one of several releases, so that each outside value is fetched once.
pub(super) fn release_sharing<T>(
    loaded: &Loaded<'_>,
    supplied: &mut Supplied,
    service: &str,
    commit: Option<&str>,
    make: impl FnOnce(&Release<'_>) -> Outcome<T>,
) -> Outcome<T> {
    fetch(loaded, supplied, service, commit)?;
    let release = loaded.release_with(service, commit, supplied)?;
    warn(loaded, release.warnings());
    make(&release)
}

fn warn(loaded: &Loaded<'_>, warnings: &[Problem]) {
    print::warnings(&Vec::from_iter(warnings.iter().map(|warning| loaded.diagnose(warning))));
}

pub(super) fn resolve(global: &Global, service: &str, reveal: bool) -> Outcome {
    let values = match reveal {
        true => with_release(global, service, |release| Ok(true_values(release)))?,
        false => masked_values(global, service)?,
    };
    if global.json {
        return Ok(print::json(&values)?);
    }
    Ok(print::table(values.into_iter().map(Into::into))?)
}

pub(super) fn true_values(release: &Release<'_>) -> BTreeMap<String, String> {
    release.iter().map(|(key, value)| (key.into(), value.expose().into())).collect()
}

fn masked_values(global: &Global, service: &str) -> Outcome<BTreeMap<String, String>> {
    let project = global.project()?;
    let (loaded, commit) = (global.load_own(&project)?, global.commit(project.root()));
    let preview = loaded.release(service, commit.as_deref())?;
    warn(&loaded, preview.warnings());
    Ok(preview.iter().map(|(key, value)| (key.into(), value.masked().into())).collect())
}

pub(super) fn export(global: &Global, service: &str, format: Format, reveal: bool) -> Outcome {
    refuse_terminal("--format", reveal)?;
    let text = with_release(global, service, |release| {
        print::warnings(&format.warnings(service, release));
        Ok(format.expose(service, release)?)
    })?;
    Ok(io::stdout().write_all(text.as_bytes())?)
}

pub(super) fn get(global: &Global, service: &str, key: &str, reveal: bool) -> Outcome {
    refuse_terminal("`get`", reveal)?;
    let project = global.project()?;
    let (loaded, commit) = (global.load_to_release(&project)?, global.commit(project.root()));
    project.engine().find(loaded.environment(), Subject::Variable(service, key))?;
    let value = release(&loaded, service, commit.as_deref(), |release| {
        Ok(release.get(key).map(|value| value.expose().to_owned()))
    })?;
    let Some(value) = value else {
        if loaded.environment().is_optional(Some(service), key) {
            let message = format!("{service}.{key} is optional, and has no value");
            return Err(Error::new("unknown_key", message).into());
        }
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
