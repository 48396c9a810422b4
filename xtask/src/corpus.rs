//! Runs the engine on real Railway projects.
//!
//! Each is a JSON file with `services`, from name to key to value, and `shared`, from key to value.

use std::collections::BTreeMap;
use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use serde::Deserialize;
use varlace::{AddService, Change, Dialect, Engine, Environment, Kind};

#[derive(Deserialize)]
struct Project {
    services: BTreeMap<String, BTreeMap<String, String>>,
    #[serde(default)]
    shared: BTreeMap<String, String>,
}

pub(crate) fn run(folder: &Path) -> Result<()> {
    let entries =
        fs::read_dir(folder).with_context(|| format!("cannot read {}", folder.display()))?;
    let mut paths: Vec<PathBuf> = entries.map(|entry| Ok(entry?.path())).collect::<Result<_>>()?;
    paths.retain(|path| path.extension().is_some_and(|extension| extension == "json"));
    paths.sort();
    ensure!(!paths.is_empty(), "{} has no .json file", folder.display());

    let engine = Engine::new(Dialect::railway());
    for path in &paths {
        report(&engine, path).with_context(|| format!("in {}", path.display()))?;
    }
    println!("{} projects loaded, checked and resolved", paths.len());
    Ok(())
}

fn report(engine: &Engine, path: &Path) -> Result<()> {
    let name = path.file_stem().unwrap_or_default().to_string_lossy();
    let text = fs::read_to_string(path)?;
    let project: Project = serde_json::from_str(text.trim_start_matches('\u{feff}'))?;
    let services = project.services.len();
    let variables: usize =
        project.services.values().chain([&project.shared]).map(BTreeMap::len).sum();

    let environment =
        engine.apply(&Environment::new(&*name, "production"), changes(project))?.into_environment();
    let problems = engine.check(&environment);
    let mut blocked = 0;
    for (service, _) in environment.services() {
        let foreseen = problems
            .errors
            .iter()
            .flat_map(|error| error.breaks())
            .any(|name| name.service == service);
        let fails = engine.resolve(&environment, service).is_err();
        ensure!(fails == foreseen, "the check and the release of {service} disagree");
        blocked += usize::from(fails);
    }

    let (errors, warnings) = (problems.errors.len(), problems.warnings.len());
    println!(
        "{name}: {services} services ({blocked} blocked), {variables} variables, {errors} errors, {warnings} warnings"
    );
    for (severity, list) in [("error", &problems.errors), ("warning", &problems.warnings)] {
        list.iter().for_each(|problem| println!("  {severity}[{}]: {problem}", problem.code()));
    }
    Ok(())
}

fn changes(project: Project) -> Vec<Change> {
    let apps = project.services.into_iter().map(|(name, variables)| {
        (AddService::new(&name).port(8080).domain(format!("{name}.example")), name, variables)
    });
    let shared = (AddService::new("shared").kind(Kind::Group), "shared".to_owned(), project.shared);
    let mut changes = Vec::new();
    for (add, name, variables) in apps.chain([shared]) {
        changes.push(add.into());
        changes.extend(variables.into_iter().map(|(key, value)| Change::set(&name, key, value)));
    }
    changes
}
