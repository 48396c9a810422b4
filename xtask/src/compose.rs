//! Moves real Compose projects in, and holds the outcome to what Compose itself says of them.

use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::{Context, Result, ensure};
use serde_json::Value as Json;
use varlace::redact::{is_harmless, names_a_secret};
use varlace::{Address, Plan};
use varlace_local::{
    DEFAULT_ENVIRONMENT, Editor, InitOptions, Keyring, Project, Value, init_from, masks_a_word,
};

const FILES: [&str; 4] =
    ["compose.yaml", "compose.yml", "docker-compose.yml", "docker-compose.yaml"];
const NEW_PASSWORD: &str = "anotherPassword4471";

/// By service and key.
type Texts = BTreeMap<Address, String>;

/// Each folder in `folder` is a project. Nothing is written there.
pub(crate) fn run(folder: &Path) -> Result<()> {
    let entries =
        fs::read_dir(folder).with_context(|| format!("cannot read {}", folder.display()))?;
    let folders = entries.map(|entry| Ok(entry?.path())).collect::<Result<BTreeSet<PathBuf>>>()?;
    let file_in =
        |folder: &PathBuf| FILES.iter().map(|name| folder.join(name)).find(|file| file.exists());
    let (mut projects, mut shared, mut failed) = (0, 0, 0);
    for file in folders.iter().filter_map(file_in) {
        projects += 1;
        match check(&file) {
            Ok(passwords) => shared += passwords,
            Err(error) => {
                println!("{}: FAILED: {error:#}", file.display());
                failed += 1;
            }
        }
    }
    println!("{projects} projects, {failed} failed, with {shared} shared secrets");
    ensure!(failed == 0, "not every project moved in whole");
    ensure!(shared > 0, "no project in {} has a shared secret to check", folder.display());
    Ok(())
}

struct MovedIn {
    folder: tempfile::TempDir,
    keys: tempfile::TempDir,
}

/// Gives the number of secrets that several services have.
fn check(file: &Path) -> Result<usize> {
    let moved = MovedIn { folder: tempfile::tempdir()?, keys: tempfile::tempdir()? };
    let options = InitOptions { files: &[file.to_owned()], ..InitOptions::default() };
    let done = init_from(moved.folder.path(), moved.keyring(), DEFAULT_ENVIRONMENT, options)?;
    ensure!(done.problems.is_empty(), "it has problems: {:?}", done.problems);

    let (theirs, ours) = (of_compose(file, None)?, moved.texts()?);
    for (address, text) in &theirs {
        ensure!(ours.get(address).map_or("", String::as_str) == text, "{address} has another text");
    }
    check_config(&fs::read_to_string(moved.folder.path().join("varlace.toml"))?, &theirs)?;

    let (mut shared, mut old_texts) = (0, BTreeSet::new());
    for secret in done.secret.iter().filter(|secret| names_a_secret(&secret.key)) {
        let before = moved.texts()?;
        let plans = moved.change(secret)?;
        let after = moved.texts()?;
        let mut had_it = changed(&theirs, &before, &after);
        // Compose knows who has a `${NAME}`, even where another has the same text.
        for name in after.keys().filter(|name| {
            name.service() == Some(varlace_local::COMPOSE_GROUP)
                && after.get(name) == after.get(secret)
        }) {
            had_it.extend(changed(&theirs, &theirs, &of_compose(file, Some(&name.key))?));
        }
        for plan in &plans {
            let redeployed =
                BTreeSet::from_iter(plan.redeploy().iter().flatten().map(String::as_str));
            ensure!(
                had_it.is_subset(&redeployed),
                "a change to {secret} does not redeploy all of {had_it:?}"
            );
        }
        shared += usize::from(had_it.len() > 1);
        old_texts.extend(before.get(secret).cloned());
    }
    for (address, text) in moved.texts()? {
        let has_it = |old: &String| {
            names_a_secret(&address.key) && text == *old || text.contains(&format!(":{old}@"))
        };
        ensure!(!old_texts.iter().any(has_it), "{address} has a password that was changed");
    }
    let (variables, secrets) = (theirs.len(), done.secret.len());
    println!("{}: {variables} variables, {secrets} secrets, {shared} shared", file.display());
    Ok(shared)
}

fn check_config(config: &str, theirs: &Texts) -> Result<()> {
    for (address, text) in theirs {
        let is_secret = names_a_secret(&address.key)
            && !is_harmless(&address.key, text)
            && !text.starts_with("/run/secrets/");
        // A password such as `gitea` is also the name of its user, its database and its app.
        let is_about_a_secret =
            |line: &&str| line.split(' ').next().is_some_and(names_a_secret) || line.contains('@');
        let mut lines =
            config.lines().filter(|line| !masks_a_word(text) || is_about_a_secret(line));
        let forms = [format!("\"{text}\""), format!(":{text}@")];
        let has_it = |line: &str| {
            if masks_a_word(text) {
                forms.iter().any(|form| line.contains(form))
            } else {
                line.contains(text)
            }
        };
        ensure!(!is_secret || !lines.any(has_it), "the config has the text of {address}");
    }
    Ok(())
}

/// The services in which one of Compose's variables differs.
fn changed<'a>(theirs: &'a Texts, before: &Texts, after: &Texts) -> BTreeSet<&'a str> {
    let differing = theirs.keys().filter(|address| before.get(address) != after.get(address));
    differing.filter_map(Address::service).collect()
}

/// With a new value for the `${NAME}` that is `renewed`.
fn of_compose(file: &Path, renewed: Option<&str>) -> Result<Texts> {
    let output = Command::new("docker-compose")
        .args(["--profile=*", "config", "--format=json"])
        .envs(renewed.map(|name| (name, NEW_PASSWORD)))
        .current_dir(file.parent().context("it has no folder")?)
        .output()
        .context("cannot run docker-compose")?;
    ensure!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
    let config: Json = serde_json::from_slice(&output.stdout)?;
    let fields = |json: &Json, name: &str| {
        json.get(name).and_then(Json::as_object).cloned().unwrap_or_default()
    };
    let mut texts = Texts::new();
    for (name, service) in fields(&config, "services") {
        let slug = name.to_lowercase().replace(['_', '.'], "-");
        for (key, text) in fields(&service, "environment") {
            texts.extend(
                text.as_str()
                    .map(|text| (Address::new(Some(&slug), &key), text.replace("$$", "$"))),
            );
        }
    }
    Ok(texts)
}

impl MovedIn {
    fn keyring(&self) -> Keyring {
        Keyring::in_folder(self.keys.path())
    }

    fn texts(&self) -> Result<Texts> {
        let project = Project::open(self.folder.path(), self.keyring())?;
        let loaded = project.load(DEFAULT_ENVIRONMENT)?.with_local()?;
        let mut texts = Texts::new();
        for (service, _) in loaded.environment().services() {
            for (key, value) in loaded.release_to_run(service, None)?.iter() {
                texts.insert(Address::new(Some(service), key), value.expose().to_owned());
            }
        }
        Ok(texts)
    }

    /// Rotates a secret if it is a draw, and then sets it. Gives the plans.
    fn change(&self, secret: &Address) -> Result<Vec<Plan>> {
        let editor =
            || Editor::open(self.folder.path(), self.keyring()).map(|editor| editor.force(true));
        let mut plans = Vec::from_iter(editor()?.rotate(DEFAULT_ENVIRONMENT, secret).ok());
        let text = format!("{NEW_PASSWORD}-{secret}").into();
        let value = Value { address: secret.clone(), text, literal: true, secret: None };
        plans.push(editor()?.set(DEFAULT_ENVIRONMENT, &[value])?.plan);
        Ok(plans)
    }
}
