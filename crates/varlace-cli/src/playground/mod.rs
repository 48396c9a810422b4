//! `varlace playground`: one page that runs the real engine on scratch edits.

mod answer;
mod complete;
mod rows;
mod scene;
mod server;

pub(crate) use scene::Scene;
pub(crate) use server::serve;
