// The page against the command line, while the project changes under it.

const { assert, editConfig, inBrowser, varlace } = require("./browser.cjs");

inBrowser(async ({ page, start, row, shows, says, press, type, field, choose, settle, visible, shot }) => {
  const stop = await start();
  await says("#title", "shop, in the standard dialect");

  // Each change to the files shows with no reload.
  editConfig((text) => text.replace('LOG_LEVEL = "info"', 'LOG_LEVEL = "debug"'));
  await shows("LOG_LEVEL", ".value", "debug");
  await press("Reveal DATABASE_URL");
  varlace("rotate", "db", "POSTGRES_PASSWORD", "--force");
  await shows("DATABASE_URL", ".value", varlace("get", "web", "DATABASE_URL").trim());
  await press("Reveal DATABASE_URL");
  const more = `SESSION_KEY = "\${{ secret(48) }}"
NEW = "\${{ secret(24) }}"
API_KEY = { from = "vault:kv/web#key" }
WORKERS = { value = "4", type = "integer", description = "How many at once" }
THEME = { optional = true }`;
  editConfig((text) => text.replace(/SESSION_KEY = .*/, () => more));
  await says("#notes", "secrets to draw");
  varlace("apply");
  await page.locator("#notes p").waitFor({ state: "detached" });
  editConfig((text) => `${text}\n[broken`);
  await says("#trouble", "varlace.toml:");
  assert.equal(await page.locator("#rows li").count(), 0);
  editConfig((text) => text.replace("\n[broken", ""));

  // An open field outlasts an error.
  await type("LOG_LEVEL", "tr");
  editConfig((text) => `${text}\n[broken`);
  await says("#trouble", "varlace.toml:");
  await page.keyboard.type("ace");
  editConfig((text) => text.replace("\n[broken", ""));
  await shows("LOG_LEVEL", ".value", "trace");
  await press("Discard edits");

  // What was typed over a secret stays one when that is gone.
  varlace("set", "--secret", "web", "MOTTO", "orchid");
  await type("MOTTO", "lupin");
  await page.keyboard.press("Escape");
  varlace("rename", "web.MOTTO", "SAYING");
  await row("SAYING").waitFor();
  await shows("MOTTO", ".written", "***");
  assert.doesNotMatch(await page.content(), /lupin/);
  await press("Discard edits");

  // Outside values, declarations and local values.
  await shows("API_KEY", ".written", "(from vault:kv/web#key)");
  await press("Copy API_KEY");
  await shows("API_KEY", "[role=status]", /Not copied: .*kept outside/);
  await shows("WORKERS", ".aside", "How many at once; integer");
  await shows("THEME", ".written", "(optional)");
  await type("THEME", "dark");
  await shows("THEME", ".value", "dark");
  varlace("set", "--local", "web", "WORKERS", "1");
  await shows("WORKERS", ".tag", "local");
  await shows("WORKERS", ".aside", "hides config 4");
  await shot("project");
  await page.getByLabel("My local values").click();
  await shows("WORKERS", ".value", "4");
  await type("WORKERS", "many");
  await says("#effect .fault", "is not an integer");

  // An edit belongs to its environment.
  await choose("environment", "production");
  await shows("LOG_LEVEL", ".value", "warn");
  await shows("STRIPE_KEY", ".written", "(required)");
  await says("#effect", "Edit a value");
  await says(".node.broken", "web");
  await type("LOG_LEVEL", "error");
  await says("#effect .fault", "web could not be released. web.STRIPE_KEY");
  await choose("environment", "development");
  await press("Discard edits");

  // A letter that is typed and deleted changes nothing, and text around a draw keeps it.
  await choose("service", "db");
  await press("Edit POSTGRES_PASSWORD");
  await page.keyboard.type("x");
  await says("#effect", "would redeploy");
  await press("Reveal POSTGRES_PASSWORD");
  await shows("POSTGRES_PASSWORD", ".value", `${varlace("get", "db", "POSTGRES_PASSWORD").trim()}x`);
  await press("Edit POSTGRES_PASSWORD");
  await page.keyboard.press("Backspace");
  await settle();
  assert.deepEqual([await field.inputValue(), await page.locator(".marked").count()], ["${{ secret(24) }}", 0]);
  await type("POSTGRES_DB", "other");
  await says("#effect .warning", "db.POSTGRES_DB: the database reads this only when");
  await press("Discard edits");

  // A service over its limit has the error that `check` gives.
  const large = Array.from({ length: 17 }, (_, n) => `V${n} = "${"x".repeat(65_000)}"\n`).join("");
  editConfig((text) => `${text}\n[services.large.env]\n${large}`);
  await page.locator('#service option[value="large"]').waitFor({ state: "attached" });
  await choose("service", "large");
  await says("#notes .fault", "over 1048576 bytes");
  const shown = (await page.locator("#notes .fault").innerText()).split(";")[0];
  assert.throws(() => varlace("check"), ({ stderr }) => stderr.includes(shown));

  await choose("service", "web");
  await stop();
  await choose("service", "db");
  await says("#trouble", /The playground has stopped.*Back/);
  assert.equal(await row("SESSION_KEY").count(), 0);
  assert.doesNotMatch(await visible(), /TypeError|fetch/);
  await page.goBack();
  await row("SESSION_KEY").waitFor();
});
