use varlace::{Change, Plan};

use super::Store;
use super::commit::Accepted;
use super::repeats::{Work, check_same};
use crate::request::{ID_LIMIT, check_name};
use crate::state::RowChange;
use crate::tables::{Audited, Tables, Waiting, check_row_names};
use crate::{Author, Committed, Error, Origin, Request, Review, State};

/// Each write rewrites the list of those that wait.
const MOST_REVIEWS: usize = 1_000;

/// # Reviews
impl Store {
    /// Checks a change set, makes its draws, and stores it until it is committed or discarded.
    /// Meanwhile, another change set that names a service which it would make gets `staged_service`.
    ///
    /// While it waits, a repeat of the request gives the same review. Once it is committed, that gets
    /// [`Error::ReviewCommitted`].
    ///
    /// # Errors
    ///
    /// As for [`commit`](Self::commit), and [`Error::TooManyReviews`].
    pub async fn stage(
        &self,
        id: &str,
        changes: &[Change],
        request: Request<'_>,
    ) -> Result<Review, Error> {
        request.check_names()?;
        self.visit_to_write(id, |mut visit, known| async move {
            let mut tables = visit.lock().await?;
            if let Some(Waiting { review, staged }) = tables.review_of_request(request.id).await? {
                let is_same = review.author == request.author.name && staged.changes() == changes;
                return if is_same { Ok(review) } else { Err(request.reused()) };
            }
            if let Some(Audited { entry, .. }) = tables.entry_of_request(request.id).await? {
                let number = entry.origin.review().ok_or_else(|| request.reused())?;
                check_same(&tables, &entry, Work::Changes(changes), request).await?;
                return Err(Error::ReviewCommitted { number, revision: entry.revision });
            }
            let state = self.catch_up(&tables, Some(known)).await?;
            let waiting = staged(&tables, &state, changes, request)?;
            tables.add_review(&waiting).await?;
            tables.save().await?;
            Ok(waiting.review)
        })
        .await
    }

    /// The change sets that wait, oldest first. They are the host's: no access has cut the list down.
    ///
    /// # Errors
    ///
    /// If one is damaged or missing. [`discard_review`](Self::discard_review) still takes that.
    pub async fn reviews(&self, id: &str) -> Result<Vec<Review>, Error> {
        let all = self.visit(id, |mut visit| async move { visit.read().await?.reviews().await });
        Ok(all.await?.into_iter().map(|waiting| waiting.review).collect())
    }

    /// What [`commit_review`](Self::commit_review) would do now. So it tells whether a review is stale.
    ///
    /// # Errors
    ///
    /// What the commit would fail with.
    pub async fn plan_review(
        &self,
        id: &str,
        number: i64,
        author: Author<'_>,
    ) -> Result<Plan, Error> {
        let known = &self.known(id).await?;
        self.visit(id, |mut visit| async move {
            let tables = visit.read().await?;
            let state = self.catch_up(&tables, Some(known.clone())).await?;
            plan(&state, &tables.review(number).await?, author)
        })
        .await
    }

    /// Commits a staged change set, if it still does what was reviewed. `author` is whoever staged it,
    /// with the access that they have now. Who may be its `approver` is for the host to say.
    ///
    /// It needs no request's id: to commit the same number again is a repeat.
    ///
    /// # Errors
    ///
    /// As for [`commit`](Self::commit), with `stale_review` among the refusals. The change set then still waits.
    pub async fn commit_review(
        &self,
        id: &str,
        number: i64,
        author: Author<'_>,
        approver: &str,
    ) -> Result<Committed, Error> {
        check_name("an approver's name", approver, ID_LIMIT)?;
        self.visit_to_write(id, |mut visit, known| async move {
            let mut tables = visit.lock().await?;
            if let Some(audited) = tables.entry_of_review(number).await? {
                check_author(number, &audited.entry.author, author)?;
                return Ok(audited.into_committed(true));
            }
            let state = self.catch_up(&tables, Some(known)).await?;
            let waiting = tables.review(number).await?;
            let accepted = Accepted {
                plan: plan(&state, &waiting, author)?,
                request: author.request(&waiting.review.request),
                origin: Origin::Review { number, approver: approver.into() },
                asked: Work::Changes(waiting.staged.changes()).hash()?,
            };
            tables.remove_review(number).await?;
            self.write(tables, &state, accepted).await
        })
        .await
    }

    /// Deletes a staged change set, with its secrets.
    ///
    /// # Errors
    ///
    /// [`Error::NoReview`] if it is not waiting.
    pub async fn discard_review(&self, id: &str, number: i64) -> Result<(), Error> {
        self.visit_in_turn(id, |mut visit| async move {
            let mut tables = visit.lock().await?;
            tables.remove_review(number).await?;
            tables.save().await.map(drop)
        })
        .await
    }
}

fn staged(
    tables: &Tables<'_>,
    state: &State,
    changes: &[Change],
    request: Request<'_>,
) -> Result<Waiting, Error> {
    request.check_not_outdated(state.revision())?;
    if tables.head.reviews.len() >= MOST_REVIEWS {
        return Err(Error::TooManyReviews { limit: MOST_REVIEWS });
    }
    let others = tables.head.staged_services(None);
    let options = request.author.options().staged(&others);
    let (staged, plan) = state.snapshot().stage(changes.iter().cloned(), options)?;
    check_row_names(&RowChange::between(
        state.environment(),
        plan.environment(),
        plan.delta().edits(),
    ))?;
    let review = Review {
        number: tables.head.last_review + 1,
        request: request.id.into(),
        author: request.author.name.into(),
        at: tables.now,
        revision: state.revision(),
        plan: plan.summary().clone(),
        for_author: request.author.summary(&plan),
    };
    Ok(Waiting { review, staged })
}

fn plan(state: &State, waiting: &Waiting, author: Author<'_>) -> Result<Plan, Error> {
    let Waiting { review, staged } = waiting;
    check_author(review.number, &review.author, author)?;
    let others = state.head.staged_services(Some(review.number));
    Ok(state.snapshot().commit(staged, author.options().staged(&others))?)
}

/// With the approver in their place, the wrong access would judge the changes.
fn check_author(number: i64, staged_by: &str, author: Author<'_>) -> Result<(), Error> {
    if staged_by == author.name { Ok(()) } else { Err(Error::OtherAuthor { number }) }
}
