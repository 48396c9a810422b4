//! A user's call of Compose, taken apart so that one more file can be laid over its own.

use std::collections::BTreeMap;
use std::ffi::OsString;
use std::fmt;
use std::path::{Path, PathBuf};

use varlace::{Environment, Kind, Release};

use super::{Compose, Names, default_files};
use crate::store::absolute;
use crate::{Error, Result};

/// Those of Compose's options that take no value.
const SWITCHES: [&str; 6] =
    ["--all-resources", "--compatibility", "--dry-run", "--no-ansi", "--verbose", "--help"];

/// `docker compose` with a user's arguments. Its variables may be secret.
pub struct ComposeCall {
    compose: Compose,
    /// The command and all after it, such as `up --detach`.
    command: Vec<OsString>,
}

/// One of Compose's services.
#[non_exhaustive]
pub struct Container {
    /// Compose's name for it.
    pub name: String,
    /// The service that stands for it, if one does.
    pub service: Option<String>,
    /// The texts of its `environment` that have no `$`.
    typed: BTreeMap<String, String>,
}

impl Container {
    /// The keys for which the Compose files have another text than `release`.
    pub fn overruled(&self, release: &Release<'_>) -> Vec<&str> {
        let differs =
            |key: &str, text: &str| release.get(key).is_some_and(|own| own.expose() != text);
        let overruled = self.typed.iter().filter(|(key, text)| differs(key, text));
        overruled.map(|(key, _)| key.as_str()).collect()
    }
}

impl fmt::Debug for Container {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Container").field("name", &self.name).finish_non_exhaustive()
    }
}

impl ComposeCall {
    /// Compose is to get `variables`. Unless the `arguments` name files, it looks for them from `folder`.
    pub fn new(
        folder: &Path,
        arguments: &[OsString],
        variables: BTreeMap<String, String>,
    ) -> Result<Self> {
        let (mut options, command) = split(arguments);
        // Once any file is named, Compose looks for none.
        if !options.iter().any(names_a_file) {
            let start = project_directory(&options).unwrap_or(folder).to_owned();
            for file in unnamed_files(folder, &start, &variables)? {
                options.extend(["--file".into(), file.into()]);
            }
        }
        let mut compose = Compose::find(".".into(), options)?;
        compose.given.extend(variables.into_iter().map(|(name, text)| (name, Some(text))));
        Ok(Self { compose, command })
    }

    /// Each of Compose's services, of any profile.
    pub fn containers(&self, environment: &Environment) -> Result<Vec<Container>> {
        let services = self.compose.as_written()?.services;
        let mut ours = BTreeMap::new();
        for (name, service) in environment.services() {
            if service.settings.kind != Kind::Group {
                ours.insert(name, service.settings.host.as_deref());
            }
        }
        let by_host =
            BTreeMap::from_iter(ours.iter().filter_map(|(&name, &host)| Some((host?, name))));
        let mut names = Names::new(services.keys());
        let mut containers = Vec::new();
        for (name, written) in services {
            let slug = names.of_service(&name);
            let by_name = [name.as_str(), &slug].into_iter().find(|own| ours.contains_key(own));
            let service = by_name.or(by_host.get(name.as_str()).copied()).map(str::to_owned);
            let mut typed = BTreeMap::new();
            for (key, text) in written.environment() {
                if let Some(text) = text.filter(|text| !text.contains('$')) {
                    typed.insert(key.to_owned(), text);
                }
            }
            containers.push(Container { name, service, typed });
        }
        Ok(containers)
    }

    /// The words before the path of the last file, and those after it.
    pub fn around_last_file(self) -> (Vec<OsString>, Vec<OsString>) {
        let mut before = self.compose.words();
        before.push("--file".into());
        (before, self.command)
    }
}

impl fmt::Debug for ComposeCall {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("ComposeCall").finish_non_exhaustive()
    }
}

/// Compose's own options, and its command with what follows.
fn split(arguments: &[OsString]) -> (Vec<OsString>, Vec<OsString>) {
    let mut options = Vec::new();
    let mut rest = arguments.iter().cloned().peekable();
    while let Some(option) = rest.next_if(|word| word.as_encoded_bytes().starts_with(b"-")) {
        let text = option.to_string_lossy();
        let has_its_value = text.contains('=') || !text.starts_with("--") && text.len() > 2;
        let takes_the_next = !has_its_value && !SWITCHES.contains(&&*text);
        options.push(option);
        if takes_the_next {
            options.extend(rest.next());
        }
    }
    (options, rest.collect())
}

fn names_a_file(option: &OsString) -> bool {
    let bytes = option.as_encoded_bytes();
    bytes.starts_with(b"-f") || bytes.starts_with(b"--file")
}

fn project_directory(options: &[OsString]) -> Option<&Path> {
    options.iter().enumerate().rev().find_map(|(at, option)| {
        match option.to_str()?.strip_prefix("--project-directory")? {
            "" => options.get(at + 1).map(Path::new),
            rest => rest.strip_prefix('=').map(Path::new),
        }
    })
}

/// The files that Compose would find by itself: those of `COMPOSE_FILE` in `folder`, or else by a search from `start`.
fn unnamed_files(
    folder: &Path,
    start: &Path,
    variables: &BTreeMap<String, String>,
) -> Result<Vec<PathBuf>> {
    let setting = |name: &str| {
        let text = variables.get(name).cloned().or_else(|| std::env::var(name).ok());
        text.filter(|text| !text.is_empty())
    };
    if let Some(listed) = setting("COMPOSE_FILE") {
        let separator = setting("COMPOSE_PATH_SEPARATOR").unwrap_or(":".to_owned());
        return Ok(listed.split(&separator).map(|file| folder.join(file)).collect());
    }
    let found = absolute(start)?.ancestors().map(default_files).find(|files| !files.is_empty());
    found.ok_or_else(|| {
        Error::new("compose", "there is no compose.yaml here or above")
            .with_help("name the file, as in `varlace compose -f FILE up`")
    })
}
