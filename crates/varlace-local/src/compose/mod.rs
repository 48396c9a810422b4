//! Docker Compose, as `init --from` asks it and as `varlace compose` runs it.

mod call;
mod group;
mod names;
mod overlay;
mod program;
mod written;

pub use self::call::{ComposeCall, Container};
pub(crate) use self::group::from_shell;
pub use self::group::{COMPOSE_GROUP, compose_group, compose_shell_values};
pub(crate) use self::names::Names;
pub use self::overlay::ComposeOverlay;
pub(crate) use self::program::{Compose, default_files};
pub(crate) use self::written::{AsWritten, WrittenService};
