//! One function a command.

mod apply;
mod change;
mod compose;
mod diff;
mod fetch;
mod import;
mod init;
mod input;
mod keys;
mod merge;
mod plan;
#[cfg(feature = "playground")]
mod playground;
mod questions;
mod reports;
mod run;
mod values;

use std::io::{self, BufWriter, Write};
use std::path::Path;
use std::process::ExitCode;

use clap::CommandFactory;
use varlace_local::{
    CONFIG_SCHEMA, DEFAULT_ENVIRONMENT, Editor, Keyring, Loaded, Project, head_commit,
};
use varlace_rpc::Server;

use crate::arguments::{Arguments, Command, EnvCommand, Global, KeyCommand};
use crate::failure::Outcome;
use crate::{child, print, relay};

pub(crate) fn run(global: &Global, command: Command) -> Outcome<ExitCode> {
    match command {
        Command::Init(arguments) => init::init(global, &arguments),
        Command::Check => return reports::check(global),
        Command::Apply(arguments) => apply::apply(global, &arguments),
        Command::Plan { since } => plan::plan(global, &since),
        Command::Diff { first, second } => diff::diff(global, [&first, &second]),
        Command::Set { variable, local, literal, plain, secret } => {
            change::set(global, &variable, &local, literal, (plain || secret).then_some(secret))
        }
        Command::Unset { variable, local } => change::unset(global, &variable, &local),
        Command::Rotate(variable) => change::rotate(global, &variable),
        Command::List { service } => reports::list(global, service.as_deref()),
        Command::Import(import) => import::import(global, &import),
        Command::Resolve { service, format: None, reveal } => {
            values::resolve(global, &service, reveal)
        }
        Command::Resolve { service, format: Some(format), reveal } => {
            values::export(global, &service, format.into(), reveal)
        }
        Command::Get { service, key, reveal } => values::get(global, &service, &key, reveal),
        Command::Run(arguments) => return run::run(global, &arguments),
        Command::Compose(arguments) => return compose::compose(global, &arguments),
        Command::Relay => Ok(relay::serve()?),
        Command::Sweep { path } => Ok(child::sweep(&path)?),
        Command::Redact { service } => run::redact(global, &service),
        Command::Explain { service, key } => questions::explain(global, &service, &key),
        Command::Dependents { words, shared } => questions::dependents(global, &words, shared),
        Command::Graph { format } => questions::graph(global, format),
        Command::Rename { old, new, shared, force } => {
            change::rename(global, &old, &new, shared, &force)
        }
        Command::Install(install) => change::install(global, &install),
        Command::Env(EnvCommand::List) => reports::environments(global),
        Command::Env(EnvCommand::Rename { old, new, force }) => {
            change::rename_environment(global, &old, &new, &force)
        }
        Command::Env(EnvCommand::Remove { name, prune }) => {
            change::remove_environment(global, &name, prune)
        }
        Command::Merge(arguments) => merge::merge(global, &arguments),
        Command::Key(KeyCommand::Init) => keys::init(global),
        Command::Key(KeyCommand::Grant { name, public_key }) => {
            keys::grant(global, &name, &public_key)
        }
        Command::Key(KeyCommand::Revoke { name }) => keys::revoke(global, &name),
        Command::Key(KeyCommand::List) => keys::members(global),
        Command::Key(KeyCommand::Trust { id }) => keys::trust(global, &id),
        Command::Key(KeyCommand::Show) => keys::show(global),
        Command::Key(KeyCommand::Import) => keys::import(global),
        Command::Key(KeyCommand::Rotate) => keys::rotate(global),
        #[cfg(feature = "playground")]
        Command::Playground { sample, port } => playground::serve(global, sample, port),
        Command::Rpc => Ok(Server::with_presets()
            .serve(io::stdin().lock(), BufWriter::new(io::stdout().lock()))?),
        Command::Schema => Ok(io::stdout().write_all(CONFIG_SCHEMA.as_bytes())?),
        Command::Completions { shell } => {
            // The generator panics on a closed pipe, so it writes to memory.
            let mut script = Vec::new();
            clap_complete::generate(shell, &mut Arguments::command(), "varlace", &mut script);
            Ok(io::stdout().write_all(&script)?)
        }
    }
    .map(|()| ExitCode::SUCCESS)
}

fn keyring() -> Outcome<Keyring> {
    Ok(Keyring::of_user()?.telling(print::note_once))
}

impl Global {
    fn project(&self) -> Outcome<Project> {
        Ok(Project::open(&self.folder, keyring()?)?)
    }

    fn editor(&self) -> Outcome<Editor> {
        Ok(Editor::open(&self.folder, keyring()?)?)
    }

    /// The environment for a report, which says what in it is pending.
    fn load<'a>(&self, project: &'a Project) -> Outcome<Loaded<'a>> {
        let loaded = project.load(self.environment())?;
        print::notes(loaded.notes());
        Ok(loaded)
    }

    /// The same, with the user's own values.
    fn load_own<'a>(&self, project: &'a Project) -> Outcome<Loaded<'a>> {
        let loaded = self.with_local(project)?;
        print::notes(loaded.notes());
        Ok(loaded)
    }

    /// The environment for a release, with the user's own values.
    fn load_to_release<'a>(&self, project: &'a Project) -> Outcome<Loaded<'a>> {
        let loaded = self.with_local(project)?;
        print::notes(loaded.idle_local_note());
        Ok(loaded)
    }

    fn with_local<'a>(&self, project: &'a Project) -> Outcome<Loaded<'a>> {
        let loaded = project.load(self.environment())?;
        let loaded = if self.no_local { loaded } else { loaded.with_local()? };
        // Whoever deploys from their own machine must not ship these unawares.
        if self.environment() != DEFAULT_ENVIRONMENT && loaded.local().next().is_some() {
            let local = print::list(loaded.local());
            print::notes([format!(
                "this has your local values of {local}; --no-local leaves them out"
            )]);
        }
        Ok(loaded)
    }

    /// Most services need no commit, so a failure of git stops only those that reference it.
    fn commit(&self, folder: &Path) -> Option<String> {
        let head = || {
            head_commit(folder).unwrap_or_else(|error| {
                print::notes([format!(
                    "there is no commit to inject, unless you give --commit: {error}"
                )]);
                None
            })
        };
        self.commit.clone().or_else(head)
    }
}
