use varlace::{Change, Plan};

use super::Store;
use super::commit::Work;
use crate::request::{ID_LIMIT, OWN_REQUESTS, check_name};
use crate::tables::{Tables, Waiting};
use crate::{Author, Committed, Error, Request, Review, State};

/// Each write rewrites the list of those that wait.
const MOST_REVIEWS: usize = 1_000;

/// # Reviews
impl Store {
    /// Checks a change set, makes its draws, and stores it until it is committed or discarded.
    /// Meanwhile, another change set that names a service which it would make gets `staged_service`.
    ///
    /// While it waits, a repeat of the request gives the same review.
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
        let turn = self.writers.take(id).await;
        let known = &self.known(id).await?;
        self.visit_with(id, Some(turn), |mut visit| async move {
            let mut tables = visit.lock().await?;
            if let Some(Waiting { review, staged }) = tables.review_of_request(request.id).await? {
                let is_same = review.author == request.author.name && staged.changes() == changes;
                return if is_same { Ok(review) } else { Err(request.reused()) };
            }
            let state = self.state(id, &tables, Some(known.clone())).await?;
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
            let state = self.state(id, &tables, Some(known.clone())).await?;
            plan(&tables, &state, number, author).await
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
        let request = format!("{OWN_REQUESTS}review:{number}");
        match self.land(id, Work::Review { number, approver }, author.request(&request)).await {
            Err(Error::RequestReused { .. }) => Err(Error::OtherAuthor { number }),
            outcome => outcome,
        }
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
    request.check_revision(state.revision())?;
    if tables.head.reviews.len() >= MOST_REVIEWS {
        return Err(Error::TooManyReviews { limit: MOST_REVIEWS });
    }
    let others = tables.head.staged_services(None);
    let options = request.author.options().staged(&others);
    let (staged, plan) = state.snapshot().stage(changes.iter().cloned(), options)?;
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

pub(super) async fn plan(
    tables: &Tables<'_>,
    state: &State,
    number: i64,
    author: Author<'_>,
) -> Result<Plan, Error> {
    let Waiting { review, staged } = tables.review(number).await?;
    if review.author != author.name {
        return Err(Error::OtherAuthor { number });
    }
    let others = tables.head.staged_services(Some(number));
    Ok(state.snapshot().commit(&staged, author.options().staged(&others))?)
}
