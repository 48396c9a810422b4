// Drives the playground in headless Chromium: `node playground.cjs SAMPLE-URL PROJECT-URL`.
// With SCREENSHOTS set to a folder, it saves a picture of each state there.

const assert = require("node:assert/strict");
const { execFileSync } = require("node:child_process");
const { chromium } = require("playwright-core");

async function main([sample, project]) {
  const executablePath = execFileSync("sh", ["-c", "command -v chromium"], { encoding: "utf8" }).trim();
  const browser = await chromium.launch({ executablePath, args: ["--disable-background-networking"] });
  const context = await browser.newContext({ viewport: { width: 1200, height: 760 }, permissions: ["clipboard-read", "clipboard-write"] });
  const page = await context.newPage();
  const [faults, bodies] = [[], []];
  page.on("pageerror", (error) => faults.push(error.message));
  page.on("console", (message) => message.type() === "error" && faults.push(message.text()));
  page.on("response", (response) => bodies.push(response.text().catch(() => "")));
  page.setDefaultTimeout(15_000);

  const row = (key) => page.locator(`[data-key="${key}"]`);
  const shows = (key, selector, text) => row(key).locator(selector, { hasText: text }).first().waitFor();
  const press = (name) => page.getByRole("button", { name, exact: true }).click();
  const type = async (key, text) => {
    await press(`Edit ${key}`);
    await page.getByLabel(`Value of ${key}`).fill(text);
  };
  const copied = async (key, how) => {
    await press(`Copy ${key}`);
    await page.getByText(`Copied ${key}, ${how}`).waitFor();
    return page.evaluate(() => navigator.clipboard.readText());
  };
  const shot = (name) => process.env.SCREENSHOTS && page.screenshot({ path: `${process.env.SCREENSHOTS}/${name}.png` });

  await page.goto(sample);
  await shows("DATABASE_URL", ".value", "postgresql://postgres:***@svc-postgres:5432/app");
  await shows("PORT", ".tag", "replaces injected");
  await press("Sources of DATABASE_URL");
  await shows("DATABASE_URL", ".sources", "postgres.POSTGRES_PASSWORD");
  await shot("sources");
  await press("Sources of DATABASE_URL");

  // A secret is sent only when it is asked for.
  assert.ok(!(await Promise.all(bodies)).join().includes("sk_test_sample"));
  await press("Reveal STRIPE_KEY");
  await shows("STRIPE_KEY", ".value", "sk_test_sample");
  await shows("REDIS_URL", ".value", "***");
  await press("Reveal STRIPE_KEY");
  assert.match(await copied("REDIS_URL", "resolved"), /^redis:\/\/default:\w{24}@svc-redis:6379$/);
  await page.getByLabel("Raw mode").check();
  await shows("REDIS_URL", ".value", /default:\w{24}@/);
  await page.getByLabel("Raw mode").uncheck();

  // A jump, and an edit that reaches another service.
  await row("DATABASE_URL").getByRole("link").click();
  await page.locator('[data-key="DATABASE_URL"]:focus', { hasText: "POSTGRES_USER" }).waitFor();
  await type("POSTGRES_DB", "shop");
  await shows("DATABASE_URL", ".value", "5432/shop");
  await page.getByText("Would redeploy postgres; then web.").waitFor();
  await shot("edit");
  await page.getByRole("button", { name: "web: redeploy, wave 2" }).click();

  // A scratch variable, by the keyboard alone.
  await page.getByLabel("Key of a new variable").fill("CACHE");
  await page.keyboard.press("Enter");
  await page.locator("textarea:focus").waitFor();
  await page.keyboard.type("${{ ");
  await page.getByRole("option", { name: "secret()" }).waitFor();
  await shot("offers");
  for (const [typed, offer] of [["redi", "redis."], ["REDIS_U", "redis.REDIS_URL"]]) {
    await page.keyboard.type(typed);
    await page.locator('#offer-0[aria-selected="true"]', { hasText: offer }).waitFor();
    await page.keyboard.press("Enter");
  }
  await shows("CACHE", ".value", "redis://default:***@");
  assert.equal(await copied("CACHE", "as typed"), "${{ redis.REDIS_URL }}");
  await press("Remove CACHE");
  await row("CACHE").waitFor({ state: "detached" });

  await type("REDIS_URL", "${{ web.QUEUE_URL }}");
  await shows("REDIS_URL", ".fault", "web.QUEUE_URL -> web.REDIS_URL -> web.QUEUE_URL");
  await shows("DATABASE_URL", ".value", "5432/shop");
  await page.emulateMedia({ colorScheme: "dark" });
  await shot("cycle");
  await page.emulateMedia({ colorScheme: "light" });
  await press("Discard edits");

  const markup = "<script>window.hacked=1</script><img src=x onerror='window.hacked=1'>";
  await type("LOG_LEVEL", markup);
  await shows("LOG_LEVEL", ".value", markup);
  assert.deepEqual(await page.evaluate(() => [window.hacked, document.querySelector("main script, main img")]), [undefined, null]);

  // One mistake in each dialect, underlined past a character of two UTF-16 units.
  await page.getByLabel("Value of LOG_LEVEL").fill("😀${{ redis.REDIS_UR }}!");
  await shows("LOG_LEVEL", ".fault", "did you mean REDIS_URL?");
  assert.equal(await row("LOG_LEVEL").locator(".faulty").textContent(), "${{ redis.REDIS_UR }}");
  await page.setViewportSize({ width: 375, height: 760 });
  await shot("phone");
  assert.ok(await page.evaluate(() => document.documentElement.scrollWidth <= 375));
  await page.setViewportSize({ width: 1200, height: 760 });
  for (const [dialect, selector, text] of [["nebula", ".fault", "web can't be deployed"], ["shed", ".value", "***"], ["railway", ".value", "😀!"]]) {
    await page.getByLabel("Dialect").selectOption(dialect);
    await shows("LOG_LEVEL", selector, text);
  }
  await shot("railway");

  await page.goto(project);
  await page.locator("#service").selectOption("db-7");
  await type("POSTGRES_DB", "other");
  await page.getByText("Would redeploy db-7; then app-107, app-127").waitFor();
  await page.getByText("10 of 200 services").waitFor();
  assert.deepEqual([await page.locator(".node.redeploy").count(), await page.getByLabel("Dialect").isVisible()], [10, false]);
  await shot("large");

  assert.deepEqual(faults, []);
  await browser.close();
}

main(process.argv.slice(2)).catch((error) => {
  console.error(error);
  process.exit(1);
});
