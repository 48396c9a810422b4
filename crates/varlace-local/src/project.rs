use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;
use std::sync::{Arc, OnceLock};

use varlace::Engine;

use crate::config::Config;
use crate::keys::{Access, Lineage};
use crate::state::{Format, State};
use crate::store::{CONFIG, Files, find_root, state_file};
use crate::{Error, Keyring, Loaded, Result, Source, head_commit};

/// The environment that needs no declaring.
pub const DEFAULT_ENVIRONMENT: &str = "development";

/// A project, open for reading. Writers wait until it is dropped.
#[derive(Debug)]
pub struct Project {
    pub(crate) files: Files,
    pub(crate) config: Config,
    pub(crate) keyring: Keyring,
    pub(crate) engine: Engine,
    /// The keys of each state, once they are asked for.
    pub(crate) lineages: OnceLock<Result<BTreeMap<String, Lineage>>>,
    /// The calls that any state has a draw of, once they are asked for.
    drawn_calls: OnceLock<BTreeSet<String>>,
}

pub(crate) fn no_project() -> Error {
    Error::new("no_project", format!("there is no {CONFIG} here or in a folder above"))
        .with_help("`varlace init` writes one")
}

impl Project {
    /// Opens the project whose `varlace.toml` is in `folder` or above it.
    pub fn open(folder: &Path, keyring: Keyring) -> Result<Self> {
        Self::find(folder, keyring, false)
    }

    pub(crate) fn find(folder: &Path, keyring: Keyring, to_write: bool) -> Result<Self> {
        let root = find_root(folder)?.ok_or_else(no_project)?;
        let keyring = keyring.kept_outside_root(&root);
        let files = Files::lock(root, to_write)?;
        let config = files.read(CONFIG)?.ok_or_else(no_project)?;
        Self::new(files, config, keyring)
    }

    pub(crate) fn new(files: Files, config: Source, keyring: Keyring) -> Result<Self> {
        let config = Config::parse(config)?;
        let engine = Engine::new(config.dialect.clone());
        Ok(Self {
            files,
            config,
            keyring,
            engine,
            lineages: OnceLock::new(),
            drawn_calls: OnceLock::new(),
        })
    }

    /// The project as it would be with this text of its config.
    pub(crate) fn with_config(&self, text: &str) -> Result<Self> {
        let source = Source::new(CONFIG, text);
        let mut project = Self::new(self.files.clone(), source, self.keyring.clone())?;
        project.config.has_every_service = self.config.has_every_service;
        Ok(project)
    }

    /// The project as if no service had `enabled = false`. Such a one still has its name and its values.
    pub(crate) fn with_every_service(&self) -> Result<Self> {
        let mut project = self.with_config(&self.config.source.text)?;
        project.config.has_every_service = true;
        Ok(project)
    }

    /// The project as a commit has it, if it has one.
    pub(crate) fn in_files(&self, files: &Files) -> Result<Option<Self>> {
        let Some(config) = files.read(CONFIG)? else { return Ok(None) };
        Self::new(files.clone(), config, self.keyring.clone()).map(Some)
    }

    /// The project at git's `HEAD`, if it is there and loads.
    pub(crate) fn at_head(&self) -> Result<Option<Self>> {
        let Some(head) = head_commit(self.root())? else { return Ok(None) };
        match self.in_files(&self.files.at(&head)?) {
            Err(error) if !error.is_from_git() => Ok(None),
            project => project,
        }
    }

    /// The folder of its config.
    pub fn root(&self) -> &Path {
        &self.files.root
    }

    /// The engine of its dialect.
    pub fn engine(&self) -> &Engine {
        &self.engine
    }

    /// The name of that dialect's preset.
    pub fn dialect_name(&self) -> &str {
        &self.config.dialect_name
    }

    /// The declared names and patterns, and the names that have state, each with whether it has.
    pub fn environments(&self) -> Result<BTreeMap<String, bool>> {
        let with_state = self.files.with_state()?.into_iter().map(|name| (name, true));
        Ok(self.config.declared().map(|name| (name.to_owned(), false)).chain(with_state).collect())
    }

    /// Each environment that has a name in the config, or a state on disk or in git's `HEAD`.
    pub(crate) fn every_environment(&self) -> Result<BTreeSet<String>> {
        let mut names = self.files.with_state()?;
        names.extend(self.files.lost()?);
        names.extend(self.config.names().map(str::to_owned));
        Ok(names)
    }

    /// Whether only a pattern declares it.
    pub(crate) fn is_preview(&self, environment: &str) -> bool {
        self.config.names().all(|name| name != environment)
    }

    /// Loads an environment. What is sealed with a key that is not at hand is pending.
    pub fn load(&self, environment: &str) -> Result<Loaded<'_>> {
        self.config.check_declared(environment)?;
        let loaded = Loaded::new(self, self.state(environment)?)?;
        loaded.check_none_stranded().map(|()| loaded)
    }

    /// An environment's state, with what the trusted keys open.
    pub(crate) fn state(&self, environment: &str) -> Result<State> {
        let mut state = self.locked_state(environment)?;
        if state.exists() {
            state.access = Access::of(self, environment, &state.lineage)?;
            match state.format {
                Format::One => state.open_strays(&self.keyring),
                Format::Two => state.open(&state.access.keys.clone()),
            }?;
            if self.files.is_on_disk() {
                self.see_keys(&state);
            }
        }
        Ok(state)
    }

    pub(crate) fn locked_state(&self, environment: &str) -> Result<State> {
        match self.files.read(&state_file(environment))? {
            Some(source) => State::parse(environment, &Arc::new(source)),
            None => Ok(State::empty(environment)),
        }
    }

    /// Whether any environment has drawn `call` for its config. A state that cannot be read has not.
    pub(crate) fn has_drawn(&self, call: &str) -> bool {
        let read_all = || {
            let names = self.files.with_state().unwrap_or_default();
            let states = names.iter().filter_map(|name| self.locked_state(name).ok());
            let slots = states.flat_map(|state| state.entries.into_keys());
            slots.filter_map(|slot| Some(slot.draw?.call)).collect()
        };
        self.drawn_calls.get_or_init(read_all).contains(call)
    }

    /// Like [`state`](Self::state), of an environment that is declared and has one.
    pub(crate) fn state_with_keys(&self, environment: &str) -> Result<State> {
        self.config.check_declared(environment)?;
        let state = self.state(environment)?;
        if state.exists() { Ok(state) } else { Err(self.no_state(environment)) }
    }

    pub(crate) fn no_state(&self, environment: &str) -> Error {
        self.files.check_not_lost(environment).err().unwrap_or_else(|| {
            Error::new("no_state", format!("{environment} has no state or key yet"))
                .with_help(format!("`varlace -e {environment} apply` makes them"))
        })
    }
}
