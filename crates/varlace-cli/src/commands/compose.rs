//! `compose`: Docker Compose, with each container given the variables of its service.

use std::collections::BTreeMap;
use std::process::ExitCode;

use varlace::Kind;
use varlace_local::{COMPOSE_GROUP, ComposeCall, ComposeOverlay};

use super::run::{Secrets, masking};
use super::values::release;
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
    let (environment, mut secrets) = (loaded.environment(), Secrets::default());

    let mut variables = BTreeMap::new();
    if environment.service(COMPOSE_GROUP).is_some_and(|group| group.settings.kind == Kind::Group) {
        variables = release(&loaded, COMPOSE_GROUP, commit.as_deref(), |release| {
            secrets.add(release);
            Ok(release.iter().map(|(key, value)| (key.into(), value.expose().into())).collect())
        })?;
    }
    let call = ComposeCall::new(&global.folder, &compose.arguments, variables.clone())?;

    let (mut overlay, mut strangers) = (ComposeOverlay::default(), Vec::new());
    for (name, service) in call.services(environment)? {
        let Some(service) = service else {
            strangers.push(name);
            continue;
        };
        release(&loaded, &service, commit.as_deref(), |release| {
            secrets.add(release);
            overlay.add(&name, environment, &service, release);
            Ok(())
        })?;
    }
    if !strangers.is_empty() {
        let (names, environment) = (print::list(strangers), global.environment());
        let note =
            format!("{environment} lacks these, so they get only what Compose gives them: {names}");
        print::notes([print::inert(&note)]);
    }

    let (before, after) = call.around_last_file();
    let mut words = Vec::from_iter(before.into_iter().map(Given::text));
    words.push(Given::file("compose.yaml", overlay.expose()));
    words.extend(after.into_iter().map(Given::text));
    let variables = variables.into_iter().map(|(key, text)| (key, Given::text(text))).collect();
    Ok((Launch { words, variables }, secrets))
}
