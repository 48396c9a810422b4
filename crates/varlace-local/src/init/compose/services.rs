//! The variables of each service, from its `environment` and its `env_file`s.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};

use varlace::Address;

use super::files::{Files, ServiceFiles};
use crate::Result;
use crate::compose::{COMPOSE_GROUP, from_shell};
use crate::init::dotenv::Entry;
use crate::init::scope::{Binding, Scope};
use crate::init::sketch::{Content, Sketch, Variable};

pub(super) struct Reader<'a> {
    pub(super) files: &'a Files,
    pub(super) sketch: &'a mut Sketch,
    pub(super) scope: Scope,
    /// The group of each `env_file` that several services have.
    pub(super) groups: &'a BTreeMap<PathBuf, String>,
}

impl Reader<'_> {
    pub(super) fn add_group(&mut self, path: &Path, group: &str) -> Result<()> {
        self.add_file(self.files.lines_of(Some(path)), group, &BTreeSet::new())
    }

    /// The strongest come first, and a key that has a value keeps it.
    pub(super) fn add_service(&mut self, name: &str, service: &ServiceFiles) -> Result<()> {
        self.sketch.services.entry(name.to_owned()).or_default().commands =
            service.commands.clone();
        let mut taken = BTreeSet::new();
        for entry in &service.environment {
            let variable = self.variable(entry, name)?;
            self.sketch.insert(name, &entry.key, variable);
            taken.insert(entry.key.as_str());
        }
        for path in service.env_files.iter().rev() {
            let entries = self.files.lines_of(path.as_deref());
            let group = match path {
                Some(path) => self.groups.get(path).map(String::as_str),
                None => Some(COMPOSE_GROUP),
            };
            match group {
                Some(group) => self.add_references(entries, group, name, &taken),
                None => self.add_file(entries, name, &taken)?,
            }
            taken.extend(entries.iter().map(|entry| entry.key.as_str()));
        }
        Ok(())
    }

    fn add_references(
        &mut self,
        entries: &[Entry],
        group: &str,
        name: &str,
        taken: &BTreeSet<&str>,
    ) {
        for entry in entries.iter().filter(|entry| !taken.contains(entry.key.as_str())) {
            let target = Address::new(Some(group), &entry.key);
            let variable = match entry.value {
                Some(_) => Variable::reference(target),
                None => self.passed_on(&entry.key),
            };
            self.sketch.insert(name, &entry.key, variable);
        }
    }

    /// A line sees those above it, but for the names that the project has too.
    fn add_file(&mut self, entries: &[Entry], owner: &str, taken: &BTreeSet<&str>) -> Result<()> {
        let mut hidden: BTreeMap<&str, Option<Binding>> = BTreeMap::new();
        for entry in entries {
            let variable = self.variable(entry, owner)?;
            let stays = entry.is_last && !taken.contains(entry.key.as_str());
            let is_the_projects = self.files.defined.contains(&entry.key);
            if entry.value.is_some() && !is_the_projects {
                let place = stays.then(|| Address::new(Some(owner), &entry.key));
                let old = self
                    .scope
                    .bindings
                    .insert(entry.key.clone(), Binding::of_line(variable.pieces(), place));
                hidden.entry(&entry.key).or_insert(old);
            }
            if stays {
                self.sketch.insert(owner, &entry.key, variable);
            }
        }
        for (key, old) in hidden {
            self.scope.bindings.remove(key);
            self.scope.bindings.extend(old.map(|old| (key.to_owned(), old)));
        }
        Ok(())
    }

    fn variable(&mut self, entry: &Entry, owner: &str) -> Result<Variable> {
        let variable = match &entry.value {
            Some(parts) => {
                let pieces = self.scope.pieces(parts, &Address::new(Some(owner), &entry.key))?;
                Variable::new(Content::Value(pieces))
            }
            None => self.passed_on(&entry.key),
        };
        Ok(Variable { description: entry.description.clone(), ..variable })
    }

    /// A key that stands alone has the value of `.env` or of the shell, if there is one.
    fn passed_on(&self, key: &str) -> Variable {
        let variable = match self.files.defined.contains(key) {
            true => Variable::reference(Address::new(Some(COMPOSE_GROUP), key)),
            false => Variable::new(Content::Optional),
        };
        Variable { local: from_shell(key), ..variable }
    }
}
