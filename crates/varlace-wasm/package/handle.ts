// Requests about one open environment or view.

import type * as In from "./request.js";
import type * as Out from "./answer.js";
import { rangeOf, refusal, type Fault } from "./errors.js";
import { fieldsOf } from "./options.js";

/** The answer that has this field. */
type AnswerWith<Field extends string> = Extract<Out.Answer, Record<Field, unknown>>;

/** From a request to its answer, both as JSON. */
type Answerer = (request: string) => string;

/** Only so many can be open, so one that is forgotten is closed when it is collected. */
const forgotten = new FinalizationRegistry<[Answerer, string]>(([answer, closing]) => answer(closing));

export class Handle {
  readonly #answer: Answerer;
  readonly #handle: string | undefined;

  constructor(answer: Answerer, opening: Omit<In.Request, "op">) {
    this.#answer = answer;
    this.#handle = this.ask<"handle">({ ...opening, op: "open" }).handle;
    forgotten.register(this, [answer, this.write({ op: "close" })], this);
  }

  /** A request about it, as JSON. */
  write(request: In.Request, options: object = {}): string {
    return JSON.stringify({ ...fieldsOf(options), ...request, handle: this.#handle });
  }

  ask<Field extends string>(request: In.Request, options?: object): AnswerWith<Field> {
    const answer = JSON.parse(this.#answer(this.write(request, options)));
    if (request.changes) addRanges([...(answer.errors ?? []), ...answer.warnings], request.changes);
    if (answer.errors) throw refusal(answer);
    return answer;
  }

  close(): void {
    if (forgotten.unregister(this)) this.ask({ op: "close" });
  }
}

function addRanges(faults: Fault[], changes: readonly In.Change[]): void {
  for (const fault of faults) {
    const change = changes[fault.change ?? -1];
    if (!fault.span || change?.do !== "set") continue;
    const owner = fault.tier === "shared" ? null : fault.service;
    const isInIt = change.key === fault.key && (change.service ?? null) === owner;
    if (isInIt) fault.range = rangeOf(change.value, fault.span);
  }
}
