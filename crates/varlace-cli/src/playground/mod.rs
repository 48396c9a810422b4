//! `varlace playground`: one page that runs the real engine on scratch edits.
//!
//! Each question of the page reads the `scene` anew, lays the `scratch` edits over it, and gets one `answer`.

mod answer;
mod face;
mod faults;
mod pieces;
mod question;
mod rows;
mod sample;
mod scene;
mod scratch;
mod server;
mod sources;

pub(crate) use scene::Scene;
pub(crate) use server::serve;
