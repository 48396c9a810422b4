//! The files that the user named, as Compose is to be told of them.

use std::ffi::OsString;
use std::path::{Path, PathBuf};

use crate::Result;
use crate::compose::{Compose, default_files};
use crate::store::absolute;
use crate::words::word;

pub(super) struct Inputs {
    pub(super) compose: Compose,
    /// The files that it will read, as far as that is known without it.
    pub(super) files: Vec<PathBuf>,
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
        // Only if it finds a file by itself does it add that one's override.
        let defaults = default_files(&folder);
        if files.len() == 1 && files.first() == defaults.first() {
            files = defaults;
        } else {
            options.extend(files.iter().flat_map(|file| ["--file".into(), file.into()]));
        }
        Ok(Self { compose: Compose::find(folder, options)?, files })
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
