//! `compose`: Docker Compose, with each container given the variables of its service.

use std::collections::BTreeMap;
use std::fmt::Display;
use std::process::ExitCode;

use varlace::{Address, Supplied};
use varlace_local::{
    COMPOSE_GROUP, ComposeCall, ComposeOverlay, compose_group, compose_shell_values,
};

use super::run::{Secrets, masking};
use super::values::{release_sharing, true_values};
use crate::arguments::{Compose, Global};
use crate::child::{self, Given, Launch};
use crate::failure::Outcome;
use crate::print;

pub(super) fn compose(global: &Global, compose: &Compose) -> Outcome<ExitCode> {
    let masking = masking(&compose.mask)?;
    let (launch, secrets) = prepare(global, compose)?;
    Ok(child::run(launch, &secrets.into_list(), masking)?)
}

/// The project is unlocked again when this returns.
fn prepare(global: &Global, compose: &Compose) -> Outcome<(Launch, Secrets)> {
    let project = global.project()?;
    let (loaded, commit) = (global.load_to_release(&project)?, global.commit(project.root()));
    let of_the_shell = compose_shell_values(loaded.environment());
    note("these have the value of your shell", of_the_shell.iter().map(|value| &value.address));
    let loaded = loaded.with_values(&of_the_shell)?;
    let (environment, mut secrets) = (loaded.environment(), Secrets::default());
    let mut supplied = Supplied::new();

    let mut variables = BTreeMap::new();
    if compose_group(environment).is_some() {
        variables =
            release_sharing(&loaded, &mut supplied, COMPOSE_GROUP, commit.as_deref(), |release| {
                secrets.add(release);
                Ok(true_values(release))
            })?;
    }
    let call = ComposeCall::new(&global.folder, &compose.arguments, variables.clone())?;

    let mut overlay = ComposeOverlay::default();
    let (mut strangers, mut overruled) = (Vec::new(), Vec::new());
    for container in call.containers(environment)? {
        let Some(service) = &container.service else {
            strangers.push(container.name);
            continue;
        };
        release_sharing(&loaded, &mut supplied, service, commit.as_deref(), |release| {
            secrets.add(release);
            overlay.add(&container.name, environment, service, release);
            let keys = container.overruled(release).into_iter();
            overruled.extend(keys.map(|key| Address::new(Some(service), key)));
            Ok(())
        })?;
    }
    note("these are no services here, so they get only what Compose gives them", strangers);
    note("the Compose files have other values for these, and varlace's win", overruled);

    let (before, after) = call.around_last_file();
    let mut words = Vec::from_iter(before.into_iter().map(Given::text));
    words.push(Given::file("compose.yaml", overlay.expose()));
    words.extend(after.into_iter().map(Given::text));
    let variables = variables.into_iter().map(|(key, text)| (key, Given::text(text))).collect();
    Ok((Launch { words, variables }, secrets))
}

fn note(what: &str, names: impl IntoIterator<Item = impl Display>) {
    let names = print::list(names);
    if !names.is_empty() {
        print::notes([print::inert(&format!("{what}: {names}"))]);
    }
}
