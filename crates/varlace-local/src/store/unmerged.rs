//! The states that git's index has in conflict.

use std::collections::BTreeMap;
use std::path::PathBuf;

use super::git::Repository;
use super::{Files, state_file};
use crate::{Error, Result, Source};

/// Git's three versions of a file. A side that deleted it has none.
pub(crate) struct Unmerged {
    /// It is empty if both sides added the file.
    pub(crate) base: Source,
    pub(crate) ours: Option<Source>,
    pub(crate) theirs: Option<Source>,
}

impl Files {
    /// By environment.
    pub(crate) fn unmerged(&self) -> Result<BTreeMap<String, Unmerged>> {
        let repository = self.repository()?;
        let mut all = BTreeMap::new();
        for environment in self.with_state()? {
            let Some(path) = self.path_in(&repository, &environment) else { continue };
            let listing = repository.ask_about(&["ls-files", "--unmerged"], &[path])?;
            let name = state_file(&environment);
            let mut unmerged = Unmerged { base: Source::new(&name, ""), ours: None, theirs: None };
            for line in String::from_utf8_lossy(&listing).lines() {
                let mut words = line.split_whitespace().skip(1);
                let (Some(id), Some(stage)) = (words.next(), words.next()) else { continue };
                let bytes = repository.ask(&["cat-file", "blob", id])?;
                let source = Source::read(bytes.as_slice(), &format!(":{stage}:{name}"))?;
                match stage {
                    "1" => unmerged.base = source,
                    "2" => unmerged.ours = Some(source),
                    _ => unmerged.theirs = Some(source),
                }
            }
            all.extend((!listing.is_empty()).then_some((environment, unmerged)));
        }
        Ok(all)
    }

    /// Tells git that the states of these environments are merged.
    pub(crate) fn stage(&self, environments: &[String]) -> Result<()> {
        let repository = self.repository()?;
        let paths =
            Vec::from_iter(environments.iter().filter_map(|name| self.path_in(&repository, name)));
        if !paths.is_empty() {
            repository.ask_about(&["add", "--force"], &paths)?;
        }
        Ok(())
    }

    pub(super) fn repository(&self) -> Result<Repository> {
        Repository::around(&self.root).ok_or_else(|| {
            Error::new("git", "the project is in no git repository").with_help("commit it first")
        })
    }

    /// Past any link, unless that leads out of the repository.
    fn path_in(&self, repository: &Repository, environment: &str) -> Option<PathBuf> {
        let path = self.root.join(state_file(environment)).canonicalize().ok()?;
        path.starts_with(&repository.top).then_some(path)
    }
}
