// A refusal as an exception.

import type * as Out from "./answer.js";

/** An error or a warning. One in the value of a `set` also has its `range` there, in UTF-16 units. */
export type Fault = Out.Problem & { range?: Out.Range };

/** A request that was refused. Nothing has changed, and it holds no text of a secret. */
export class VarlaceError extends Error {
  override readonly name = "VarlaceError";
  /** The first error's stable code, such as `unknown_key`. */
  readonly code: string;
  readonly errors: Fault[];
  readonly warnings: Fault[];

  constructor({ errors, warnings }: { errors: Fault[]; warnings: Fault[] }) {
    super(errors.map((error) => error.message).join("\n"));
    this.code = errors[0].code;
    this.errors = errors;
    this.warnings = warnings;
  }
}

/** @internal */
export function badRequest(message: string): VarlaceError {
  return new VarlaceError({ errors: [{ code: "bad_request", message }], warnings: [] });
}

/** @internal */
export function refusal(answer: { errors: Fault[]; warnings: Fault[] }): VarlaceError {
  const [{ code, message }] = answer.errors;
  if (code !== "bad_request") return new VarlaceError(answer);
  // These speak of JSON that the caller never saw.
  const plain = message.replace(/ at line \d+ column \d+$/, "");
  return badRequest(plain.replace(/(unexpected end of|lone leading surrogate in) hex escape/, HALF_A_CHARACTER));
}

/** @internal */
export const HALF_A_CHARACTER = "the text holds half of a character, a lone surrogate";

/** A problem's `span` counts bytes. This is the same stretch of `text`, as `slice` counts. */
export function rangeOf(text: string, span: Out.Span): Out.Range {
  const bytes = new TextEncoder().encode(text);
  const decoder = new TextDecoder("utf-8", { ignoreBOM: true });
  const position = (byte: number): number => decoder.decode(bytes.subarray(0, byte)).length;
  return { start: position(span.start), end: position(span.end) };
}
