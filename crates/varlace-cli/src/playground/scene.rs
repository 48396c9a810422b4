//! What is saved. A project is read for each question, so the page follows its files.

use std::path::PathBuf;

use serde::Serialize;
use varlace::{Dialect, Engine, Environment};
use varlace_local::{Keyring, Loaded, Project, Result, head_commit};

use super::question::Question;
use super::sample;

/// What the command line chose.
pub(crate) struct Scene {
    /// The project's folder. Without one, it is the sample.
    pub(crate) folder: Option<PathBuf>,
    pub(crate) environment: String,
    pub(crate) has_local_values: bool,
    pub(crate) commit: Option<String>,
    /// Keeps the sample's draws, and those of edits, the same from one question to the next.
    pub(crate) seed: u64,
}

/// What is shown, and what else can be. The page has this even if the environment does not load.
#[derive(Default, Serialize)]
pub(super) struct Choices {
    project: String,
    environment: String,
    environments: Vec<String>,
    dialect: String,
    dialects: Vec<&'static str>,
    /// Whether the user's local values count, if there may be any.
    local: Option<bool>,
}

/// One environment, without the page's edits.
pub(super) struct Saved<'a> {
    pub(super) engine: Engine,
    pub(super) environment: &'a Environment,
    pub(super) commit: Option<String>,
    /// The sample has no files.
    pub(super) files: Option<&'a Loaded<'a>>,
}

impl Scene {
    /// Gives `show` what the question is about, and fills in the `choices` as far as it gets.
    pub(super) fn read<T>(
        &self,
        question: &Question,
        choices: &mut Choices,
        show: impl FnOnce(&Saved<'_>) -> Result<T>,
    ) -> Result<T> {
        let Some(folder) = &self.folder else { return self.read_sample(question, choices, show) };
        choices.environment = question.environment.as_ref().unwrap_or(&self.environment).clone();
        let project = Project::open(folder, Keyring::of_user()?)?;
        choices.dialect = project.dialect_name().to_owned();
        choices.environments = project.environments()?.into_keys().collect();
        choices.environments.retain(|name| !name.contains('*'));
        // A preview that has no state yet is in no list.
        if !choices.environments.contains(&self.environment) {
            choices.environments.push(self.environment.clone());
        }

        let mut loaded = project.load(&choices.environment)?;
        choices.project.clone_from(&loaded.environment().project);
        let counts_local = question.local.unwrap_or(self.has_local_values);
        choices.local = Some(counts_local);
        if counts_local {
            loaded = loaded.with_local()?;
            choices.local = loaded.local().next().map(|_| true);
        }
        show(&Saved {
            engine: project.engine().clone().with_seed(self.seed),
            environment: loaded.environment(),
            // Without git, only a value that references the commit fails, and it says so.
            commit: self.commit.clone().or_else(|| head_commit(project.root()).ok().flatten()),
            files: Some(&loaded),
        })
    }

    fn read_sample<T>(
        &self,
        question: &Question,
        choices: &mut Choices,
        show: impl FnOnce(&Saved<'_>) -> Result<T>,
    ) -> Result<T> {
        let name = Dialect::PRESETS.into_iter().find(|name| *name == question.dialect);
        let name = name.unwrap_or("standard");
        let engine = Engine::new(Dialect::preset(name).unwrap_or_default()).with_seed(self.seed);
        let environment = sample::environment(&engine)?;
        *choices = Choices {
            project: environment.project.clone(),
            environment: environment.name.clone(),
            environments: vec![environment.name.clone()],
            dialect: name.to_owned(),
            dialects: Dialect::PRESETS.into(),
            local: None,
        };
        show(&Saved { engine, environment: &environment, commit: self.commit.clone(), files: None })
    }
}
