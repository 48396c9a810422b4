//! `varlace_reviews`: the staged change sets. The head lists them, so none can be added or put back.

use serde::{Deserialize, Serialize};
use varlace::Staged;

use super::Tables;
use super::table::{REVIEWS, columns_of_request};
use crate::{Error, Fault, Review, Row};

#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct Waiting {
    pub(crate) review: Review,
    pub(crate) staged: Staged,
}

impl Tables<'_> {
    pub(crate) async fn add_review(&mut self, waiting: &Waiting) -> Result<(), Error> {
        let Review { number, request, author, at, .. } = &waiting.review;
        let new_services = waiting.staged.new_services().into_iter().map(str::to_owned);
        self.head.reviews.insert(*number, new_services.collect());
        self.head.last_review = *number;

        let columns = columns_of_request(*number, request, author, *at);
        let sealed = self.sealer.seal(&self.head.key, &REVIEWS, &columns, waiting)?;
        let insert = "INSERT INTO varlace_reviews VALUES ($1, $2, $3, $4, $5, $6)";
        self.insert(
            Row::Review(*number),
            insert,
            &[&self.environment, number, request, author, at, &sealed],
        )
        .await
    }

    pub(crate) async fn review(&self, number: i64) -> Result<Waiting, Error> {
        let listed = Vec::from_iter(self.head.reviews.contains_key(&number).then_some(number));
        self.numbered(&REVIEWS, &listed).await?.pop().ok_or(Error::NoReview { number })
    }

    pub(crate) async fn reviews(&self) -> Result<Vec<Waiting>, Error> {
        self.numbered(&REVIEWS, &Vec::from_iter(self.head.reviews.keys().copied())).await
    }

    pub(crate) async fn review_of_request(&self, request: &str) -> Result<Option<Waiting>, Error> {
        if self.head.reviews.is_empty() {
            return Ok(None);
        }
        match self.find::<Waiting>(&REVIEWS, "request", &request).await? {
            Some(Waiting { review, .. }) if !self.head.reviews.contains_key(&review.number) => {
                Err(self.sealer.damaged(Row::Review(review.number), Fault::PutBack))
            }
            found => Ok(found),
        }
    }

    /// It does not open the row, so a damaged one can be removed.
    pub(crate) async fn remove_review(&mut self, number: i64) -> Result<(), Error> {
        self.head.reviews.remove(&number).ok_or(Error::NoReview { number })?;
        let delete = "DELETE FROM varlace_reviews WHERE environment = $1 AND number = $2";
        self.execute(delete, &[&self.environment, &number]).await
    }
}
