//! The module of the package `varlace`.

use varlace_wasm::{Core, Server};
use wasm_bindgen::prelude::wasm_bindgen;

/// The four presets, with `standard` as the default.
#[wasm_bindgen]
pub fn start() -> Core {
    Server::with_presets().into()
}
