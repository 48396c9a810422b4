//! varlace's protocol: a request and an answer, each as JSON. A [`Server`] answers with any
//! [`Engine`](varlace::Engine), over whatever carries the text. `varlace rpc` is one on standard input.
//!
//! ```
#![doc = include_str!("../examples/serve_own_engine.rs")]
//! ```

mod answer;
mod dialect;
mod editing;
mod failure;
mod handles;
mod ops;
mod questions;
mod read;
mod releases;
mod request;
#[cfg(test)]
mod schema;
mod server;
mod subject;

pub use server::Server;
