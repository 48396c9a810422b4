// What the package adds to the protocol.

import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { Readable } from "node:stream";
import { text } from "node:stream/consumers";
import { pipeline } from "node:stream/promises";
import { test } from "node:test";
import { inspect } from "node:util";
import { gzipSync } from "node:zlib";
import { VarlaceError, load, rangeOf, type Change, type Grants } from "varlace";
import { openView } from "varlace/editor";

const SECRET = "tulip-😀-4471";
const engine = await load();
const shop = () => engine.open({ services: { web: { variables: { KEY: { value: SECRET, secret: true } } } } });
const set = (value: string): Change[] => [{ do: "set", service: "web", key: "A", value }];
const hasCode = (code: string) => (error: unknown) => error instanceof VarlaceError && error.code === code;

test("the types refuse what the engine would", () => {
  // @ts-expect-error: no such change
  assert.throws(() => shop().apply([{ do: "delete", service: "web" }]), hasCode("bad_request"));
  // @ts-expect-error: a `set` has a value
  assert.throws(() => shop().apply([{ do: "set", service: "web", key: "A" }]), hasCode("bad_request"));
  // @ts-expect-error: a view has no values
  assert.equal(engine.openView(shop().view()).resolve, undefined);
  const open = shop();
  open.advance(open.apply(set("${{ KEY }}")).delta);
  const [dependent] = open.dependents({ service: "web", key: "KEY" });
  assert.deepEqual([dependent.key, dependent.by === "reference" && dependent.through.key], ["A", "KEY"]);
});

test("an error's range counts as a string does", () => {
  const value = "\ufeffé😀${{ web.KYE }}!";
  assert.throws(() => shop().apply(set(value)), ({ errors: [{ range, span }] }: VarlaceError) => {
    assert.deepEqual(range, rangeOf(value, span!));
    return value.slice(range!.start, range!.end) === "${{ web.KYE }}";
  });
});

test("nothing that is logged shows a secret", () => {
  const open = shop();
  const changes: Change[] = [{ do: "set", service: "web", key: "KEY", value: `${SECRET}!` }];
  const [release, plan, staged] = [open.resolve("web"), open.apply(changes), open.stage(changes)];
  const all = [open, release, plan, staged];
  assert.doesNotMatch(inspect(all, { depth: null }) + JSON.stringify(all), /4471/);
  for (const whole of [release.variables, plan.delta, staged.changeSet]) assert.match(JSON.stringify(whole), /4471/);
});

test("an access that is undefined is not the host's", () => {
  const access: Grants | undefined = undefined;
  assert.throws(() => shop().resolve("web", { access }), hasCode("bad_request"));
  assert.throws(() => shop().check({ access }), hasCode("bad_request"));
  assert.throws(() => shop().mask("web", { access }), hasCode("bad_request"));
  assert.throws(() => shop().field({ key: "A", access }).complete("${{", 3), hasCode("bad_request"));
  for (const mistake of [null, Promise.resolve({ access: {} }), { access: () => ({}) }, { access: null }]) {
    assert.throws(() => shop().resolve("web", mistake as never), hasCode("bad_request"));
  }
});

test("an access from a getter counts", () => {
  const session = new (class {
    get access() {
      return { read: ["other.*"] } as const;
    }
  })();
  assert.throws(() => shop().resolve("web", session), hasCode("forbidden"));
  assert.throws(() => shop().environment(session as never), hasCode("bad_request"));
  assert.deepEqual(shop().field(Object.assign(session, { key: "A" })).complete("${{ web.", 8), []);
});

test("half of a character is a problem, and never stored", () => {
  const [field, text] = [shop().field({ key: "A" }), "😀\ud83d"];
  assert.deepEqual([field.highlight(text)[0].range.end, field.problems(text)[0].range.start], [3, 2]);
  assert.throws(() => shop().apply(set(text)), /half of a character/);
});

test("a log is masked wherever it is cut, as text or as bytes", async () => {
  const log = `a ${SECRET} b 😀`;
  const masked = (chunks: Array<string | Uint8Array>) => pipeline(Readable.from(chunks), shop().mask("web") as any, text);
  for (const whole of [log, new TextEncoder().encode(log)]) {
    for (let cut = 1; cut < whole.length; cut++) assert.equal(await masked([whole.slice(0, cut), whole.slice(cut)]), "a *** b 😀");
  }
  assert.throws(() => shop().mask("wbe"), hasCode("unknown_service"));
});

test("a field follows its environment, until that is closed", () => {
  const open = shop();
  const field = open.field({ service: "web", key: "B" });
  assert.equal(field.problems("${{ A }}")[0].code, "unknown_key");
  const { delta } = open.apply(set("1"));
  open.advance(delta);
  assert.deepEqual(field.problems("${{ A }}"), []);
  assert.throws(() => open.advance(delta), hasCode("stale_delta"));
  open.close();
  open.close();
  assert.throws(() => field.problems(""), hasCode("unknown_handle"));
});

test("draws differ from call to call", () => {
  const drawn = () => JSON.stringify(shop().apply(set("${{ secret() }}")).delta.edits);
  assert.notEqual(drawn(), drawn());
});

test("the editor's module answers as the whole one does", async () => {
  const [view, dialect] = [shop().view(), { prefix: "ACME_" }];
  const opened = [await openView(view, { dialect }), (await load({ dialect })).openView(view)];
  const text = "é${{ web.KEY | bcrypt }}${{ ACME_SERVICE }}";
  const [small, whole] = opened.map((open) => {
    const field = open.field({ service: "web", key: "A", access: { write: ["*"], read: ["web.*"] } });
    return [field.highlight(text), field.problems(text), field.complete(text, text.length - 3), [field.target(text, 6)]];
  });
  assert.deepEqual(small, whole);
  assert.deepEqual(small.slice(1).map((answer) => answer.length), [1, 1, 1]);
});

test("a console downloads at most 500 KB", () => {
  const gzipped = (file: string): number => gzipSync(readFileSync(`node_modules/varlace/${file}`), { level: 9 }).length;
  const download = (entry: string, module: string): number => {
    const scripts = new Set([entry]);
    for (const script of scripts) {
      for (const [, name] of readFileSync(`node_modules/varlace/${script}`, "utf8").matchAll(/ from "\.\/(.+)"/g)) scripts.add(name);
    }
    return [...scripts, module].map(gzipped).reduce((sum, size) => sum + size);
  };
  const [editor, whole] = [download("editor.js", "editor_core_bg.wasm"), download("index.js", "core_bg.wasm")];
  console.log(`gzipped bytes: ${editor} for varlace/editor, and ${whole} for varlace`);
  assert.ok(editor <= 500_000);
});
