//! One file on disk. Its new text is first staged out of git's sight, and then put in its place.

use std::fs::{self, File};
use std::io::{self, Write};
use std::os::unix::fs::{MetadataExt, fchown};
use std::path::{Path, PathBuf};

use super::{CONFIG, FOLDER, holds_values};
use crate::{Error, Result, Source};

const STAGED: &str = "staged";
/// It ignores itself too, so nobody has to commit it.
const IGNORE_FILE: &str = ".varlace/.gitignore";
const IGNORED: &str = "/.*\n/pending\n";

pub(super) fn read(root: &Path, name: &str) -> Result<Option<Source>> {
    let path = root.join(name);
    match path.symlink_metadata() {
        // Only a file that is surely absent may count as absent: that leads to new draws.
        Err(error) if error.kind() == io::ErrorKind::NotFound => Ok(None),
        _ => Source::open(&path, name).map(Some),
    }
}

/// The names of the files in `.varlace/`.
pub(super) fn list(root: &Path) -> Result<Vec<String>> {
    let entries = match fs::read_dir(root.join(FOLDER)) {
        Err(error) if error.kind() == io::ErrorKind::NotFound => return Ok(Vec::new()),
        entries => entries.and_then(Iterator::collect::<io::Result<Vec<_>>>),
    };
    let entries = entries.map_err(|error| Error::io("read", FOLDER, &error))?;
    Ok(entries.iter().map(|entry| entry.file_name().display().to_string()).collect())
}

/// Makes `.varlace/`, and has git ignore local values, and what a write keeps there for a moment.
pub(super) fn prepare(root: &Path) -> Result<()> {
    if !root.join(FOLDER).exists() {
        let made = fs::create_dir(root.join(FOLDER)).and_then(|()| File::open(root)?.sync_all());
        made.map_err(|error| Error::io("write", FOLDER, &error))?;
    }
    let mut text = read(root, IGNORE_FILE)?.map(|source| source.text).unwrap_or_default();
    if text.contains(IGNORED) {
        return Ok(());
    }
    if !text.is_empty() && !text.ends_with('\n') {
        text.push('\n');
    }
    fs::write(root.join(IGNORE_FILE), text + IGNORED)
        .map_err(|error| Error::io("write", IGNORE_FILE, &error))
}

/// Whether this file of `.varlace/` is a text that was never put in its place.
pub(super) fn is_leftover(file: &str) -> bool {
    let Some((name, ending)) = file.strip_prefix('.').and_then(|rest| rest.rsplit_once('.')) else {
        return false;
    };
    let is_ours = name == CONFIG || name == "pending" || holds_values(name);
    is_ours && ending == STAGED
}

/// A file of the project. If it is a link, its target is what gets written.
pub(super) struct Target<'a> {
    name: &'a str,
    link: PathBuf,
    path: PathBuf,
    staged: PathBuf,
}

impl<'a> Target<'a> {
    pub(super) fn new(root: &Path, name: &'a str) -> Self {
        let link = root.join(name);
        let path = link.canonicalize().unwrap_or_else(|_| link.clone());
        let (own, beside) = (root.join(FOLDER), path.parent().unwrap_or(root));
        // A rename cannot cross file systems.
        let device = |folder: &Path| folder.metadata().map(|metadata| metadata.dev()).ok();
        let folder = if device(&own) == device(beside) { &own } else { beside };
        let file = link.file_name().unwrap_or_default().display();
        let staged = folder.join(format!(".{file}.{STAGED}"));
        Self { name, link, path, staged }
    }

    pub(super) fn is_staged(&self) -> bool {
        self.staged.exists()
    }

    /// Writes the text that it is to have, with its mode. `None` says that it is to go.
    pub(super) fn stage(&self, text: Option<&str>) -> Result<()> {
        let Some(text) = text else { return Ok(()) };
        let write = || {
            remove_if_there(&self.staged)?;
            let mut file = File::create_new(&self.staged)?;
            if let Ok(old) = self.path.metadata() {
                // Only root may keep another's ownership, and only root needs to.
                let _ = fchown(&file, Some(old.uid()), Some(old.gid()));
                file.set_permissions(old.permissions())?;
            }
            file.write_all(text.as_bytes())?;
            file.sync_all()
        };
        write().map_err(|error| Error::io("write", self.name, &error))
    }

    /// Does what was staged, in one step, and returns once that is on disk.
    pub(super) fn put(&self, text: Option<&str>) -> Result<()> {
        let (done, changed) = match text {
            Some(_) => (fs::rename(&self.staged, &self.path), &self.path),
            None => (remove_if_there(&self.link), &self.link),
        };
        let folder = changed.parent().unwrap_or(changed);
        done.and_then(|()| File::open(folder)?.sync_all())
            .map_err(|error| Error::io("write", self.name, &error))
    }

    pub(super) fn write(&self, text: Option<&str>) -> Result<()> {
        self.stage(text)?;
        self.put(text)
    }
}

pub(crate) fn remove_if_there(path: &Path) -> io::Result<()> {
    match fs::remove_file(path) {
        Err(error) if error.kind() == io::ErrorKind::NotFound => Ok(()),
        removed => removed,
    }
}
