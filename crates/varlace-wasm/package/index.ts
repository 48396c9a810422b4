// `varlace`: the whole engine.

import * as bindings from "./core.js";
import type * as In from "./request.js";
import type * as Out from "./answer.js";
import { OpenEnvironment } from "./environment.js";
import { Handle } from "./handle.js";
import { starter, type LoadOptions } from "./start.js";
import { OpenView } from "./view.js";

export * from "./common.js";
export type * from "./environment.js";

export interface Engine {
  /** Opens a stored environment, or a new one. */
  open(environment?: In.Environment): OpenEnvironment;
  /** Opens a view. A page that needs no more gets a smaller module from the package's `/editor`. */
  openView(view: Out.View): OpenView;
}

const start = starter(bindings, () => new URL("./core_bg.wasm", import.meta.url));

/** An engine in one dialect. The module is fetched and compiled once, however often this is called. */
export async function load(options: LoadOptions = {}): Promise<Engine> {
  const [core, dialect] = [await start(options), options.dialect];
  const answer = (request: string): string => core.answer(request);
  const engine: Engine = {
    open: (environment = {}) => new OpenEnvironment(new Handle(answer, { dialect, environment }), core),
    openView: (view) => new OpenView(new Handle(answer, { dialect, view })),
  };
  // So that a wrong dialect fails here, and not at some later call.
  engine.open().close();
  return engine;
}
