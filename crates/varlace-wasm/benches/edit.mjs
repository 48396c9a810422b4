// Node's side of `edit.rs`. It reads an environment, and then prints the seconds of each turn.

import { createInterface } from "node:readline";

const { load } = await import(`${process.env.VARLACE_PACKAGE}/index.js`);
const engine = await load();
let open;
for await (const line of createInterface({ input: process.stdin })) {
  if (!open) {
    open = engine.open(JSON.parse(line));
    continue;
  }
  const [service, key, text, calls] = JSON.parse(line);
  const field = open.field({ service, key });
  const start = performance.now();
  for (let call = 0; call < calls; call++) field.problems(text);
  console.log((performance.now() - start) / 1000);
}
