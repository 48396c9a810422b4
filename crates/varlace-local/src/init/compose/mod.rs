//! A project from Compose's files.
//!
//! Compose is asked twice. The files as they were written say which `${NAME}` is in which value, and
//! so give the references. The files as they would run say what each value must come to.

mod files;
mod inputs;
mod output;
mod services;
mod vars;
mod verify;

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use varlace::{Dialect, Kind};

use self::files::Files;
pub(super) use self::inputs::Inputs;
use self::inputs::shown;
use self::output::{AsRun, RunService};
use self::services::Reader;
use super::passes::kind_of;
use super::sketch::{Content, Service, Sketch, Variable};
use super::{bad_import, listing};
use crate::Result;
use crate::compose::{COMPOSE_GROUP, Names};

pub(super) fn read(root: &Path, mut inputs: Inputs) -> Result<Sketch> {
    let mut sketch = Sketch::new(Dialect::standard());
    sketch.heading.push(("host", "{slug}"));
    sketch.start_command = Some(inputs.start_command(root));
    sketch.notes.extend(inputs.notes(root));
    let files = Files::read(&inputs, &mut sketch)?;
    if files.services.is_empty() {
        return Err(bad_import("the Compose file has no services"));
    }
    let mut names = Names::new(files.services.keys());
    let slugs =
        BTreeMap::from_iter(files.services.keys().map(|name| (name, names.of_service(name))));
    let groups = shared_files(&files, &mut names);

    let scope = vars::define(&files, &mut sketch)?;
    let mut reader = Reader { files: &files, sketch: &mut sketch, scope, groups: &groups };
    for (path, group) in &groups {
        reader.add_group(path, group)?;
    }
    for (service, slug) in files.services.values().zip(slugs.values()) {
        reader.add_service(slug, service)?;
    }
    let notes = reader.scope.notes();
    sketch.notes.extend(notes);
    vars::drop_unused(&files, &mut sketch);
    sketch.default_optional_references();

    inputs.compose.given = for_compose(&sketch);
    let run: AsRun = inputs.compose.as_run()?;
    verify::verify(&mut sketch, &run, &slugs);
    let comment = "What the Compose files took from .env, or asked for as ${NAME}.";
    make_group(&mut sketch, COMPOSE_GROUP, comment.to_owned());
    for (path, group) in &groups {
        let comment = format!("What several services took from {:?}.", shown(path, root));
        make_group(&mut sketch, group, comment);
    }
    for (name, service) in &run.services {
        if let Some(slug) = slugs.get(name) {
            settle(&mut sketch, name, slug, service);
        }
    }
    sketch.notes.extend(what_stays_with_compose(&run));
    Ok(sketch)
}

fn what_stays_with_compose(run: &AsRun) -> Option<String> {
    let with_secrets = run.services.iter().filter(|(_, service)| !service.secrets.is_empty());
    listing("the `secrets` of these services stay with Compose", with_secrets.map(|(name, _)| name))
}

/// A group's name for each `env_file` that several services have.
fn shared_files(files: &Files, names: &mut Names) -> BTreeMap<PathBuf, String> {
    let mut groups = BTreeMap::new();
    for path in files.env_files.keys() {
        let readers = files
            .services
            .values()
            .filter(|service| service.env_files.iter().flatten().any(|own| own == path));
        if readers.count() > 1 {
            let name = path.file_name().unwrap_or_default().display().to_string();
            groups.insert(path.clone(), names.free(&name));
        }
    }
    groups
}

/// What Compose must be given or spared, to see what the sketch does. An empty value of the shell counts as none.
fn for_compose(sketch: &Sketch) -> BTreeMap<String, Option<String>> {
    let empty = std::env::vars_os().filter(|(_, text)| text.is_empty());
    let mut changes =
        BTreeMap::from_iter(empty.map(|(name, _)| (name.display().to_string(), None)));
    let given = verify::given(sketch)
        .into_iter()
        .filter(|(address, _)| address.service() == Some(COMPOSE_GROUP));
    changes.extend(given.map(|(address, text)| (address.key, Some(text))));
    changes
}

fn make_group(sketch: &mut Sketch, name: &str, comment: String) {
    sketch.services.retain(|other, service| other != name || !service.variables.is_empty());
    if let Some(group) = sketch.services.get_mut(name) {
        (group.settings.kind, group.comment) = (Kind::Group, Some(comment));
    }
}

/// Gives a service its kind, its port and its host names.
fn settle(sketch: &mut Sketch, name: &str, slug: &str, run: &RunService) {
    let service: &mut Service = sketch.services.entry(slug.to_owned()).or_default();
    service.hosts = [&name.to_owned()].into_iter().chain(run.aliases()).cloned().collect();
    service.settings.host = (name != slug).then(|| name.to_owned());
    let values = run.values();
    let keys = Vec::from_iter(values.keys().copied());
    service.settings.kind = kind_of(run.image.as_deref(), &run.folders(), &keys);

    let ports = run.ports();
    let own_port = values.get("PORT").and_then(|port| port.parse().ok());
    if let Some(database) = sketch.dialect.database(&service.settings) {
        // Its clients are on the same network, and so need no published port.
        service.settings.port = ports.first().copied().filter(|_| !ports.contains(&database.port));
        return;
    }
    service.settings.port = own_port.or(ports.first().copied());
    if ports.len() > 1 && own_port.is_none() {
        // `port` would give it a `PORT` that may be the wrong one.
        service.variables.entry("PORT".to_owned()).or_insert(Variable::new(Content::Withheld));
    }
    if let Some(port) = service.settings.port {
        let others = ports.iter().filter(|&&other| other != port);
        sketch.notes.extend(listing(
            &format!(
                "{slug} has the port {port}, and a service has only one, so these are left out"
            ),
            others,
        ));
    }
}
