// The services and their arrows, at both widths, and the marks against `varlace plan`.

const { assert, commit, editConfig, inBrowser, varlace } = require("./browser.cjs");

const app = (name, env) => `[services.${name}.env]\n${Object.entries(env).map(([key, to]) => `${key} = "${to}"\n`).join("")}`;
const SMALL = `project = "shop"\n[env]\nLOG_LEVEL = "info"\n[services.db]\nkind = "postgres"\nconnection.POSTGRES_DB = "shop"\n`
  + app("api", { DATABASE_URL: "${{ db.DATABASE_URL }}", URL: "http://${{ host(api) }}/${{ db.POSTGRES_DB }}" })
  + app("worker", { API_URL: "${{ api.URL }}", DATABASE_URL: "${{ db.DATABASE_URL }}" });

/** 20 databases and 180 apps. 70 of those use the first database, and each tenth app its neighbour too. */
function large() {
  const name = (n) => `notifications-worker-for-the-region-${n}`;
  const databases = Array.from({ length: 20 }, (_, n) => `[services.db-${n}]\nkind = "postgres"\nconnection.POSTGRES_DB = "data-${n}"\n`);
  const apps = Array.from({ length: 180 }, (_, n) => {
    const next = n % 10 === 0 ? { NEXT: `\${{ ${name((n + 71) % 180)}.DB }}` } : {};
    return app(name(n), { DB: `\${{ db-${n < 70 ? 0 : 1 + (n % 19)}.DATABASE_URL }}`, ...next });
  });
  return `project = "large"\n${databases.join("")}${apps.join("")}`;
}

/** Each point of each arrow is beside the boxes and inside the canvas, and each arrow joins its two. */
function unreadable() {
  const inside = (point, box) => point.x >= box.left && point.x <= box.right && point.y >= box.top && point.y <= box.bottom;
  const boxOf = (name) => document.querySelector(`.node[aria-label^="${name}:"]`).getBoundingClientRect();
  const [canvas, nodes] = ["canvas", "nodes"].map((id) => document.getElementById(id).getBoundingClientRect());
  const faults = [];
  for (const edge of document.querySelectorAll(".edge")) {
    const at = (length) => edge.getPointAtLength(length).matrixTransform(edge.getScreenCTM());
    const length = edge.getTotalLength();
    const points = Array.from({ length: 50 }, (_, n) => at((length * n) / 49));
    const isBeside = points.every((point) => inside(point, canvas) && point.x <= nodes.left + 1);
    const joins = inside({ x: at(0).x + 2, y: at(0).y }, boxOf(edge.dataset.from)) && inside({ x: at(length).x + 8, y: at(length).y }, boxOf(edge.dataset.to));
    if (!isBeside || !joins) faults.push(`${edge.dataset.from} to ${edge.dataset.to}`);
  }
  for (const node of document.querySelectorAll(".node")) if (node.scrollWidth > node.clientWidth) faults.push(node.ariaLabel);
  const [chosen, scroll] = [".node[aria-current=true]", "#scroll"].map((selector) => document.querySelector(selector).getBoundingClientRect());
  if (chosen.top < scroll.top || chosen.bottom > scroll.bottom) faults.push("the chosen one is out of view");
  if (document.documentElement.scrollWidth > innerWidth) faults.push("the page scrolls sideways");
  return faults;
}

inBrowser(async ({ page, start, says, press, type, field, choose, settle, shot }) => {
  const arrows = () => page.locator(".edge").evaluateAll((all) => all.map(({ dataset }) => `${dataset.from}>${dataset.to}`).sort());
  const use = async (config) => {
    editConfig(() => config);
    varlace("apply", "--prune", "--force");
    commit();
    await page.evaluate(() => refresh());
    await settle();
  };
  const looksRight = async (name) => {
    for (const width of [320, 1280]) {
      await page.setViewportSize({ width, height: 760 });
      await settle();
      await field.scrollIntoViewIfNeeded();
      assert.deepEqual(await page.evaluate(unreadable), []);
      const effect = await page.locator("#effect").boundingBox();
      assert.ok(effect.y >= 0 && effect.y + effect.height <= 760);
      await shot(`${name}-${width}`);
      await page.locator("#legend").scrollIntoViewIfNeeded();
      if (width === 320) await shot(`${name}-${width}-canvas`);
      await page.evaluate(() => scrollTo(0, 0));
    }
  };
  /** Makes the page's edit in the config too, and compares. */
  const agreesWithPlan = async (from, to) => {
    const marks = await page.locator(".node.marked").evaluateAll((all) => all.map((node) => node.ariaLabel).sort());
    const waves = await page.locator(".wave").evaluateAll((all) => all.map((wave) => [...wave.querySelectorAll("a")].map((link) => link.text)));
    await press("Discard edits");
    editConfig((text) => text.replace(from, to));
    const { redeploy } = JSON.parse(varlace("-e", "development", "--json", "plan"));
    assert.deepEqual(waves, redeploy);
    assert.deepEqual(marks, redeploy.flatMap((wave, n) => wave.map((name) => `${name}: redeploy, wave ${n + 1}`)).sort());
    commit();
    return redeploy.map((wave) => wave.length);
  };

  await start();
  await says("#trouble", "no services yet");
  editConfig(() => `project = "one"\ndialect = "nebula"\n${app("web", { A: "x" })}`);
  await says("#size", /^1 byte of/);
  await says("#title", "nebula");

  await use(SMALL);
  assert.deepEqual(await arrows(), ["api>db", "worker>api", "worker>db"]);
  await page.getByLabel("Find a service").focus();
  for (const name of ["worker", "api", "db"]) {
    await page.keyboard.press("Tab");
    await page.locator(".node:focus", { hasText: name }).waitFor();
  }
  await page.keyboard.press("Enter");
  await type("POSTGRES_DB", "store");
  await looksRight("three");
  assert.deepEqual(await agreesWithPlan('POSTGRES_DB = "shop"', 'POSTGRES_DB = "store"'), [1, 1, 1]);
  await choose("service", "api");
  await type("LOG_LEVEL", "debug");
  assert.deepEqual(await agreesWithPlan('"info"', '"debug"'), [1, 1]);

  await use(SMALL.replace("[services.api.env]", '[services.api.env]\nBACK = "${{ worker.LOG_LEVEL }}"'));
  assert.deepEqual(await arrows(), ["api>db", "api>worker", "worker>api", "worker>db"]);
  assert.deepEqual(await page.evaluate(unreadable), []);

  await use(large());
  await choose("service", "db-0");
  await says("#legend", "71 of 200 services");
  await type("POSTGRES_DB", "other");
  await looksRight("two-hundred");
  assert.deepEqual(await agreesWithPlan('"data-0"', '"other"'), [1, 70, 7]);
  await page.getByLabel("Find a service").fill("region-179");
  await page.getByRole("link", { name: "notifications-worker-for-the-region-179: app" }).click();
  await page.getByLabel("Find a service").fill("");
  await type("DB", "none");
  await looksRight("long-name");
});
