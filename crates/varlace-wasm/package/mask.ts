// A log's masking as a web stream, which Node has too.

import type { Core, Log } from "./core.js";
import { refusal } from "./errors.js";

export function maskingStream(core: Core, request: string): TransformStream<Uint8Array | string, Uint8Array> {
  const log = startLog(core, request);
  const encoder = new TextEncoder();
  // A string may end between the two halves of a character.
  let half = "";
  const bytesOf = (chunk: Uint8Array | string): Uint8Array => {
    if (chunk instanceof Uint8Array) return chunk;
    if (typeof chunk !== "string") throw new TypeError("a chunk of a log is a string or a Uint8Array");
    const text = half + chunk;
    half = /[\ud800-\udbff]$/.test(text.slice(-1)) ? text.slice(-1) : "";
    return encoder.encode(half ? text.slice(0, -1) : text);
  };
  const pass = (bytes: Uint8Array, output: TransformStreamDefaultController<Uint8Array>): void => {
    if (bytes.length > 0) output.enqueue(bytes);
  };
  return new TransformStream({
    transform: (chunk, output) => pass(log.push(bytesOf(chunk)), output),
    flush: (output) => {
      pass(log.push(encoder.encode(half)), output);
      pass(log.finish(), output);
    },
  });
}

function startLog(core: Core, request: string): Log {
  try {
    return core.log(request);
  } catch (thrown) {
    throw typeof thrown === "string" ? refusal(JSON.parse(thrown)) : thrown;
  }
}
