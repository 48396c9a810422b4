//! A project's files as a commit has them, with links followed as a checkout would.

use std::collections::{BTreeMap, BTreeSet, VecDeque};
use std::ffi::{OsStr, OsString};
use std::os::unix::ffi::OsStrExt;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use super::git::Repository;
use super::{disk, environment_of};
use crate::{Error, Result, Source};

const MOST_LINKS: usize = 40;

#[derive(Clone, Debug)]
enum Entry {
    File(String),
    Link(String),
    Folder(String),
    Submodule,
}

type Folder = BTreeMap<OsString, Entry>;

/// Where a path leads.
enum Found {
    Nothing,
    File(String),
    Folder(String),
    /// Out of the repository, or into a submodule.
    Outside,
}

#[derive(Debug)]
pub(super) struct Commit {
    repository: Repository,
    id: String,
    seen: Mutex<Seen>,
}

#[derive(Debug, Default)]
struct Seen {
    /// By the id of the tree.
    folders: BTreeMap<String, Arc<Folder>>,
    outside: BTreeSet<String>,
}

impl Commit {
    pub(super) fn new(repository: Repository, id: String) -> Self {
        Self { repository, id, seen: Mutex::default() }
    }

    pub(super) fn read(&self, root: &Path, name: &str) -> Result<Option<Source>> {
        match self.find(&root.join(name))? {
            Found::Nothing | Found::Folder(_) => Ok(None),
            Found::File(id) => {
                let bytes = self.repository.ask(&["cat-file", "blob", &id])?;
                Source::read(bytes.as_slice(), &format!("{:.7}:{name}", self.id)).map(Some)
            }
            Found::Outside => {
                self.seen().outside.insert(name.to_owned());
                disk::read(root, name)
            }
        }
    }

    /// The files that git does not have, so that they were read as they are now.
    pub(super) fn outside(&self) -> BTreeSet<String> {
        self.seen().outside.clone()
    }

    /// The environments that have a state file, each with the id of that file's text.
    pub(super) fn states(&self, root: &Path) -> Result<BTreeMap<String, String>> {
        let mut states = BTreeMap::new();
        let Found::Folder(id) = self.find(&root.join(super::FOLDER))? else { return Ok(states) };
        for (name, entry) in self.folder(&id)?.iter() {
            if let (Some(environment), Entry::File(id) | Entry::Link(id)) =
                (name.to_str().and_then(environment_of), entry)
            {
                states.insert(environment.to_owned(), id.clone());
            }
        }
        Ok(states)
    }

    /// Walks an absolute path, one name at a time.
    fn find(&self, path: &Path) -> Result<Found> {
        let top = &self.repository.top;
        let mut names: VecDeque<OsString> = path.iter().map(OsStr::to_owned).collect();
        let mut here = PathBuf::new();
        // The trees from the top of the repository down to `here`.
        let mut trees: Vec<String> = Vec::new();
        let mut links = 0;
        while let Some(name) = names.pop_front() {
            if name == "." {
                continue;
            } else if name == ".." {
                here.pop();
                trees.pop();
                continue;
            } else if name == "/" {
                trees.clear();
            }
            here.push(&name);
            let Some(tree) = trees.last() else {
                trees.extend((here == *top).then(|| self.id.clone()));
                continue;
            };
            match self.folder(tree)?.get(&name).cloned() {
                Some(Entry::Folder(id)) => trees.push(id),
                Some(Entry::File(id)) if names.is_empty() => return Ok(Found::File(id)),
                Some(Entry::File(_)) | None => return Ok(Found::Nothing),
                Some(Entry::Submodule) => return Ok(Found::Outside),
                Some(Entry::Link(_)) if links == MOST_LINKS => {
                    let message = format!("the links at {} form a loop", here.display());
                    return Err(Error::new("io", message));
                }
                Some(Entry::Link(id)) => {
                    links += 1;
                    here.pop();
                    let target = self.repository.ask(&["cat-file", "blob", &id])?;
                    for name in Path::new(OsStr::from_bytes(&target)).iter().rev() {
                        names.push_front(name.to_owned());
                    }
                }
            }
        }
        Ok(trees.pop().map_or(Found::Outside, Found::Folder))
    }

    fn folder(&self, id: &str) -> Result<Arc<Folder>> {
        if let Some(folder) = self.seen().folders.get(id) {
            return Ok(Arc::clone(folder));
        }
        let listing = self.repository.ask(&["ls-tree", "-z", "--full-tree", id])?;
        let folder: Arc<Folder> =
            Arc::new(listing.split(|&byte| byte == 0).filter_map(entry).collect());
        self.seen().folders.insert(id.to_owned(), Arc::clone(&folder));
        Ok(folder)
    }

    fn seen(&self) -> MutexGuard<'_, Seen> {
        self.seen.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

/// Reads `MODE TYPE ID`, a tab and a name.
fn entry(line: &[u8]) -> Option<(OsString, Entry)> {
    let mut halves = line.splitn(2, |&byte| byte == b'\t');
    let (mode, rest) = str::from_utf8(halves.next()?).ok()?.split_once(' ')?;
    let id = rest.split_once(' ')?.1.to_owned();
    let entry = match mode {
        "040000" => Entry::Folder(id),
        "120000" => Entry::Link(id),
        "160000" => Entry::Submodule,
        _ => Entry::File(id),
    };
    Some((OsStr::from_bytes(halves.next()?).to_owned(), entry))
}
