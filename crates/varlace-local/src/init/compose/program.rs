//! Asks Compose what its files mean. Anchors, overrides, `extends` and profiles are its to settle.

use std::collections::BTreeMap;
use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

use serde::de::DeserializeOwned;

use crate::store::absolute;
use crate::{Error, Keyring, Result};

/// The files that Compose looks for by itself, in its order.
const DEFAULT_FILES: [&str; 4] =
    ["compose.yaml", "compose.yml", "docker-compose.yml", "docker-compose.yaml"];

pub(super) struct Compose {
    program: &'static [&'static str],
    /// That of the first file.
    pub(super) folder: PathBuf,
    arguments: Vec<OsString>,
    /// The files that it will read, as far as that is known without it.
    pub(super) files: Vec<PathBuf>,
}

impl Compose {
    pub(super) fn find(files: &[PathBuf], env_file: Option<&Path>) -> Result<Self> {
        let has = |program: &&[&str]| {
            command(program).arg("version").output().is_ok_and(|output| output.status.success())
        };
        let programs: [&'static [&'static str]; 2] = [&["docker", "compose"], &["docker-compose"]];
        let program = programs.into_iter().find(has).ok_or_else(|| {
            Error::new("compose", "neither `docker compose` nor `docker-compose` runs here")
                .with_help("install Compose 2.26 or later, which needs no running Docker for this. Or start from a .env file")
        })?;
        let mut files =
            files.iter().map(|file| beside_its_folder(file)).collect::<Result<Vec<_>>>()?;
        let folder =
            files.first().and_then(|file| file.parent()).map(Path::to_owned).unwrap_or_default();
        let mut arguments: Vec<OsString> = vec!["--profile=*".into()];
        if let Some(file) = env_file {
            arguments.extend(["--env-file".into(), beside_its_folder(file)?.into()]);
        }
        // Only if it finds a file by itself does it add that one's override.
        let default = DEFAULT_FILES.iter().map(|name| folder.join(name)).find(|file| file.exists());
        if files == default.as_slice() {
            let overrides =
                DEFAULT_FILES.iter().map(|name| folder.join(name.replace(".y", ".override.y")));
            files.extend(overrides.filter(|file| file.exists()));
        } else {
            arguments.extend(files.iter().flat_map(|file| ["--file".into(), file.into()]));
        }
        Ok(Self { program, folder, arguments, files })
    }

    /// The files merged, with each `${…}` as it was written.
    pub(super) fn as_written<T: DeserializeOwned>(&self) -> Result<T> {
        read(self.config().arg("--no-interpolate"))
    }

    /// The files as they would run. `given` sets variables for that, or takes them away.
    pub(super) fn as_run<T: DeserializeOwned>(
        &self,
        given: &BTreeMap<String, Option<String>>,
    ) -> Result<T> {
        let mut config = self.config();
        for (name, value) in given {
            match value {
                Some(value) => config.env(name, value),
                None => config.env_remove(name),
            };
        }
        read(&mut config)
    }

    fn config(&self) -> Command {
        let mut config = command(self.program);
        config.current_dir(&self.folder).args(&self.arguments);
        config.args(["config", "--format=json", "--no-consistency"]);
        config
    }
}

fn command(words: &[&str]) -> Command {
    let mut command = Command::new(words.first().unwrap_or(&""));
    command.args(words.iter().skip(1)).stdin(Stdio::null()).env_remove(Keyring::VARIABLE);
    command
}

/// An absolute path that follows no link in its last name, since `.env` lies beside that.
fn beside_its_folder(file: &Path) -> Result<PathBuf> {
    let folder = file.parent().filter(|folder| !folder.as_os_str().is_empty());
    Ok(absolute(folder.unwrap_or(Path::new(".")))?.join(file.file_name().unwrap_or_default()))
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
    let mut why =
        Vec::from_iter(said.lines().filter(|line| !line.contains("level=warning"))).join(" ");
    // After these it quotes a line, which may hold a secret.
    for opening in [
        " in variable name",
        ". You may need to escape",
        "unterminated quoted value",
        "Invalid template",
        "cannot unmarshal",
    ] {
        why.truncate(why.find(opening).map_or(why.len(), |at| at + opening.len()));
    }
    Err(Error::new("compose", format!("Compose refuses these files: {}", why.trim()))
        .with_help("nothing was written. `docker compose config` says more"))
}
