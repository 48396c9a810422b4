//! A new project: from nothing, or from the files of another tool.
//!
//! A reader makes a [`Sketch`] of the files. The `passes` then find its databases, its wiring and its
//! secrets, and `config` writes it as TOML.

mod comments;
mod compose;
mod config;
mod dotenv;
mod interpolation;
mod overrides;
mod passes;
mod piece;
mod railway;
mod scope;
mod sketch;

use std::path::{Path, PathBuf};

use atomic_write_file::AtomicWriteFile;

use self::compose::Inputs;
pub(crate) use self::sketch::{Content, Sketch};
use crate::store::{CONFIG, Files, absolute, write_durably};
use crate::{Error, Result, Said, Source};

/// What to make a project of.
#[derive(Clone, Copy, Debug, Default)]
pub struct InitOptions<'a> {
    /// A Compose file and any to lay over it, or one `.env` file, or one Railway template.
    pub files: &'a [PathBuf],
    /// The file that Compose is to read in place of `.env`.
    pub env_file: Option<&'a Path>,
    /// The keys that are plain or secret, whatever they look like.
    pub said: Said<'a>,
}

/// Writes a small working config into `folder`, unless it has one.
pub fn init(folder: &Path) -> Result<PathBuf> {
    let files = lock_without_config(folder)?;
    let name = toml_edit::Value::from(project_name(&files.root));
    let text = format!("project = {name}\n{}", include_str!("starter.toml"));
    let path = files.root.join(CONFIG);
    write_durably(&path, &text, &AtomicWriteFile::options())
        .map_err(|error| Error::io("write", CONFIG, &error))?;
    Ok(path)
}

pub(crate) fn lock_without_config(folder: &Path) -> Result<Files> {
    let files = Files::lock(absolute(folder)?, true)?;
    if files.read(CONFIG)?.is_some() {
        return Err(Error::new("exists", format!("there is a {CONFIG} here already"))
            .with_help("to start again, move it and .varlace/ away"));
    }
    Ok(files)
}

fn project_name(root: &Path) -> String {
    root.file_name().map_or("project".to_owned(), |name| name.display().to_string())
}

/// Reads the files, each kind by its own reader.
pub(crate) fn sketch(root: &Path, options: InitOptions<'_>) -> Result<Sketch> {
    let Some(first) = options.files.first() else {
        return Err(Error::new("usage", "name a file to start from"));
    };
    let source = open(first)?;
    let is_yaml = first.extension().is_some_and(|ending| ending == "yaml" || ending == "yml");
    let has_services = source.text.lines().any(|line| line.trim_end() == "services:");
    if is_yaml || has_services {
        return of_compose(root, options);
    }
    if options.files.len() > 1 || options.env_file.is_some() {
        let message = format!("{} is no Compose file, so it goes with no other", source.name);
        return Err(Error::new("usage", message));
    }
    let mut sketch = if source.text.trim_start().starts_with(['{', '[']) {
        railway::read(&source)?
    } else {
        dotenv::read(&source)?
    };
    finish(&mut sketch, &source.name, options.said)?;
    Ok(sketch)
}

fn of_compose(root: &Path, options: InitOptions<'_>) -> Result<Sketch> {
    let inputs = Inputs::new(options.files, options.env_file)?;
    let first_alone = inputs.first_alone();
    let mut sketch = compose::read(root, inputs)?;
    finish(&mut sketch, "the Compose project", options.said)?;
    if let Some(inputs) = first_alone {
        let mut base = compose::read(root, inputs).ok();
        if let Some(base) = &mut base {
            passes::run(base, options.said);
        }
        sketch.lay_over(base);
    }
    Ok(sketch)
}

fn finish(sketch: &mut Sketch, source: &str, said: Said<'_>) -> Result<()> {
    said.check(source, |key| sketch.all().any(|(address, _)| address.key == *key))?;
    passes::run(sketch, said);
    Ok(())
}

fn open(path: &Path) -> Result<Source> {
    let source = Source::open(path, &path.display().to_string())?;
    source.text_to_parse()?;
    Ok(source)
}

fn bad_import(message: impl Into<String>) -> Error {
    Error::new("bad_import", format!("{}, so nothing was written", message.into()))
}

/// A note that names `items`, if there are any.
fn listing(what: &str, items: impl IntoIterator<Item = impl ToString>) -> Option<String> {
    let items = Vec::from_iter(items.into_iter().map(|item| item.to_string()));
    (!items.is_empty()).then(|| format!("{what}: {}", items.join(", ")))
}
