//! What one process keeps in memory. No answer rests on it alone.

mod cache;
mod turns;

pub(crate) use cache::Cache;
pub(crate) use turns::Turns;
