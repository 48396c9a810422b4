//! What is asked of the `git` program. A failure of git is an error, and never an answer.

use std::ffi::OsStr;
use std::path::{self, Path, PathBuf};
use std::process::{Command, Output, Stdio};

use crate::{Error, Keyring, Result};

/// The commit that is checked out, if `folder` is in a repository that has one.
pub fn head_commit(folder: &Path) -> Result<Option<String>> {
    match Repository::around(&super::absolute(folder)?) {
        Some(repository) => repository.commit("HEAD"),
        None => Ok(None),
    }
}

#[derive(Clone, Debug)]
pub(crate) struct Repository {
    /// The top of its work tree.
    pub(crate) top: PathBuf,
    /// Where `GIT_DIR` says that it is, if the work tree has no `.git`.
    git_dir: Option<PathBuf>,
}

impl Repository {
    /// The repository that holds `folder`, which is a canonical path.
    pub(crate) fn around(folder: &Path) -> Option<Self> {
        // A hook has `GIT_DIR` set, with which git would take any folder for the top.
        let is_top = |folder: &&Path| {
            let git = folder.join(".git");
            git.is_file() || git.join("HEAD").exists()
        };
        if let Some(top) = folder.ancestors().find(is_top) {
            return Some(Self { top: top.to_owned(), git_dir: None });
        }
        let git_dir = path::absolute(std::env::var_os("GIT_DIR")?).ok()?;
        let work_tree = std::env::var_os("GIT_WORK_TREE").map_or(".".into(), PathBuf::from);
        let top = work_tree.canonicalize().ok().filter(|top| folder.starts_with(top))?;
        Some(Self { top, git_dir: Some(git_dir) })
    }

    /// The id of a revision, if git knows it.
    pub(super) fn commit(&self, revision: &str) -> Result<Option<String>> {
        let output =
            self.output(&["rev-parse", "--quiet", "--verify", "--end-of-options", revision])?;
        match output.status.code() {
            Some(0) => Ok(Some(String::from_utf8_lossy(&output.stdout).trim().to_owned())),
            Some(1) if output.stderr.is_empty() => Ok(None),
            _ => Err(failure(&output)),
        }
    }

    pub(super) fn unknown(&self, revision: &str) -> Error {
        let answer = self.ask(&["rev-parse", "--is-shallow-repository"]);
        let help = match answer {
            Ok(answer) if answer.starts_with(b"true") => {
                "this clone is shallow, so fetch that revision first"
            }
            _ => "is the project committed?",
        };
        Error::new("git", format!("git knows no revision {revision} here")).with_help(help)
    }

    /// What git prints, if it succeeds.
    pub(super) fn ask(&self, arguments: &[impl AsRef<OsStr>]) -> Result<Vec<u8>> {
        let output = self.output(arguments)?;
        if output.status.success() { Ok(output.stdout) } else { Err(failure(&output)) }
    }

    /// Like [`ask`](Self::ask), of these files alone.
    pub(super) fn ask_about(&self, arguments: &[&str], paths: &[PathBuf]) -> Result<Vec<u8>> {
        let words = ["--literal-pathspecs"].iter().chain(arguments).chain(&["--"]).map(OsStr::new);
        self.ask(&Vec::from_iter(words.chain(paths.iter().map(|path| path.as_os_str()))))
    }

    fn output(&self, arguments: &[impl AsRef<OsStr>]) -> Result<Output> {
        let mut git = Command::new("git");
        git.current_dir(&self.top).args(arguments).stdin(Stdio::null());
        git.env_remove("GIT_DIR").env_remove("GIT_WORK_TREE");
        // Git would hand it on to hooks and filters.
        git.env_remove(Keyring::VARIABLE);
        if let Some(git_dir) = &self.git_dir {
            git.env("GIT_DIR", git_dir);
        }
        git.output().map_err(|error| Error::new("git", format!("cannot run git: {error}")))
    }
}

fn failure(output: &Output) -> Error {
    let said = String::from_utf8_lossy(&output.stderr);
    let words: Vec<&str> = said.split_whitespace().collect();
    Error::new("git", format!("git failed ({}): {}", output.status, words.join(" ")))
}
