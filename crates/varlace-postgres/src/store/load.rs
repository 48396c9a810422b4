//! A state from its rows alone.

use std::collections::BTreeSet;
use std::sync::Arc;

use tokio::task::spawn_blocking;
use varlace::{Edits, Environment};

use super::Store;
use crate::state::{Content, RowChange, Tally};
use crate::tables::Tables;
use crate::{Error, Fault, Row, State};

/// What the rows of an environment come to.
pub(super) struct Loaded {
    pub(super) environment: Environment,
    tally: Tally,
    /// Unless it is empty, the environment is not the one that was stored.
    pub(super) errors: Vec<Error>,
}

impl Store {
    pub(super) async fn load(&self, tables: &Tables<'_>) -> Result<State, Error> {
        let Loaded { environment, tally, errors } = Loaded::from(tables).await?;
        if let Some(error) = errors.into_iter().next() {
            return Err(error);
        }
        let engine = self.engine.clone();
        let snapshot =
            spawn_blocking(move || engine.snapshot(environment)).await.map_err(Error::system)?;
        Ok(State { snapshot, head: Arc::new(tables.head.clone()), tally })
    }
}

impl Loaded {
    pub(super) async fn from(tables: &Tables<'_>) -> Result<Self, Error> {
        let (contents, salt) = (tables.contents().await?, tables.head.salt);
        // A large one takes long enough to hold up the host's other tasks.
        let opening = spawn_blocking(move || -> Result<Self, Error> {
            let (environment, errors) = contents.open()?;
            let mut tally = Tally::default();
            RowChange::all(&environment).for_each(|change| tally.count(salt, &change));
            Ok(Self { environment, tally, errors })
        });
        let mut loaded = opening.await.map_err(Error::system)??;
        if loaded.errors.is_empty() && loaded.tally.digest != tables.head.digest {
            loaded.errors.push(culprit(tables, &loaded.environment).await);
        }
        Ok(loaded)
    }
}

/// Each row opens, and they are not the right ones. The history may say which is not as it was last written.
async fn culprit(tables: &Tables<'_>, loaded: &Environment) -> Error {
    let mut judged = BTreeSet::new();
    // An earlier write under one of these names was to another service.
    let mut moved = BTreeSet::new();
    let revisions = tables.revisions_after(tables.head.oldest_revision).rev();
    let search = tables.for_each_step(revisions, |_, step| {
        let edits = step.delta.edits();
        for (service, row, written) in writes(edits) {
            let found = Content::at(loaded, &row);
            let is_last =
                !service.is_some_and(|name| moved.contains(name)) && judged.insert(row.clone());
            if is_last && found != written {
                let fault = if found.is_some() { Fault::PutBack } else { Fault::Missing };
                return Err(tables.sealer.damaged(row, fault));
            }
        }
        moved.extend(edits.moved().cloned());
        Ok(())
    });
    search.await.err().unwrap_or_else(|| tables.sealer.damaged(Row::Environment, Fault::Incomplete))
}

/// The rows that `edits` name, each after its service and before what it then holds.
fn writes(edits: &Edits) -> Vec<(Option<&str>, Row, Option<Content<'_>>)> {
    let mut all = Vec::new();
    for (name, settings) in edits.added.iter().chain(&edits.updated) {
        all.push((
            Some(name.as_str()),
            Row::Service(name.clone()),
            Some(Content::Settings(settings)),
        ));
    }
    for address in &edits.deleted {
        all.push((address.service(), Row::Variable(address.clone()), None));
    }
    for put in &edits.put {
        let row = Row::Variable(put.address.clone());
        all.push((put.address.service(), row, Some(Content::Variable(&put.variable))));
    }
    all
}
