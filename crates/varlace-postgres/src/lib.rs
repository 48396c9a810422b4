//! varlace's environments in PostgreSQL, for a platform that runs on several machines.
//!
//! Give each process one [`Store`], on your own pool and with your own [`Keys`]. It checks and
//! commits change sets one by one, answers from a snapshot that is never stale, and keeps a history,
//! an audit trail and the change sets that wait for a review. Every row is sealed.
//!
//! ```no_run
#![doc = include_str!("../examples/control_plane.rs")]
//! ```

mod error;
mod keys;
mod node;
mod records;
mod request;
mod row;
mod schema;
mod state;
mod store;
mod tables;

/// The pool that a [`Store`] takes, with `tokio_postgres` in it.
pub use deadpool_postgres;
pub use error::{Error, Fault};
pub use keys::{Keys, KeysError};
pub use records::{Committed, Entry, Origin, Review};
pub use request::{Author, Request};
pub use row::Row;
pub use schema::migrate;
pub use state::State;
pub use store::{Salvaged, Store};
