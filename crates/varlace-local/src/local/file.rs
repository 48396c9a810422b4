//! The file of one person's values for one environment: a header, and all of them sealed as one.
//!
//! Its key is that person's own. So nobody else reads it, and no commit can plant one.

use std::collections::BTreeMap;
use std::sync::Arc;

use serde::{Deserialize, Serialize};
use varlace::seal::Sealed;
use varlace::{Address, Variable};

use crate::state::State;
use crate::store::local_file;
use crate::{Error, Location, Project, Result};

const HEADER: &str = "varlace local ";
const FORMAT: &str = "1";
const BINDING: [&str; 1] = ["local"];

#[derive(Clone, Debug, Serialize, Deserialize)]
struct Entry {
    service: Option<String>,
    key: String,
    /// The number of the state's last rename when it was set. It follows the later ones.
    after: u32,
    variable: Variable,
}

impl Entry {
    fn address(&self, state: &State) -> Address {
        state.renamed_since(self.after, Address::new(self.service.as_deref(), &self.key))
    }
}

#[derive(Clone, Debug, Default)]
pub(crate) struct LocalFile {
    entries: Vec<Entry>,
    /// The line of its values, if it is on the disk.
    pub(super) location: Option<Location>,
}

impl LocalFile {
    pub(crate) fn read(project: &Project, environment: &str) -> Result<Self> {
        let name = local_file(environment);
        let Some(source) = project.files.read(&name)?.map(Arc::new) else {
            return Ok(Self::default());
        };
        let fault = |code, what: &str, fix: &str| {
            let help = format!("{fix}, or do without your local values: add --no-local");
            Error::new(code, format!("{name} {what}")).with_help(help)
        };
        let damaged = || fault("damaged_state", "is cut short or damaged", "delete it");
        let mut lines = source.text.lines().map(str::trim).filter(|line| !line.is_empty());
        match lines.next().and_then(|line| line.strip_prefix(HEADER)) {
            Some(FORMAT) => {}
            Some(_) => {
                return Err(fault("newer_format", "is in a newer format", "upgrade varlace"));
            }
            None => return Err(damaged()),
        }
        let (Some(line), None) = (lines.next(), lines.next()) else { return Err(damaged()) };
        let sealed: Sealed = line.parse().map_err(|_| damaged())?;
        let key = project.keyring.local_key()?.filter(|key| key.id() == sealed.key_id());
        let key = key.ok_or_else(|| {
            let fix = "restore `local-key` in your config folder, delete the file";
            fault("missing_key", "is sealed with a key that you don't have here", fix)
        })?;
        let entries = sealed.open(&[key], &BINDING).map_err(|_| damaged())?;
        let start = source.text.find(line).unwrap_or(0);
        Ok(Self { entries, location: Some(Location::new(&source, start..start)) })
    }

    /// Its values, under the names that their variables have now.
    pub(crate) fn values(&self, state: &State) -> BTreeMap<Address, Variable> {
        self.entries.iter().map(|entry| (entry.address(state), entry.variable.clone())).collect()
    }

    pub(crate) fn put(&mut self, state: &State, address: &Address, variable: Variable) {
        self.remove(state, address);
        let Address { service, key, .. } = address.clone();
        self.entries.push(Entry { service, key, after: state.last_rename(), variable });
    }

    /// Says whether it had a value there.
    pub(crate) fn remove(&mut self, state: &State, address: &Address) -> bool {
        self.entries.extract_if(.., |entry| entry.address(state) == *address).count() > 0
    }

    /// Its text, or `None` if it has no values, and so is to go.
    pub(crate) fn render(&self, project: &Project) -> Result<Option<String>> {
        if self.entries.is_empty() {
            return Ok(None);
        }
        let sealed = Sealed::new(&self.entries, &project.keyring.make_local_key()?, &BINDING)?;
        Ok(Some(format!("{HEADER}{FORMAT}\n{sealed}\n")))
    }
}
