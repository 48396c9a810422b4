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
    if audited.entry.origin != work.origin() {
        return Err(request.reused());
    }
    check_same(tables, &audited.entry, work, request).await?;
    Ok(Some(audited.into_committed(true)))
}

/// Fails unless `entry` is of the same author, and of the same work as far as the history still says.
pub(super) async fn check_same(
    tables: &Tables<'_>,
    entry: &Entry,
    work: Work<'_>,
    request: Request<'_>,
) -> Result<(), Error> {
    if entry.author != request.author.name {
        return Err(request.reused());
    }
    let asked = work.hash()?;
    let kept = Some(entry.revision).filter(|&revision| revision > tables.head.oldest_revision);
    let is_same = |_, step: Step| if step.asked == asked { Ok(()) } else { Err(request.reused()) };
    tables.for_each_step(kept.into_iter(), is_same).await
}
