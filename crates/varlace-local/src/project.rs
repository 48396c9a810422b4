use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};

use varlace::dialect::WriteChecks;
use varlace::seal::Key;
use varlace::{Engine, Environment, Plan};

use crate::config::{Config, sample_name};
use crate::files::{CONFIG, Files, state_file};
use crate::state::State;
use crate::{Error, Keyring, Loaded, Result};

/// The environment that needs no declaring.
pub const DEFAULT_ENVIRONMENT: &str = "development";

/// A project, open for reading. Writers wait until it is dropped.
#[derive(Debug)]
pub struct Project {
    pub(crate) files: Files,
    pub(crate) config: Config,
    pub(crate) keyring: Keyring,
    pub(crate) engine: Engine,
    /// Loads a config whose references are broken, so that it can still be looked at and mended.
    pub(crate) lenient: Engine,
}

/// Writes a small working config into `folder`, unless it has one.
pub fn init(folder: &Path) -> Result<PathBuf> {
    let root = absolute(folder)?;
    let mut files = Files::lock(root.clone(), true)?;
    if files.read(CONFIG)?.is_some() {
        return Err(Error::new("exists", format!("there is a {CONFIG} here already")));
    }
    let name = toml_edit::Value::from(
        root.file_name().map_or("project".into(), |name| name.to_string_lossy()).as_ref(),
    );
    files.write(BTreeMap::from([(
        CONFIG.to_owned(),
        format!("project = {name}\n{}", include_str!("starter.toml")),
    )]))?;
    Ok(root.join(CONFIG))
}

fn absolute(folder: &Path) -> Result<PathBuf> {
    folder.canonicalize().map_err(|error| Error::io("open", &folder.display().to_string(), &error))
}

impl Project {
    /// Opens the project whose `varlace.toml` is in `folder` or above it.
    pub fn open(folder: &Path, keyring: Keyring) -> Result<Self> {
        Self::find(folder, keyring, false)
    }

    pub(crate) fn find(folder: &Path, keyring: Keyring, to_write: bool) -> Result<Self> {
        let none = || {
            Error::new(
                "no_project",
                format!(
                    "there is no {CONFIG} here or in a folder above; `varlace init` writes one"
                ),
            )
        };
        let folder = absolute(folder)?;
        let root =
            folder.ancestors().find(|folder| folder.join(CONFIG).exists()).ok_or_else(none)?;
        Self::read(Files::lock(root.to_owned(), to_write)?, keyring)?.ok_or_else(none)
    }

    fn read(files: Files, keyring: Keyring) -> Result<Option<Self>> {
        let Some(config) = files.read(CONFIG)?.map(Config::parse).transpose()? else {
            return Ok(None);
        };
        let mut lenient = config.dialect.clone();
        lenient.write_checks = WriteChecks::Values;
        Ok(Some(Self {
            engine: Engine::new(config.dialect.clone()),
            lenient: Engine::new(lenient),
            files,
            config,
            keyring,
        }))
    }

    /// The folder of its config.
    pub fn root(&self) -> &Path {
        &self.files.root
    }

    /// The engine of its dialect.
    pub fn engine(&self) -> &Engine {
        &self.engine
    }

    /// The declared names and patterns, and the names that have state, each with whether it has.
    pub fn environments(&self) -> Result<BTreeMap<String, bool>> {
        let with_state = self.files.environments()?.into_iter().map(|name| (name, true));
        Ok(self.config.declared().map(|name| (name.to_owned(), false)).chain(with_state).collect())
    }

    /// One name for each way in which the config and the state can meet.
    pub(crate) fn sample_environments(&self) -> Result<BTreeSet<String>> {
        Ok(self.environments()?.keys().map(|name| sample_name(name)).collect())
    }

    /// Loads an environment. What is sealed with a key that is not at hand is present, and opaque.
    pub fn load(&self, environment: &str) -> Result<Loaded<'_>> {
        self.config.check_declared(environment)?;
        Loaded::new(self, self.state(environment)?)
    }

    pub(crate) fn state(&self, environment: &str) -> Result<State> {
        match self.files.read(&state_file(environment))? {
            Some(source) => State::parse(environment, &source)?.open(&self.keyring),
            None => Ok(State::empty(environment)),
        }
    }

    /// The keys that open an environment's state.
    pub fn keys(&self, environment: &str) -> Result<Vec<Key>> {
        self.config.check_declared(environment)?;
        let keys = self.state(environment)?.keys(&self.keyring)?;
        if keys.is_empty() { Err(no_state(environment)) } else { Ok(keys) }
    }

    /// What has changed in `now` since the git `revision`.
    pub fn plan(&self, now: &Loaded<'_>, revision: &str) -> Result<Plan> {
        let after = now.environment();
        let past = Self::read(self.files.at(revision)?, self.keyring.clone())?;
        let before = match &past {
            Some(past) if past.config.check_declared(&after.name).is_ok() => {
                past.load(&after.name)?.environment().clone()
            }
            _ => Environment::new(&after.project, &after.name),
        };
        Ok(self.lenient.compare(&before, after)?)
    }
}

pub(crate) fn no_state(environment: &str) -> Error {
    Error::new(
        "no_state",
        format!(
            "{environment} has no state or key yet; `varlace -e {environment} apply` makes them"
        ),
    )
}
