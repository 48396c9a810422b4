// Node cannot `fetch` a file, so here the module is read.

import { readFileSync } from "node:fs";
import { load as loadFrom, type Engine, type LoadOptions } from "./index.js";

export * from "./index.js";

let bytes: Uint8Array<ArrayBuffer> | undefined;

export async function load(options: LoadOptions = {}): Promise<Engine> {
  const wasm = options.wasm ?? (bytes ??= readFileSync(new URL("core_bg.wasm", import.meta.url)));
  return loadFrom({ ...options, wasm });
}
