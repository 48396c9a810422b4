//! Reads a project's files, and writes them so that a crash leaves all of a change or none.

use std::collections::BTreeMap;
use std::fs::{self, File};
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use atomic_write_file::AtomicWriteFile;
use serde::{Deserialize, Serialize};

use crate::config::is_environment_name;
use crate::{Error, Result, Source, git};

pub(crate) const CONFIG: &str = "varlace.toml";
const FOLDER: &str = ".varlace";
/// A change to several files. Writing it is what commits the change, and it is deleted once they have it.
const JOURNAL: &str = ".varlace/pending";

pub(crate) fn state_file(environment: &str) -> String {
    format!("{FOLDER}/{environment}.state")
}

fn environment_of(file: &str) -> Option<&str> {
    file.strip_prefix(".varlace/")?.strip_suffix(".state").filter(|name| is_environment_name(name))
}

#[derive(Serialize, Deserialize)]
struct Replacement {
    old: Option<String>,
    new: String,
}

/// A project's folder, as it is or as it was in a commit.
#[derive(Debug)]
pub(crate) struct Files {
    pub(crate) root: PathBuf,
    commit: Option<String>,
    /// What a command that was cut off had committed and not yet written. Readers see it as written.
    pending: BTreeMap<String, String>,
    _lock: Option<File>,
}

impl Files {
    /// Waits for the lock, which is on the folder itself. A writer has it alone.
    pub(crate) fn lock(root: PathBuf, to_write: bool) -> Result<Self> {
        let lock = File::open(&root)
            .and_then(|it| if to_write { it.lock() } else { it.lock_shared() }.map(|()| it));
        let lock = lock.map_err(|error| Error::io("lock", &root.display().to_string(), &error))?;
        let mut files = Self { root, commit: None, pending: BTreeMap::new(), _lock: Some(lock) };
        let Some(journal) = files.read(JOURNAL)? else { return Ok(files) };
        let damaged = |_| Error::new("damaged_state", format!("{JOURNAL} is damaged; delete it"));
        for (name, it) in
            serde_json::from_str::<BTreeMap<String, Replacement>>(&journal.text).map_err(damaged)?
        {
            // A file that is not as it was has been written, or edited since.
            if (name == CONFIG || environment_of(&name).is_some())
                && files.read(&name)?.map(|it| it.text) == it.old
            {
                files.pending.insert(name, it.new);
            }
        }
        if to_write {
            files.finish()?;
        }
        Ok(files)
    }

    pub(crate) fn at(&self, revision: &str) -> Result<Self> {
        let commit = Some(git::commit(&self.root, revision)?);
        Ok(Self { root: self.root.clone(), commit, pending: BTreeMap::new(), _lock: None })
    }

    pub(crate) fn read(&self, name: &str) -> Result<Option<Source>> {
        let path = self.root.join(name);
        match (&self.commit, self.pending.get(name)) {
            (Some(commit), _) => git::read(&self.root, commit, name),
            (_, Some(text)) => Ok(Some(Source::new(name, text))),
            // Only a file that is surely absent may count as absent: that leads to new draws.
            _ if path
                .symlink_metadata()
                .is_err_and(|error| error.kind() == io::ErrorKind::NotFound) =>
            {
                Ok(None)
            }
            _ => Source::open(&path, name).map(Some),
        }
    }

    /// The environments that have a state file.
    pub(crate) fn environments(&self) -> Result<Vec<String>> {
        let mut names: Vec<String> = self.pending.keys().cloned().collect();
        match fs::read_dir(self.root.join(FOLDER)).and_then(Iterator::collect::<io::Result<Vec<_>>>)
        {
            Ok(entries) => names
                .extend(entries.iter().map(|it| format!("{FOLDER}/{}", it.file_name().display()))),
            Err(error) if error.kind() == io::ErrorKind::NotFound => {}
            Err(error) => return Err(Error::io("read", FOLDER, &error)),
        }
        Ok(names.iter().filter_map(|name| environment_of(name)).map(str::to_owned).collect())
    }

    /// Gives the files these texts, all or none. One that has its text already is not touched.
    pub(crate) fn write(&mut self, texts: BTreeMap<String, String>) -> Result<()> {
        let mut journal = BTreeMap::new();
        for (name, text) in texts {
            match self.read(&name)? {
                Some(old) if old.text == text => None,
                Some(old) => {
                    journal.insert(name, Replacement { new: old.styled(text), old: Some(old.text) })
                }
                None => journal.insert(name, Replacement { new: text, old: None }),
            };
        }
        if journal.len() < 2 {
            return journal.iter().try_for_each(|(name, it)| self.replace(name, &it.new));
        }
        let text = serde_json::to_string(&journal)
            .map_err(|error| Error::io("write", JOURNAL, &error.into()))?;
        self.replace(JOURNAL, &text)?;
        self.pending = journal.into_iter().map(|(name, it)| (name, it.new)).collect();
        self.finish()
    }

    fn finish(&mut self) -> Result<()> {
        self.pending.iter().try_for_each(|(name, text)| self.replace(name, text))?;
        self.pending.clear();
        self.remove(JOURNAL)
    }

    pub(crate) fn remove(&self, name: &str) -> Result<()> {
        let removed = fs::remove_file(self.root.join(name))
            .and_then(|()| File::open(self.root.join(FOLDER))?.sync_all());
        removed.map_err(|error| Error::io("remove", name, &error))
    }

    fn replace(&self, name: &str, text: &str) -> Result<()> {
        write_durably(&self.root.join(name), text, &AtomicWriteFile::options())
            .map_err(|error| Error::io("write", name, &error))
    }
}

/// Replaces a file atomically, and returns once it and any new folders above it are on disk.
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
