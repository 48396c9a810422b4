// Fetches and starts a WebAssembly module, once.

import type { InitInput } from "./core.js";
import type * as In from "./request.js";

export interface LoadOptions {
  /** A preset's name, or a preset with its own prefix, host names and limits. */
  dialect?: In.Dialect;
  /** The module's URL or bytes, if it is not beside the package's scripts. */
  wasm?: InitInput | Promise<InitInput>;
}

/** @internal */
export function starter<Core>(
  bindings: { default(options: { module_or_path: InitInput | Promise<InitInput> }): Promise<unknown>; start(): Core },
  beside: () => URL,
): (options: LoadOptions) => Promise<Core> {
  let started: Promise<Core> | undefined;
  return async ({ wasm }) => {
    started ??= bindings.default({ module_or_path: readable(wasm ?? beside()) }).then(() => bindings.start());
    return started.catch((error: unknown) => {
      // A failed download can be tried again.
      started = undefined;
      throw error;
    });
  };
}

/** Node cannot `fetch` a file. An `import` of its library would trouble a browser's bundler. */
function readable<T>(wasm: T): T | Uint8Array<ArrayBuffer> {
  const isFile = wasm instanceof URL && wasm.protocol === "file:" && typeof process !== "undefined";
  return isFile ? process.getBuiltinModule("node:fs").readFileSync(wasm) : wasm;
}
