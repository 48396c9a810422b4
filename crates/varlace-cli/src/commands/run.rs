//! `run` and `redact`: the commands that mask.

use std::collections::BTreeMap;
use std::fs::File;
use std::io;
use std::os::fd::AsFd;
use std::process::ExitCode;

use varlace::{Address, Environment, Release};
use varlace_local::Value;

use super::values::{release, with_release};
use crate::arguments::{Global, Run};
use crate::child::{self, Launch, Masking, Variable};
use crate::failure::{Failure, Outcome};
use crate::print;
use crate::relay::Secret;

pub(super) fn run(global: &Global, run: &Run) -> Outcome<ExitCode> {
    let [program, arguments @ ..] = run.command.as_slice() else {
        return Err(Failure::usage("name a command after `--`"));
    };
    let masking = masking(run)?;
    let (variables, secrets) = variables_and_secrets(global, run)?;
    Ok(child::run(Launch { program, arguments, variables }, &secrets, masking)?)
}

/// The project is unlocked again when this returns.
fn variables_and_secrets(global: &Global, run: &Run) -> Outcome<(Vec<Variable>, Vec<Secret>)> {
    let (project, service) = (global.project()?, run.service.as_str());
    let loaded = global.load_to_release(&project)?;
    let values = run.set.iter().map(|pair| value(loaded.environment(), service, pair));
    let values = values.collect::<Outcome<Vec<Value>>>()?;
    let loaded = loaded.with_values(&values)?;
    release(&loaded, service, global.commit(project.root()).as_deref(), |release| {
        let variables = release.iter().map(|(key, value)| Variable {
            key: key.to_owned(),
            value: value.expose().into(),
            is_file: loaded.is_file(&Address::new(Some(service), key)),
        });
        Ok((variables.collect(), secrets(release)))
    })
}

/// Reads one `--set`. No message quotes it, since it may be a secret with no key before it.
fn value(environment: &Environment, service: &str, pair: &str) -> Outcome<Value> {
    let (name, text) =
        pair.split_once('=').ok_or_else(|| Failure::usage("--set takes KEY=VALUE"))?;
    let address = match name.split_once('.') {
        Some((other, key)) if environment.service(other).is_some() => {
            Address::new(Some(other), key)
        }
        // A misspelt service would otherwise be a new key, and change nothing.
        Some(_) if environment.variable(service, name).is_none() => {
            let message = format!(
                "what --set has before its dot is no service, and {service} has no such key"
            );
            let help = format!("for a new key with a dot, write {service}.KEY");
            return Err(Failure::usage_with(message, &help));
        }
        _ => Address::new(Some(service), name),
    };
    Ok(Value { address, text: text.into(), literal: false, secret: None })
}

/// The variable can only say that output is a log, so that no stray setting turns masking off.
fn masking(run: &Run) -> Outcome<Masking> {
    if run.no_mask {
        return Ok(Masking::Off);
    }
    if run.mask {
        return Ok(Masking::Quiet);
    }
    match std::env::var_os("VARLACE_MASK").unwrap_or_default().to_str() {
        Some("1" | "true") => Ok(Masking::Quiet),
        Some("" | "0" | "false") => Ok(Masking::Unsaid),
        _ => Err(Failure::usage_with(
            "VARLACE_MASK is not 1 or 0",
            "1 says that standard output is a log",
        )),
    }
}

pub(super) fn redact(global: &Global, service: &str) -> Outcome {
    let redactor = with_release(global, service, |release| {
        Ok(release.redactor().map_err(io::Error::other)?)
    })?;
    // Standard output's own buffer would hold a prompt back until a newline.
    let output = File::from(io::stdout().as_fd().try_clone_to_owned()?);
    let mut log = redactor.writer(output);
    io::copy(&mut io::stdin().lock(), &mut log)?;
    log.finish()?;
    Ok(())
}

/// The shortest come first, so that a password is named as itself and not as the URL that holds it.
fn secrets(release: &Release<'_>) -> Vec<Secret> {
    let mut names: BTreeMap<String, Vec<String>> = BTreeMap::new();
    for ((service, key), text) in release.expose_named_secrets() {
        if !text.is_empty() {
            names.entry(text.into_owned()).or_default().push(format!("{service}.{key}"));
        }
    }
    let named = names.into_iter().map(|(text, names)| Secret { text, name: print::list(names) });
    let mut secrets: Vec<Secret> = named.collect();
    secrets.sort_by_key(|secret| secret.text.len());
    secrets
}
