//! Docker Compose, as `init --from` asks it and as `varlace compose` runs it.

mod call;
mod names;
mod overlay;
mod program;
mod written;

pub use self::call::{ComposeCall, Container};
pub(crate) use self::names::Names;
pub use self::overlay::ComposeOverlay;
pub(crate) use self::program::{Compose, default_files};
pub(crate) use self::written::{AsWritten, WrittenService};

/// The group that takes the place of `.env`, from which Compose fills in `${NAME}`.
pub const COMPOSE_GROUP: &str = "vars";
