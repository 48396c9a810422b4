//! The files that the user named, as Compose is to be told of them.

use std::collections::BTreeSet;
use std::ffi::OsString;
use std::path::{Path, PathBuf};

use crate::Result;
use crate::compose::{Compose, default_files};
use crate::init::listing;
use crate::store::absolute;
use crate::words::word;

pub(crate) struct Inputs {
    pub(super) compose: Compose,
    /// The files that it will read, as far as that is known without it.
    pub(super) files: Vec<PathBuf>,
    pub(super) env_file: Option<PathBuf>,
    /// Those that it reads without being told.
    unnamed: Vec<PathBuf>,
}

impl Inputs {
    pub(crate) fn new(named: &[PathBuf], env_file: Option<&Path>) -> Result<Self> {
        let mut files =
            named.iter().map(|file| beside_its_folder(file)).collect::<Result<Vec<_>>>()?;
        let folder =
            files.first().and_then(|file| file.parent()).map(Path::to_owned).unwrap_or_default();
        let env_file = env_file.map(beside_its_folder).transpose()?;
        // Only if it finds a file by itself does it add that one's override.
        let defaults = default_files(&folder);
        let is_default = files.len() == 1 && files.first() == defaults.first();
        let options = options(if is_default { &[] } else { &files }, env_file.as_deref());
        let unnamed = Vec::from_iter(defaults.into_iter().skip(1).filter(|_| is_default));
        files.extend(unnamed.clone());
        Ok(Self { compose: Compose::find(folder, options)?, files, env_file, unnamed })
    }

    /// The same without the later files, if there are any.
    pub(crate) fn first_alone(&self) -> Option<Self> {
        let [first, _, ..] = self.files.as_slice() else { return None };
        let files = vec![first.clone()];
        let compose = self.compose.with_options(options(&files, self.env_file.as_deref()));
        Some(Self { compose, files, env_file: self.env_file.clone(), unnamed: Vec::new() })
    }

    /// Which files are read, and which are not, where a user may think otherwise.
    pub(super) fn notes(&self, root: &Path) -> Vec<String> {
        let mut notes = Vec::new();
        for file in &self.unnamed {
            notes.push(format!("{} is read too, as Compose does", shown(file, root)));
        }
        notes.extend(self.unread_note(root));
        if self.env_file.is_none() && self.compose.folder != root && root.join(".env").is_file() {
            let note =
                ".env is not read, as it is not beside the Compose file; --env-file .env reads it";
            notes.push(note.to_owned());
        }
        notes
    }

    /// Names the other Compose files beside the first, such as `compose.prod.yaml`.
    fn unread_note(&self, root: &Path) -> Option<String> {
        let is_for_compose = |path: &PathBuf| {
            let name = shown(path, &self.compose.folder);
            name.contains("compose") && (name.ends_with(".yml") || name.ends_with(".yaml"))
        };
        let beside =
            std::fs::read_dir(&self.compose.folder).ok()?.flatten().map(|entry| entry.path());
        let unread = beside.filter(|path| is_for_compose(path) && !self.files.contains(path));
        let what = "these files are not read, so put any values of theirs under [environments]";
        listing(what, BTreeSet::from_iter(unread.map(|path| shown(&path, root))))
    }

    /// The command that starts the containers, in the folder `root`.
    pub(super) fn start_command(&self, root: &Path) -> String {
        let mut command = "varlace compose".to_owned();
        if self.files != default_files(root) {
            for file in &self.files {
                command += &format!(" -f {}", word(&shown(file, root)));
            }
        }
        command + " up"
    }
}

fn options(files: &[PathBuf], env_file: Option<&Path>) -> Vec<OsString> {
    let mut options = Vec::new();
    for file in files {
        options.extend(["--file".into(), file.into()]);
    }
    if let Some(file) = env_file {
        options.extend(["--env-file".into(), file.into()]);
    }
    options
}

pub(super) fn shown(path: &Path, folder: &Path) -> String {
    path.strip_prefix(folder).unwrap_or(path).display().to_string()
}

/// An absolute path that follows no link in its last name, since `.env` lies beside that.
fn beside_its_folder(file: &Path) -> Result<PathBuf> {
    let folder = file.parent().filter(|folder| !folder.as_os_str().is_empty());
    Ok(absolute(folder.unwrap_or(Path::new(".")))?.join(file.file_name().unwrap_or_default()))
}
