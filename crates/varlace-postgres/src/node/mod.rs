//! What one process holds: its states, its queues and its connections. No answer rests on them alone.

mod cache;
mod connection;
mod turns;

pub(crate) use cache::Cache;
pub(crate) use connection::{Connection, primary};
pub(crate) use turns::{Turn, Turns};
