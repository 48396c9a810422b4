// Requests about one open environment or view.

import type { Core, Log } from "./core.js";
import type * as In from "./request.js";
import type * as Out from "./answer.js";
import { VarlaceError, rangeOf, type Fault } from "./errors.js";

/** The answer that has this field. */
export type AnswerWith<Field extends string> = Extract<Out.Answer, Record<Field, unknown>>;

/** Only so many can be open, so one that is forgotten is closed when it is collected. */
const forgotten = new FinalizationRegistry<{ core: Core; handle: string }>(({ core, handle }) => {
  core.answer(JSON.stringify({ op: "close", handle }));
});

export class Handle {
  readonly #core: Core;
  readonly #handle: string;

  /** @internal */
  constructor(core: Core, opening: Omit<In.Request, "op">) {
    this.#core = core;
    this.#handle = ask<"handle">(core, { ...opening, op: "open" }).handle;
    forgotten.register(this, { core, handle: this.#handle }, this);
  }

  ask<Field extends string>(request: In.Request): AnswerWith<Field> {
    return ask<Field>(this.#core, { ...request, handle: this.#handle });
  }

  /** @internal */
  log(request: In.Request): Log {
    try {
      return this.#core.log(toJson({ ...request, handle: this.#handle }));
    } catch (refusal) {
      throw typeof refusal === "string" ? new VarlaceError(JSON.parse(refusal)) : refusal;
    }
  }

  close(): void {
    if (forgotten.unregister(this)) this.ask({ op: "close" });
  }
}

function ask<Field extends string>(core: Core, request: In.Request): AnswerWith<Field> {
  const answer = JSON.parse(core.answer(toJson(request)));
  if (request.changes) addRanges([...(answer.errors ?? []), ...answer.warnings], request.changes);
  if (answer.errors) throw new VarlaceError(answer);
  return answer;
}

function toJson(request: In.Request): string {
  // JSON would drop it, and a request without `access` may do anything.
  const hasLostAccess = "access" in request && request.access === undefined;
  return JSON.stringify(hasLostAccess ? { ...request, access: null } : request);
}

function addRanges(faults: Fault[], changes: In.Change[]): void {
  for (const fault of faults) {
    const change = changes[fault.change ?? -1];
    if (!fault.span || change?.do !== "set") continue;
    const owner = fault.tier === "shared" ? null : fault.service;
    const isInIt = change.key === fault.key && (change.service ?? null) === owner;
    if (isInIt) fault.range = rangeOf(change.value, fault.span);
  }
}
