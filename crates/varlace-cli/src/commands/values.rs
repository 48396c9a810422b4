//! The commands that give out a release.

use std::collections::BTreeMap;
use std::ffi::OsString;
use std::io::{self, IsTerminal, Write};
use std::os::unix::process::CommandExt;
use std::process::{Command, ExitCode};

use varlace::Release;
use varlace::redact::Redactor;
use varlace_local::{Diagnostic, Error, Format, Keyring};

use crate::arguments::Global;
use crate::failure::{Failure, Outcome};
use crate::{child, print};

/// Gives `make` the release of `service`. The project is unlocked again before its result is used.
fn with_release<T>(
    global: &Global,
    service: &str,
    is_true: bool,
    make: impl FnOnce(&Release<'_>) -> Outcome<T>,
) -> Outcome<T> {
    let project = global.project()?;
    let (loaded, commit) = (project.load(&global.environment)?, global.commit(&project));
    let release = match is_true {
        true => loaded.release_to_run(service, commit.as_deref())?,
        false => {
            loaded.release(service, commit.as_deref()).inspect(|_| print::notes(loaded.notes()))?
        }
    };
    print::warnings(&Vec::from_iter(
        release.warnings().iter().map(|warning| loaded.diagnose(warning)),
    ));
    make(&release)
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
    if !reveal && io::stdout().is_terminal() {
        return Err(Failure::usage(
            "--format prints secrets; send it to a file or a pipe, or add --reveal",
        ));
    }
    let text = with_release(global, service, true, |release| Ok(format.expose(service, release)?))?;
    Ok(io::stdout().write_all(text.as_bytes())?)
}

/// A terminal turns each line break into two bytes, so a secret with one is masked that way too.
fn redactor(release: &Release<'_>) -> Outcome<Redactor> {
    let secrets = release
        .expose_secrets()
        .flat_map(|it| [it.contains('\n').then(|| it.replace('\n', "\r\n").into()), Some(it)]);
    Ok(Redactor::new(secrets.flatten())
        .map_err(|error| Error::new("total_too_large", error.to_string()))?)
}

pub(super) fn redact(global: &Global, service: &str) -> Outcome {
    Ok(child::mask(&with_release(global, service, true, redactor)?, io::stdin(), io::stdout())?)
}

pub(super) fn run(
    global: &Global,
    service: &str,
    words: &[OsString],
    masks: bool,
) -> Outcome<ExitCode> {
    let [program, arguments @ ..] = words else {
        return Err(Failure::usage("name a command after `--`"));
    };
    let mut command = Command::new(program);
    let redactor = with_release(global, service, true, |release| {
        command
            .args(arguments)
            .env_remove(Keyring::VARIABLE)
            .envs(release.iter().map(|(key, value)| (key, value.expose())));
        masks.then(|| redactor(release)).transpose()
    })?;
    let outcome = match redactor {
        Some(redactor) => child::run(command, &redactor),
        None => Err(command.exec()),
    };
    Ok(outcome.unwrap_or_else(|error| {
        print::errors(&[Diagnostic::new(
            "io",
            format!("cannot run {}: {error}", program.display()),
        )]);
        // As a shell has it.
        ExitCode::from(if error.kind() == io::ErrorKind::NotFound { 127 } else { 126 })
    }))
}
