//! `init --from`: writes a sketch as a config, a state and the user's local values, all or none.

use std::collections::BTreeMap;
use std::path::Path;

use varlace::{Address, Kept, Kind, Options, Set};

use super::gate::{Draft, Editor};
use super::values::Value;
use crate::config::check_environment_name;
use crate::init::{Content, InitOptions, Sketch, lock_without_config, sketch};
use crate::load::{configure, draws};
use crate::local::LocalFile;
use crate::state::{Slot, State};
use crate::store::{CONFIG, state_file};
use crate::{Diagnostic, Error, Keyring, Loaded, Project, Result, Source};

/// What `init --from` did.
#[derive(Debug, Default)]
#[non_exhaustive]
pub struct Initialised {
    /// The services, each with its kind.
    pub services: Vec<(String, Kind)>,
    /// How many values the config has.
    pub plain: usize,
    /// The variables whose values are in the state.
    pub secret: Vec<Address>,
    /// Those that must be set before their services can be released.
    pub required: Vec<Address>,
    /// Those that have no value, and can do without.
    pub optional: Vec<Address>,
    /// Those that have a value from the user's shell, as a local one.
    pub local: Vec<Address>,
    /// What was not carried over, or not as it was.
    pub notes: Vec<String>,
    /// The command that starts the containers of a Compose project.
    pub start_command: Option<String>,
    /// Any other problem that `check` would find.
    pub problems: Vec<Diagnostic>,
}

/// Makes a project in `folder` from the files of another tool. Its secrets become those of `environment`.
pub fn init_from(
    folder: &Path,
    keyring: Keyring,
    environment: &str,
    options: InitOptions<'_>,
) -> Result<Initialised> {
    check_environment_name(environment)?;
    let files = lock_without_config(folder)?;
    if let Some(name) = files.with_state()?.first() {
        return Err(Error::new("exists", format!("there is a {} here already", state_file(name)))
            .with_help("restore its config, or move .varlace/ away"));
    }
    let sketch = sketch(&files.root, options)?;
    let config = sketch.config(&files.root, environment);
    let keyring = keyring.kept_outside_root(&files.root);
    let editor = Editor::of(Project::new(files, Source::new(CONFIG, &config), keyring)?);
    let project = editor.project();

    let loaded = Loaded::new(project, first_state(project, &sketch, environment)?)?;
    let local = local_values(&loaded, &sketch)?.render(project)?;
    let mut done = report(sketch);
    let found = project.engine.check(loaded.environment());
    let problems =
        found.errors.iter().chain(&found.warnings).filter(|problem| problem.code() != "unset");
    done.problems = problems.map(|problem| loaded.diagnose(problem)).collect();

    let local = Vec::from_iter(local.map(|text| (environment, Some(text))));
    let draft =
        Draft { config: Some(config), states: vec![loaded.state], local, ..Draft::default() };
    editor.force(true).save(draft).map(|()| done)
}

fn first_state(project: &Project, sketch: &Sketch, environment: &str) -> Result<State> {
    let mut state = State::empty(environment);
    let (_, configured) = configure(project, &state, &Kept::DrawNow)?;
    for (slot, drawn) in draws(&configured) {
        let own = sketch.get(&slot.address).and_then(|variable| match &variable.content {
            Content::Password(text) => Some(text.as_str()),
            _ => None,
        });
        if let Some(text) = own.or(drawn) {
            state.put(slot, text.into());
        }
    }
    let mut secrets = BTreeMap::new();
    for (address, variable) in sketch.all() {
        let is_typed_secret = variable.is_secret && matches!(variable.content, Content::Value(_));
        if is_typed_secret && let Some(text) = variable.written(&address) {
            secrets.insert(address, text);
        }
    }
    let changes = secrets.iter().map(|(address, text)| {
        Set::new(address.service().unwrap_or_default(), &address.key, text.as_str())
            .secret(true)
            .into()
    });
    let evaluated = project.engine.evaluate(&configured, changes, Options::default())?;
    for address in secrets.into_keys() {
        if let Some(variable) = evaluated.stored(&address) {
            state.put(Slot::set(address), variable.clone());
        }
    }
    Ok(state)
}

/// Any that the user has from an earlier project in this folder stay.
fn local_values(loaded: &Loaded<'_>, sketch: &Sketch) -> Result<LocalFile> {
    let mut file = LocalFile::read(loaded.project, &loaded.state.environment)?;
    let mut values = Vec::new();
    for (address, variable) in sketch.all() {
        if let Some(text) = &variable.local {
            values.push(Value { address, text: text.as_str().into(), literal: true, secret: None });
        }
    }
    for (address, variable) in loaded.evaluated(&values)? {
        file.put(&loaded.state, &address, variable);
    }
    Ok(file)
}

fn report(sketch: Sketch) -> Initialised {
    let mut done = Initialised::default();
    for (address, variable) in sketch.all() {
        done.local.extend(variable.local.is_some().then(|| address.clone()));
        match variable.content {
            Content::Value(_) if !variable.is_secret => done.plain += 1,
            Content::Value(_) | Content::Password(_) => done.secret.push(address),
            Content::Required => done.required.push(address),
            Content::Optional => done.optional.push(address),
            Content::Withheld => {}
        }
    }
    done.services =
        sketch.services.into_iter().map(|(name, service)| (name, service.settings.kind)).collect();
    Initialised { notes: sketch.notes, start_command: sketch.start_command, ..done }
}
