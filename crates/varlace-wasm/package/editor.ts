// `varlace/editor`: the part of the engine that a console needs.

import * as bindings from "./editor_core.js";
import type * as Out from "./answer.js";
import { Handle } from "./handle.js";
import { starter, type LoadOptions } from "./start.js";
import { OpenView } from "./view.js";

export * from "./common.js";

const start = starter(bindings, () => new URL("./editor_core_bg.wasm", import.meta.url));

/** Opens a view, in the dialect that made it. The module is fetched and compiled once. */
export async function openView(view: Out.View, options: LoadOptions = {}): Promise<OpenView> {
  const core = await start(options);
  return new OpenView(new Handle((request) => core.answer_editor(request), { dialect: options.dialect, view }));
}
