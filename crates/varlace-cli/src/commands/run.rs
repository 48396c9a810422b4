//! `run` and `redact`: the commands that mask.

use std::collections::{BTreeMap, BTreeSet};
use std::fs::File;
use std::io;
use std::os::fd::AsFd;
use std::process::ExitCode;

use varlace::{Address, Environment, Release, Subject};
use varlace_local::Value;

use super::values::{release, with_release};
use crate::arguments::{Global, Mask, Run};
use crate::child::{self, Given, Launch, Masking};
use crate::failure::{Failure, Outcome};
use crate::print;
use crate::relay::Secret;

pub(super) fn run(global: &Global, run: &Run) -> Outcome<ExitCode> {
    let masking = masking(&run.mask)?;
    let (launch, secrets) = prepare(global, run)?;
    Ok(child::run(launch, &secrets.into_list(), masking)?)
}

/// The project is unlocked again when this returns.
fn prepare(global: &Global, run: &Run) -> Outcome<(Launch, Secrets)> {
    let (project, service) = (global.project()?, run.service.as_str());
    let loaded = global.load_to_release(&project)?;
    let values = run.set.iter().map(|pair| value(loaded.environment(), service, pair));
    let values = values.collect::<Outcome<Vec<Value>>>()?;
    for Value { address, .. } in &values {
        // A misspelt key of another service would change nothing.
        if let Some(other) = address.service().filter(|&other| other != service) {
            project.engine().find(loaded.environment(), Subject::Variable(other, &address.key))?;
        }
    }
    let loaded = loaded.with_values(&values)?;
    release(&loaded, service, global.commit(project.root()).as_deref(), |release| {
        let mut variables = Vec::new();
        for (key, value) in release.iter() {
            let given = match loaded.is_file(&Address::new(Some(service), key)) {
                true => Given::file(key, value.expose()),
                false => Given::text(value.expose()),
            };
            variables.push((key.to_owned(), given));
        }
        let mut secrets = Secrets::default();
        secrets.add(release);
        Ok((Launch { words: run.command.iter().map(Given::text).collect(), variables }, secrets))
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
pub(super) fn masking(said: &Mask) -> Outcome<Masking> {
    if said.no_mask {
        return Ok(Masking::Off);
    }
    if said.mask {
        return Ok(Masking::Log);
    }
    match std::env::var_os("VARLACE_MASK").unwrap_or_default().to_str() {
        Some("1" | "true") => Ok(Masking::Log),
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

/// By the text of each secret, the variables that have it.
#[derive(Default)]
pub(super) struct Secrets(BTreeMap<String, BTreeSet<String>>);

impl Secrets {
    pub(super) fn add(&mut self, release: &Release<'_>) {
        for ((service, key), text) in release.expose_named_secrets() {
            if !text.is_empty() {
                self.0.entry(text.into_owned()).or_default().insert(format!("{service}.{key}"));
            }
        }
    }

    /// The shortest come first, so that a password is named as itself and not as the URL that holds it.
    pub(super) fn into_list(self) -> Vec<Secret> {
        let named =
            self.0.into_iter().map(|(text, names)| Secret { text, name: print::list(names) });
        let mut secrets: Vec<Secret> = named.collect();
        secrets.sort_by_key(|secret| secret.text.len());
        secrets
    }
}
