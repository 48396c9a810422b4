//! A project's files, on disk or in a commit. A write leaves all of a change or none.

mod commit;
mod disk;
mod git;
mod journal;
mod lost;
mod unmerged;

use std::collections::{BTreeMap, BTreeSet};
use std::fs::{self, File};
use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::sync::{Arc, OnceLock};

use self::commit::Commit;
pub(crate) use self::disk::remove_if_there;
pub(crate) use self::git::Repository;
pub use self::git::head_commit;
use self::journal::Journal;
use crate::config::is_environment_name;
use crate::{Diagnostic, Error, Result, Source};

pub(crate) const CONFIG: &str = "varlace.toml";
const FOLDER: &str = ".varlace";

/// By file, its text, or `None` for no file.
pub(crate) type Texts = BTreeMap<String, Option<String>>;

pub(crate) fn state_file(environment: &str) -> String {
    format!("{FOLDER}/{environment}.state")
}

/// The user's own values. Git ignores each file of `.varlace/` that starts with a dot.
pub(crate) fn local_file(environment: &str) -> String {
    format!("{FOLDER}/.{environment}.local")
}

/// Whether a write may replace this file, and so restore it.
fn is_own_file(name: &str) -> bool {
    name == CONFIG || in_folder(name).is_some_and(holds_values)
}

/// Whether this file of `.varlace/` is a state, or has local values.
fn holds_values(file: &str) -> bool {
    environment_of(file).or(local_environment_of(file)).is_some()
}

/// The environment whose state this file of `.varlace/` is.
fn environment_of(file: &str) -> Option<&str> {
    file.strip_suffix(".state").filter(|name| is_environment_name(name))
}

fn local_environment_of(file: &str) -> Option<&str> {
    file.strip_prefix('.')?.strip_suffix(".local").filter(|name| is_environment_name(name))
}

fn environment_at(name: &str) -> Option<&str> {
    environment_of(in_folder(name)?)
}

fn in_folder(name: &str) -> Option<&str> {
    name.strip_prefix(FOLDER)?.strip_prefix('/')
}

pub(crate) fn absolute(folder: &Path) -> Result<PathBuf> {
    folder.canonicalize().map_err(|error| Error::io("open", &folder.display().to_string(), &error))
}

/// The folder of the nearest config, at `folder` or above it.
pub(crate) fn find_root(folder: &Path) -> Result<Option<PathBuf>> {
    let folder = absolute(folder)?;
    Ok(folder.ancestors().find(|folder| folder.join(CONFIG).exists()).map(Path::to_owned))
}

/// A project's folder, as it is or as it was in a commit.
#[derive(Clone, Debug)]
pub(crate) struct Files {
    pub(crate) root: PathBuf,
    version: Version,
    /// The states that git's `HEAD` has, once they are asked for.
    committed: OnceLock<Result<BTreeMap<String, String>>>,
}

#[derive(Clone, Debug)]
enum Version {
    Disk {
        /// The true texts of the files that a write left changed when it was cut off.
        to_restore: Texts,
        _lock: Arc<File>,
    },
    Commit(Arc<Commit>),
}

impl Files {
    /// Waits for the lock, which is on the folder itself. A writer has it alone.
    pub(crate) fn lock(root: PathBuf, to_write: bool) -> Result<Self> {
        let lock = lock_folder(&root, to_write)
            .map_err(|error| Error::io("lock", &root.display().to_string(), &error))?;
        let to_restore = Journal::left_in(&root)?.to_restore(&root)?;
        let version = Version::Disk { to_restore, _lock: Arc::new(lock) };
        Ok(Self { root, version, committed: OnceLock::new() })
    }

    pub(crate) fn at(&self, revision: &str) -> Result<Self> {
        let repository = self.repository()?;
        let id = repository.commit(&format!("{revision}^{{commit}}"))?;
        let id = id.ok_or_else(|| repository.unknown(revision))?;
        let version = Version::Commit(Arc::new(Commit::new(repository, id)));
        Ok(Self { root: self.root.clone(), version, committed: OnceLock::new() })
    }

    pub(crate) fn is_on_disk(&self) -> bool {
        matches!(self.version, Version::Disk { .. })
    }

    pub(crate) fn read(&self, name: &str) -> Result<Option<Source>> {
        match &self.version {
            Version::Commit(commit) => commit.read(&self.root, name),
            Version::Disk { to_restore, .. } => match to_restore.get(name) {
                Some(text) => Ok(text.as_ref().map(|text| Source::new(name, text))),
                None => disk::read(&self.root, name),
            },
        }
    }

    /// A warning, if the disk has part of a write that was cut off.
    pub(crate) fn cut_off(&self) -> Option<Diagnostic> {
        let Version::Disk { to_restore, .. } = &self.version else { return None };
        let names: Vec<&str> = to_restore.keys().map(String::as_str).collect();
        let message =
            format!("a write was cut off, and left a part of itself in {}", names.join(", "));
        let help = "do not commit that; `varlace apply` or any other write undoes it";
        (!names.is_empty()).then(|| Diagnostic::new("cut_off", message).with_help(help))
    }

    /// The files that were read from the disk, since the commit cannot have them.
    pub(crate) fn outside_git(&self) -> BTreeSet<String> {
        match &self.version {
            Version::Commit(commit) => commit.outside(),
            Version::Disk { .. } => BTreeSet::new(),
        }
    }

    /// The environments that have a state file.
    pub(crate) fn with_state(&self) -> Result<BTreeSet<String>> {
        let to_restore = match &self.version {
            Version::Commit(commit) => return Ok(commit.states(&self.root)?.into_keys().collect()),
            Version::Disk { to_restore, .. } => to_restore,
        };
        let files = disk::list(&self.root)?;
        let mut environments: BTreeSet<&str> =
            files.iter().filter_map(|file| environment_of(file)).collect();
        for (name, text) in to_restore {
            match (environment_at(name), text) {
                (Some(environment), Some(_)) => environments.insert(environment),
                (Some(environment), None) => environments.remove(environment),
                (None, _) => continue,
            };
        }
        Ok(environments.into_iter().map(str::to_owned).collect())
    }

    /// The environments in which the user has local values. A preview may have those, and no state.
    pub(crate) fn with_local_values(&self) -> Result<BTreeSet<String>> {
        let files = disk::list(&self.root)?;
        Ok(files.iter().filter_map(|file| local_environment_of(file)).map(str::to_owned).collect())
    }

    /// Gives the files these texts, all or none. One that has its text already is not touched.
    pub(crate) fn write(&self, texts: Texts) -> Result<()> {
        if let Version::Disk { to_restore, .. } = &self.version {
            journal::restore(&self.root, to_restore)?;
        }
        self.clear_marks()?;
        for (name, _) in texts.iter().filter(|(_, text)| text.is_none()) {
            environment_at(name).map_or(Ok(()), |environment| self.mark_removed(environment))?;
        }
        let journal = Journal::of(&self.root, texts)?;
        if journal.is_empty() {
            return Ok(());
        }
        disk::prepare(&self.root)?;
        journal.write(&self.root)
    }
}

/// Waits for a lock on a folder, which lasts as long as the result.
pub(crate) fn lock_folder(path: &Path, alone: bool) -> io::Result<File> {
    let folder = File::open(path)?;
    if alone { folder.lock() } else { folder.lock_shared() }?;
    Ok(folder)
}

/// Makes a file atomically, and returns once it and any new folders above it are on disk.
pub(crate) fn write_durably(
    path: &Path,
    text: &str,
    options: &atomic_write_file::OpenOptions,
) -> io::Result<()> {
    let new_folders = path.ancestors().skip(1).take_while(|folder| !folder.exists()).count();
    path.parent().map_or(Ok(()), fs::create_dir_all)?;
    for parent in path.ancestors().skip(2).take(new_folders) {
        File::open(parent)?.sync_all()?;
    }
    let mut file = options.open(path)?;
    file.write_all(text.as_bytes())?;
    file.commit()
}
