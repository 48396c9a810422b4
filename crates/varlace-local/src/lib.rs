//! A project on disk: `varlace.toml`, the sealed state in `.varlace/`, and the user's keys.
//!
//! An environment is the config plus its state. A [`Project`] reads them, and an [`Editor`] changes them.
//!
//! ```
#![doc = include_str!("../examples/open_a_project.rs")]
//! ```

mod answers;
mod check;
mod compose;
mod config;
mod diagnostic;
mod diff;
mod edit;
mod formats;
mod init;
mod keys;
mod listing;
mod load;
mod loaded;
mod local;
mod origins;
mod plan;
mod project;
mod providers;
mod release;
mod secrecy;
mod source;
mod state;
mod store;
mod stranded;
mod words;

pub use check::Report;
pub use compose::{
    COMPOSE_GROUP, ComposeCall, ComposeOverlay, Container, compose_group, compose_shell_values,
};
pub use config::{CONFIG_SCHEMA, read_template};
pub use diagnostic::{Diagnostic, Error, Location, Result};
pub use diff::{Diff, Different, Only};
pub use edit::{
    Applied, ApplyOptions, Changed, Copied, Editor, Granted, ImportOptions, Imported, Initialised,
    Installed, Renamed, Skipped, Value, init_from, merge,
};
pub use formats::Format;
pub use init::{InitOptions, init};
pub use keys::{Keyring, ListedMember, Members, Membership, PublicKey, Rotated};
pub use listing::Listed;
pub use loaded::Loaded;
pub use origins::{Explained, Explanation, Hidden, Origin, WrittenIn};
pub use plan::{Planned, Plans};
pub use project::{DEFAULT_ENVIRONMENT, Project};
pub use secrecy::{Said, looks_secret, masks_a_word};
pub use source::Source;
pub use state::{Merged, Side, merge_states};
pub use store::head_commit;
pub use varlace::Address;
