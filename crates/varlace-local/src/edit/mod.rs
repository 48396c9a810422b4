//! Changes to a project. A command builds a `Draft`, and only the gate can write it.
//!
//! Each is written whole or not at all, and needs every key of the state that it changes.

mod apply;
mod copy;
mod environments;
mod gate;
mod import;
mod install;
mod rename;
mod renaming;
mod values;

pub use apply::{Applied, ApplyOptions};
pub use copy::Copied;
pub use gate::Editor;
pub use import::{ImportOptions, Imported, Skipped};
pub use install::Installed;
pub use rename::Renamed;
pub use values::{Changed, Value};
