//! What is asked of the `git` program.

use std::path::Path;
use std::process::{Command, Stdio};

use crate::{Error, Result, Source};

fn git(folder: &Path, arguments: &[&str]) -> std::io::Result<Option<Vec<u8>>> {
    let output =
        Command::new("git").current_dir(folder).args(arguments).stdin(Stdio::null()).output()?;
    Ok(output.status.success().then_some(output.stdout))
}

/// The commit that is checked out, if `folder` is in a repository that has one.
pub fn head_commit(folder: &Path) -> Option<String> {
    commit(folder, "HEAD").ok()
}

pub(crate) fn commit(folder: &Path, revision: &str) -> Result<String> {
    let name = format!("{revision}^{{commit}}");
    let output = git(folder, &["rev-parse", "--quiet", "--verify", "--end-of-options", &name]);
    let unknown = || {
        Error::new(
            "git",
            format!("git knows no revision {revision} here; is the project committed?"),
        )
    };
    let output = output.map_err(|error| Error::io("run", "git", &error))?.ok_or_else(unknown)?;
    Ok(String::from_utf8_lossy(&output).trim().to_owned())
}

/// The file `name` of `folder` as it was in `commit`, if it was there.
pub(crate) fn read(folder: &Path, commit: &str, name: &str) -> Result<Option<Source>> {
    let output = git(folder, &["cat-file", "blob", &format!("{commit}:./{name}")]);
    let bytes = output.map_err(|error| Error::io("run", "git", &error))?;
    bytes.map(|bytes| Source::read(bytes.as_slice(), &format!("{commit:.7}:{name}"))).transpose()
}
