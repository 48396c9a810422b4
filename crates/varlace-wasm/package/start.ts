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
    try {
      started ??= bindings.default({ module_or_path: readable(wasm ?? beside()) }).then(() => bindings.start());
      return await started;
    } catch (cause) {
      // A failed download can be tried again.
      started = undefined;
      throw new Error("varlace cannot load its WebAssembly module. If a bundler has left that behind, give its URL or bytes as the option `wasm`.", { cause });
    }
  };
}

/** Node cannot `fetch` a file. An `import` of its library would trouble a browser's bundler. */
function readable<T>(wasm: T): T | Uint8Array<ArrayBuffer> {
  const isFile = wasm instanceof URL && wasm.protocol === "file:" && typeof process !== "undefined";
  return isFile ? process.getBuiltinModule("node:fs").readFileSync(wasm) : wasm;
}
