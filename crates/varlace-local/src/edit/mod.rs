//! Changes to a project. A command builds a `Draft`, and only the gate can write it.
//!
//! Each is written whole or not at all, and needs the key of each state in which it changes an entry.

mod apply;
mod copy;
mod environments;
mod gate;
mod import;
mod init;
mod install;
mod keys;
mod local;
mod rename;
mod renaming;
mod values;

pub use apply::{Applied, ApplyOptions};
pub use copy::Copied;
pub use gate::{Editor, merge};
pub use import::{ImportOptions, Imported, Skipped};
pub use init::{Initialised, init_from};
pub use install::Installed;
pub use keys::Granted;
pub use rename::Renamed;
pub use values::{Changed, Value};
