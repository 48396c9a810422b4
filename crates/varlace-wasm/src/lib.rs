//! A [`Server`] for JavaScript. All that crosses over is the protocol's JSON, and the bytes of a log.
//!
//! A WebAssembly module exports one function, `start`, and `cargo xtask npm` wraps it in a package:
//!
//! ```
#![doc = include_str!("../examples/presets.rs")]
//! # fn main() {}
//! ```

use varlace::redact::Stream;
pub use varlace_rpc::Server;
use wasm_bindgen::prelude::wasm_bindgen;

/// What the package's JavaScript talks to.
#[wasm_bindgen]
#[derive(Debug)]
pub struct Core(Server);

impl From<Server> for Core {
    fn from(server: Server) -> Self {
        Self(server)
    }
}

#[wasm_bindgen]
impl Core {
    /// As [`Server::answer`].
    pub fn answer(&self, request: &str) -> String {
        self.0.answer(request.as_bytes())
    }

    /// As [`Server::answer_editor`]. The package's smaller module exports only this.
    pub fn answer_editor(&self, request: &str) -> String {
        self.0.answer_editor(request.as_bytes())
    }

    /// Starts a log of the release that a `redact` request names.
    ///
    /// # Errors
    ///
    /// As for [`Server::redactor`].
    pub fn log(&self, request: &str) -> Result<Log, String> {
        Ok(Log(self.0.redactor(request.as_bytes())?.stream()))
    }
}

/// One log that is being masked.
#[wasm_bindgen]
#[derive(Debug)]
pub struct Log(Stream);

#[wasm_bindgen]
impl Log {
    /// As [`Stream::push`].
    pub fn push(&mut self, chunk: &[u8]) -> Vec<u8> {
        let mut output = Vec::new();
        self.0.push(chunk, &mut output);
        output
    }

    /// As [`Stream::finish`].
    pub fn finish(self) -> Vec<u8> {
        let mut output = Vec::new();
        self.0.finish(&mut output);
        output
    }
}
