//! The values of a Compose project as they were written, file by file.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};

use super::inputs::{Inputs, shown};
use crate::compose::{Compose, WrittenService};
use crate::init::dotenv::{self, Entry};
use crate::init::interpolation::{self, Operation, Part, Use};
use crate::init::sketch::Sketch;
use crate::init::{bad_import, comments::YamlComments, open};
use crate::{Result, Source};

pub(super) struct Files {
    /// The lines of `.env`, from which Compose fills in `${NAME}`.
    pub(super) project: Vec<Entry>,
    /// Its path, if it is there.
    project_file: Option<PathBuf>,
    /// The keys that have a value there.
    pub(super) defined: BTreeSet<String>,
    /// The `env_file`s, but for that one.
    pub(super) env_files: BTreeMap<PathBuf, Vec<Entry>>,
    /// By the name that Compose has for it.
    pub(super) services: BTreeMap<String, ServiceFiles>,
    /// The texts that are no variable's value.
    pub(super) others: Vec<Part>,
}

pub(super) struct ServiceFiles {
    /// Its `env_file`s, the weakest first. `None` is the project's `.env`.
    pub(super) env_files: Vec<Option<PathBuf>>,
    /// Its `environment`, which wins over those.
    pub(super) environment: Vec<Entry>,
    pub(super) commands: String,
}

impl ServiceFiles {
    fn new(
        name: &str,
        service: &WrittenService,
        env_files: Vec<Option<PathBuf>>,
        comments: &YamlComments,
    ) -> Result<Self> {
        let mut environment = Vec::new();
        for (key, text) in service.environment() {
            let malformed = || {
                bad_import(format!("{key} of {name} has a malformed ${{…}}"))
                    .with_help("write $$ for a dollar")
            };
            let value =
                text.map(|text| interpolation::parse(&text).ok_or_else(malformed)).transpose()?;
            let description = comments.of(name, key);
            environment.push(Entry { key: key.to_owned(), value, description, is_last: true });
        }
        Ok(Self { env_files, environment, commands: service.commands() })
    }
}

impl Files {
    pub(super) fn read(inputs: &Inputs, sketch: &mut Sketch) -> Result<Self> {
        let Inputs { compose, files, env_file, .. } = inputs;
        let project_file = env_file.clone().unwrap_or_else(|| compose.folder.join(".env"));
        let project = match env_file.is_some() || project_file.is_file() {
            true => entries(&project_file, compose, sketch)?,
            false => {
                sketch.notes.extend(unread_sample(&compose.folder));
                Vec::new()
            }
        };
        let written = compose.as_written()?;
        let mut comments = YamlComments::default();
        for file in files {
            comments.read(&open(file)?.text);
        }
        let others =
            written.other_texts().into_iter().filter_map(interpolation::parse).flatten().collect();
        let defined = project
            .iter()
            .filter(|entry| entry.value.is_some())
            .map(|entry| entry.key.clone())
            .collect();
        let mut files = Self {
            project,
            project_file: project_file.canonicalize().ok(),
            defined,
            env_files: BTreeMap::new(),
            services: BTreeMap::new(),
            others,
        };
        for (name, service) in &written.services {
            let env_files = files.read_env_files(service, compose, sketch)?;
            files
                .services
                .insert(name.clone(), ServiceFiles::new(name, service, env_files, &comments)?);
        }
        Ok(files)
    }

    fn read_env_files(
        &mut self,
        service: &WrittenService,
        compose: &Compose,
        sketch: &mut Sketch,
    ) -> Result<Vec<Option<PathBuf>>> {
        let mut env_files = Vec::new();
        for path in service.env_files() {
            // Compose says so if it needs one that is not there.
            let Ok(path) = compose.folder.join(self.fill_in(path)).canonicalize() else { continue };
            let is_project_file = Some(&path) == self.project_file.as_ref();
            if !is_project_file && !self.env_files.contains_key(&path) {
                self.env_files.insert(path.clone(), entries(&path, compose, sketch)?);
            }
            env_files.push((!is_project_file).then_some(path));
        }
        Ok(env_files)
    }

    /// The lines of an `env_file`, or for `None` those of the project's `.env`.
    pub(super) fn lines_of(&self, path: Option<&Path>) -> &[Entry] {
        match path {
            Some(path) => self.env_files.get(path).map_or(&[], Vec::as_slice),
            None => &self.project,
        }
    }

    fn entries(&self) -> impl Iterator<Item = &Entry> {
        let own = self.services.values().map(|service| &service.environment);
        own.chain(self.env_files.values()).chain([&self.project]).flatten()
    }

    /// The keys that stand alone, and so pass on a value only if there is one.
    pub(super) fn bare_keys(&self) -> BTreeSet<&str> {
        self.entries()
            .filter(|entry| entry.value.is_none())
            .map(|entry| entry.key.as_str())
            .collect()
    }

    /// Each `${NAME}` of each file.
    pub(super) fn uses(&self) -> Vec<&Use> {
        let values = self.entries().filter_map(|entry| entry.value.as_deref());
        values.chain([self.others.as_slice()]).flat_map(interpolation::uses).collect()
    }

    /// A path with its simple `${NAME}`s filled in. If that misses, the file's values still come from Compose.
    fn fill_in(&self, path: &str) -> String {
        let text = |parts: &[Part]| match parts {
            [Part::Text(text)] => Some(text.clone()),
            _ => None,
        };
        let value = |used: &Use| {
            let line = self.project.iter().rfind(|entry| entry.key == used.name);
            let default = || match &used.operation {
                Operation::Default(parts) => text(parts),
                _ => None,
            };
            std::env::var(&used.name).ok().or_else(|| text(line?.value.as_ref()?)).or_else(default)
        };
        let filled = interpolation::parse(path).into_iter().flatten().map(|part| match part {
            Part::Text(text) => text,
            Part::Use(used) => value(&used).unwrap_or_default(),
        });
        filled.collect()
    }
}

fn entries(path: &Path, compose: &Compose, sketch: &mut Sketch) -> Result<Vec<Entry>> {
    let source = Source::open(path, &shown(path, &compose.folder))?;
    dotenv::entries(&source, sketch, |value| dotenv::parse(value, |_| true))
}

fn unread_sample(folder: &Path) -> Option<String> {
    let samples = [".env.example", ".env.sample", ".env.template", ".env.dist", "example.env"];
    let sample = samples.into_iter().find(|name| folder.join(name).is_file())?;
    Some(format!(
        "there is no .env, and Compose does not read {sample}; to take its values, delete varlace.toml and \
         .varlace/, and repeat this with --env-file {sample}"
    ))
}
