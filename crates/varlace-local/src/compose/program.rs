//! Asks Compose what its files mean. Anchors, overrides, `extends` and profiles are its to settle.

use std::collections::BTreeMap;
use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

use serde::de::DeserializeOwned;

use super::AsWritten;
use crate::{Error, Keyring, Result};

const PROGRAMS: [&[&str]; 2] = [&["docker", "compose"], &["docker-compose"]];
/// The files that Compose looks for by itself. It takes the first of each list that is there.
const MAIN_FILES: [&str; 4] =
    ["compose.yaml", "compose.yml", "docker-compose.yml", "docker-compose.yaml"];
const OVERRIDES: [&str; 4] = [
    "compose.override.yml",
    "compose.override.yaml",
    "docker-compose.override.yml",
    "docker-compose.override.yaml",
];
/// After these, an error of Compose quotes a line, which may hold a secret.
const BEFORE_A_QUOTE: [&str; 5] = [
    " in variable name",
    ". You may need to escape",
    "unterminated quoted value",
    "Invalid template",
    "cannot unmarshal",
];

pub(crate) struct Compose {
    program: &'static [&'static str],
    /// Where it runs.
    pub(crate) folder: PathBuf,
    /// What stands before its command, such as `--file`.
    options: Vec<OsString>,
    /// The variables to set for it, or with `None` to take away.
    pub(crate) given: BTreeMap<String, Option<String>>,
}

impl Compose {
    pub(crate) fn find(folder: PathBuf, options: Vec<OsString>) -> Result<Self> {
        let runs = |program: &&[&str]| {
            command(program).arg("version").output().is_ok_and(|output| output.status.success())
        };
        let program = PROGRAMS.into_iter().find(runs).ok_or_else(|| {
            Error::new("compose", "neither `docker compose` nor `docker-compose` runs here")
                .with_help(
                    "install Compose 2.26 or later. `init --from` can also start from a .env file",
                )
        })?;
        Ok(Self { program, folder, options, given: BTreeMap::new() })
    }

    /// The same program, with other options.
    pub(crate) fn with_options(&self, options: Vec<OsString>) -> Self {
        Self {
            program: self.program,
            folder: self.folder.clone(),
            options,
            given: self.given.clone(),
        }
    }

    /// The program and its options.
    pub(super) fn words(&self) -> Vec<OsString> {
        self.program.iter().map(OsString::from).chain(self.options.clone()).collect()
    }

    /// The files merged, with each `${…}` as it was written.
    pub(crate) fn as_written(&self) -> Result<AsWritten> {
        read(self.config().arg("--no-interpolate"))
    }

    /// The files as they would run.
    pub(crate) fn as_run<T: DeserializeOwned>(&self) -> Result<T> {
        read(&mut self.config())
    }

    fn config(&self) -> Command {
        let mut config = command(self.program);
        config.current_dir(&self.folder).arg("--profile=*").args(&self.options);
        config.args(["config", "--format=json", "--no-consistency"]);
        for (name, value) in &self.given {
            match value {
                Some(value) => config.env(name, value),
                None => config.env_remove(name),
            };
        }
        config
    }
}

/// What Compose reads in `folder` if no file is named: one file and any override, or nothing.
pub(crate) fn default_files(folder: &Path) -> Vec<PathBuf> {
    let first_of =
        |names: [&str; 4]| names.iter().map(|name| folder.join(name)).find(|file| file.exists());
    match first_of(MAIN_FILES) {
        Some(main) => [main].into_iter().chain(first_of(OVERRIDES)).collect(),
        None => Vec::new(),
    }
}

fn command(words: &[&str]) -> Command {
    let mut command = Command::new(words.first().unwrap_or(&""));
    command.args(words.iter().skip(1)).stdin(Stdio::null()).env_remove(Keyring::VARIABLE);
    command
}

fn read<T: DeserializeOwned>(config: &mut Command) -> Result<T> {
    let output = config.output().map_err(|error| Error::io("run", "Compose", &error))?;
    if output.status.success() {
        return serde_json::from_slice(&output.stdout).map_err(|_| {
            Error::new("compose", "Compose printed a config that varlace cannot read")
                .with_help("it must be version 2.26 or later")
        });
    }
    let said = String::from_utf8_lossy(&output.stderr);
    let lines = said.lines().filter(|line| !line.contains("level=warning"));
    let mut why = Vec::from_iter(lines).join(" ");
    for opening in BEFORE_A_QUOTE {
        why.truncate(why.find(opening).map_or(why.len(), |at| at + opening.len()));
    }
    let help = match why.contains("env file") && why.contains("not found") {
        true => "make that file first, as a copy of its sample if it has one",
        false => "`docker compose config` says more",
    };
    Err(Error::new("compose", format!("Compose refuses these files: {}", why.trim()))
        .with_help(help))
}
