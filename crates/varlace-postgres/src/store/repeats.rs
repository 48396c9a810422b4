//! Tells a repeat of a request from another request with the same id.

use serde_json::{Value, json};
use sha2::{Digest, Sha256};
use varlace::{Change, Environment};

use crate::tables::{Step, Tables};
use crate::{Committed, Entry, Error, Origin, Request};

/// What a request asks to commit.
#[derive(Clone, Copy)]
pub(super) enum Work<'a> {
    Creation(&'a Environment),
    Changes(&'a [Change]),
    Rollback(i64),
}

impl Work<'_> {
    pub(super) fn origin(self) -> Origin {
        match self {
            Self::Creation(_) => Origin::Creation,
            Self::Changes(_) => Origin::Changes,
            Self::Rollback(to) => Origin::Rollback { to },
        }
    }

    /// Of all that its origin does not say.
    pub(super) fn hash(self) -> Result<[u8; 32], Error> {
        let json = match self {
            Self::Creation(environment) => serde_json::to_vec(&as_typed(environment)),
            Self::Changes(changes) => serde_json::to_vec(changes),
            Self::Rollback(_) => Ok(Vec::new()),
        };
        Ok(Sha256::digest(json.map_err(Error::system)?).into())
    }
}

/// It leaves the draws out, since a fork that is made again has others.
fn as_typed(environment: &Environment) -> Vec<Value> {
    let mut all = vec![json!(environment.heading())];
    for (name, service) in environment.services() {
        all.push(json!([name, service.settings]));
    }
    for (address, variable) in environment.all_stored() {
        let written = variable.outline().map(|value| value.written());
        all.push(json!([
            address.service,
            address.tier(),
            address.key,
            written,
            variable.is_marked()
        ]));
    }
    all
}

/// What the request was answered with, if it has landed before.
pub(super) async fn earlier_answer(
    tables: &Tables<'_>,
    work: Work<'_>,
    request: Request<'_>,
) -> Result<Option<Committed>, Error> {
    let Some(audited) = tables.entry_of_request(request.id).await? else {
        return match tables.review_of_request(request.id).await? {
            Some(_) => Err(request.reused()),
            None => Ok(None),
        };
    };
    let Entry { revision, author, origin, .. } = &audited.entry;
    if author != request.author.name || *origin != work.origin() {
        return Err(request.reused());
    }
    // Once its step is pruned, only those are left to know it by.
    if *revision > tables.head.oldest_revision {
        let asked = Some(work.hash()?);
        let is_same =
            |_, step: Step| if step.asked == asked { Ok(()) } else { Err(request.reused()) };
        tables.for_each_step(*revision..=*revision, is_same).await?;
    }
    Ok(Some(audited.into_committed(true)))
}
