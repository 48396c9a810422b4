// The sample: sources, jumps, copies, and a mistake in each dialect.

const { assert, inBrowser } = require("./browser.cjs");

inBrowser(async ({ page, start, row, shows, says, press, type, field, choose, shot }) => {
  const copied = async (key, message) => {
    await press(`Copy ${key}`);
    await shows(key, "[role=status]", message);
    return page.evaluate(() => navigator.clipboard.readText());
  };
  await start("--sample");
  await shows("DATABASE_URL", ".value", "postgresql://postgres:***@svc-postgres:5432/app");
  await shows("PORT", ".aside", "hides injected 3000");
  await press("Sources of DATABASE_URL");
  await shows("DATABASE_URL", ".sources", "postgres.POSTGRES_PASSWORD");
  await shot("sources");
  assert.match(await copied("REDIS_URL", /^Copied$/), /^redis:\/\/default:\w{24}@svc-redis:6379$/);

  // A jump, and an edit that outlasts Back and a reload.
  await row("DATABASE_URL").locator(".written a").click();
  await page.locator('[data-key="DATABASE_URL"]:focus', { hasText: "POSTGRES_USER" }).waitFor();
  await type("POSTGRES_DB", "shop");
  await says("#effect", /Wave 1: postgres\s*Wave 2: web/);
  assert.equal(await copied("POSTGRES_DB", "Copied as typed"), "shop");
  await page.reload();
  await shows("POSTGRES_DB", ".value", "shop");
  await page.goBack();
  await shows("QUEUE_URL", ".value", "6379/1");
  await shows("DATABASE_URL", ".value", "5432/shop");

  await type("REDIS_URL", "${{ web.QUEUE_URL }}");
  await shows("REDIS_URL", ".fault", "web.QUEUE_URL -> web.REDIS_URL -> web.QUEUE_URL");
  await page.emulateMedia({ colorScheme: "dark" });
  await shot("cycle");
  await page.emulateMedia({ colorScheme: "light" });
  await press("Discard edits");
  await says("#effect", "Edit a value");

  const markup = "<script>window.hacked=1</script><img src=x onerror='window.hacked=1'>";
  await type("PORT", markup);
  await shows("PORT", ".value", markup);
  assert.deepEqual(await page.evaluate(() => [window.hacked, document.querySelector("main script, main img")]), [undefined, null]);

  // One mistake in each dialect, underlined past a character of two UTF-16 units.
  await field.fill("😀${{ redis.REDIS_UR }}!");
  await shows("PORT", ".fault", "did you mean REDIS_URL?");
  assert.equal((await row("PORT").locator(".faulty").allTextContents()).join(""), "${{ redis.REDIS_UR }}");
  for (const [dialect, selector, text] of [["nebula", ".fault", "web can't be deployed"], ["shed", ".value", "***"], ["railway", ".value", "😀!"]]) {
    await choose("dialect", dialect);
    await shows("PORT", selector, text);
  }

  // A refusal is the one answer, and names its variable though the dialect's words do not.
  await choose("dialect", "nebula");
  await type("PORT", "${{");
  await says("#effect .fault", "web.PORT: has an unterminated");
  assert.doesNotMatch(await page.locator("aside").innerText(), /redeploy/i);

  // After Back, the controls and the rows agree.
  await choose("dialect", "railway");
  await page.getByLabel("Raw mode").check();
  await shows("STRIPE_KEY", ".value", "sk_test_sample");
  await page.goto("about:blank");
  await page.goBack();
  await shows("RAILWAY_SERVICE_NAME", ".value", "web");
  await shows("STRIPE_KEY", ".value", "***");
  assert.deepEqual([await page.locator("#dialect").inputValue(), await page.getByLabel("Raw mode").isChecked()], ["railway", false]);
});
