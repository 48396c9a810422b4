// The way in: `load`, and the engine that it gives.

import init, { start, type Core, type InitInput } from "./core.js";
import type * as In from "./request.js";
import type * as Out from "./answer.js";
import { OpenEnvironment, OpenView } from "./environment.js";
import { Handle } from "./handle.js";

export { VarlaceError, rangeOf } from "./errors.js";
export type * from "./errors.js";
export type * from "./environment.js";
export type * from "./field.js";
export type * from "./answer.js";
export type { Change, Declaration, Dialect, Environment, Grants, Template } from "./request.js";

export interface LoadOptions {
  /** A preset's name, or a preset with its own prefix, host names and limits. */
  dialect?: In.Dialect;
  /** The module's URL or bytes, if it is not beside the package's scripts. */
  wasm?: InitInput | Promise<InitInput>;
}

let loading: Promise<Core> | undefined;

/** An engine in one dialect. The module is fetched and compiled once, however often this is called. */
export async function load({ dialect, wasm }: LoadOptions = {}): Promise<Engine> {
  loading ??= init(wasm === undefined ? undefined : { module_or_path: wasm }).then(start);
  const core = await loading.catch((error: unknown) => {
    // A failed download can be tried again.
    loading = undefined;
    throw error;
  });
  const engine = new Engine(core, dialect);
  // So that a wrong dialect fails here, and not at some later call.
  engine.open().close();
  return engine;
}

class Engine {
  readonly #core: Core;
  readonly #dialect: In.Dialect | undefined;

  /** @internal */
  constructor(core: Core, dialect: In.Dialect | undefined) {
    this.#core = core;
    this.#dialect = dialect;
  }

  /** Opens a stored environment, or a new one. */
  open(environment: In.Environment = {}): OpenEnvironment {
    return new OpenEnvironment(new Handle(this.#core, { dialect: this.#dialect, environment }));
  }

  /** Opens a view, for an editor that must hold no secret. */
  openView(view: Out.View): OpenView {
    return new OpenView(new Handle(this.#core, { dialect: this.#dialect, view }));
  }
}

export type { Engine };
