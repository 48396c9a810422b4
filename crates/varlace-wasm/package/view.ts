/// <reference lib="esnext.disposable" preserve="true" />
// An open view, and one variable of it in an editor. Carets and ranges count as a string does, in UTF-16 units.

import type * as In from "./request.js";
import type * as Out from "./answer.js";
import { HALF_A_CHARACTER } from "./errors.js";
import type { Handle } from "./handle.js";
import { fieldsOf } from "./options.js";

export interface FieldOptions {
  /** Without one, the variable is shared. */
  service?: string;
  /** It may be new. */
  key: string;
  /** Who is editing. No answer then names what they may not read. */
  access?: In.Grants;
  /** Whether the text is secret, so that no problem quotes it. By default it is if it replaces a secret. */
  secret?: boolean;
}

/** Each method takes the text as it stands, and sees the environment as it is by then. */
export class Field {
  readonly #handle: Handle;
  readonly #options: object;

  /** @internal */
  constructor(handle: Handle, options: FieldOptions) {
    this.#handle = handle;
    this.#options = { ...fieldsOf(options), units: "utf16" };
  }

  /** What each stretch is, from left to right and with no gap. */
  highlight(text: string): Out.Token[] {
    return this.#handle.ask<"tokens">({ op: "highlight", text: text.toWellFormed() }, this.#options).tokens;
  }

  /** The errors and warnings that a `set` of the text would get. */
  problems(text: string): Out.Diagnostic[] {
    const start = text.search(/\p{Surrogate}/u);
    if (start >= 0) return [{ severity: "error", code: "bad_request", message: HALF_A_CHARACTER, range: { start, end: start + 1 } }];
    return this.#handle.ask<"problems">({ op: "problems", text }, this.#options).problems;
  }

  /** What can stand at the caret, the best first. */
  complete(text: string, caret: number): Out.Offer[] {
    return this.#handle.ask<"offers">({ op: "complete", text: text.toWellFormed(), caret }, this.#options).offers;
  }

  /** What the name at the caret stands for. */
  target(text: string, caret: number): Out.Target | null {
    return this.#handle.ask<"target">({ op: "target", text: text.toWellFormed(), caret }, this.#options).target;
  }
}

/** An environment that has names, and no values. */
export class OpenView {
  readonly #handle: Handle;

  /** @internal */
  constructor(handle: Handle) {
    this.#handle = handle;
  }

  /** A variable to edit. */
  field(options: FieldOptions): Field {
    return new Field(this.#handle, options);
  }

  /** Frees its memory. Any later call gets `unknown_handle`. */
  close(): void {
    this.#handle.close();
  }

  [Symbol.dispose](): void {
    this.close();
  }
}
