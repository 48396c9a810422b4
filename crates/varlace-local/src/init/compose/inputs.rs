//! The files that the user named, as Compose is to be told of them.

use std::collections::BTreeSet;
use std::ffi::OsString;
use std::path::{Path, PathBuf};

use crate::Result;
use crate::compose::{Compose, default_files};
use crate::init::listing;
use crate::store::absolute;
use crate::words::word;

pub(super) struct Inputs {
    pub(super) compose: Compose,
    /// The files that it will read, as far as that is known without it.
    pub(super) files: Vec<PathBuf>,
    /// Compose for the first file alone, if there are others.
    pub(super) first_alone: Option<Compose>,
}

impl Inputs {
    pub(super) fn new(named: &[PathBuf], env_file: Option<&Path>) -> Result<Self> {
        let mut files =
            named.iter().map(|file| beside_its_folder(file)).collect::<Result<Vec<_>>>()?;
        let folder =
            files.first().and_then(|file| file.parent()).map(Path::to_owned).unwrap_or_default();
        let mut options: Vec<OsString> = Vec::new();
        if let Some(file) = env_file {
            options.extend(["--env-file".into(), beside_its_folder(file)?.into()]);
        }
        let mut only_first = options.clone();
        only_first.extend(files.iter().take(1).flat_map(|file| ["--file".into(), file.into()]));
        // Only if it finds a file by itself does it add that one's override.
        let defaults = default_files(&folder);
        if files.len() == 1 && files.first() == defaults.first() {
            files = defaults;
        } else {
            options.extend(files.iter().flat_map(|file| ["--file".into(), file.into()]));
        }
        let compose = Compose::find(folder, options)?;
        let first_alone = (files.len() > 1).then(|| compose.with_options(only_first));
        Ok(Self { compose, files, first_alone })
    }

    /// Names the other Compose files beside the first, such as `compose.prod.yaml`.
    pub(super) fn unread_note(&self, root: &Path) -> Option<String> {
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

pub(super) fn shown(path: &Path, folder: &Path) -> String {
    path.strip_prefix(folder).unwrap_or(path).display().to_string()
}

/// An absolute path that follows no link in its last name, since `.env` lies beside that.
fn beside_its_folder(file: &Path) -> Result<PathBuf> {
    let folder = file.parent().filter(|folder| !folder.as_os_str().is_empty());
    Ok(absolute(folder.unwrap_or(Path::new(".")))?.join(file.file_name().unwrap_or_default()))
}
