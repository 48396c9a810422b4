//! What is broken in an environment, and what a change set would break.

mod budget;
mod check;
mod impact;
mod pattern;
pub(crate) mod shape;
mod sizes;
mod survey;
pub(crate) mod urls;
pub(crate) mod validity;
mod verdict;
pub(crate) mod words;

pub(crate) use budget::Budget;
pub(crate) use check::check;
pub(crate) use impact::Impact;
pub(crate) use sizes::Sizes;
pub(crate) use verdict::Verdict;
