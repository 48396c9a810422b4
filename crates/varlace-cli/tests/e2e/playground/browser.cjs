// What the scripts here share. Each runs in a project's folder, with `varlace` on its path.
// With SCREENSHOTS set to a folder, they save a picture of each state there.

const assert = require("node:assert/strict");
const { execFileSync, spawn } = require("node:child_process");
const { once } = require("node:events");
const { readFileSync, writeFileSync } = require("node:fs");
const { chromium } = require("playwright-core");

const servers = [];
const run = (program, ...words) => execFileSync(program, words, { encoding: "utf8", stdio: "pipe" });
const varlace = (...words) => run("varlace", ...words);
const editConfig = (change) => writeFileSync("varlace.toml", change(readFileSync("varlace.toml", "utf8")));

function commit() {
  run("git", "add", "--all");
  run("git", "commit", "--allow-empty", "--message=step");
}

function verbs(page) {
  const row = (key) => page.locator(`[data-key="${key}"]`);
  const press = (name) => page.getByRole("button", { name, exact: true }).click();
  const field = page.locator("textarea");
  /** Waits until the page has drawn the answer to all that was done. */
  const settle = () => page.evaluate(() => new Promise((done) => requestAnimationFrame(() => setTimeout(done))).then(() => settled()));
  return {
    page, row, press, field, settle,
    shows: (key, selector, text) => row(key).locator(selector, { hasText: text }).first().waitFor(),
    says: (selector, text) => page.locator(selector, { hasText: text }).first().waitFor(),
    shot: (name) => process.env.SCREENSHOTS && page.screenshot({ path: `${process.env.SCREENSHOTS}/${name}.png` }),
    /** All that a person could read. */
    visible: () => page.evaluate(() => document.body.innerText + (document.querySelector("textarea")?.value ?? "")),
    async start(...words) {
      const server = spawn("varlace", ["playground", ...words], { stdio: ["ignore", "pipe", "ignore"] });
      servers.push(server);
      await page.goto(String((await once(server.stdout, "data"))[0]).trim());
      await page.locator("#rows li, #trouble p").first().waitFor();
      return () => server.kill() && once(server, "exit");
    },
    async choose(id, value) {
      await page.locator(`#${id}`).selectOption(value);
      await page.waitForFunction(() => placeOfRows() === state.answered || state.trouble);
    },
    async type(key, text) {
      await press(`Edit ${key}`);
      await field.fill(text);
      await settle();
    },
  };
}

async function inBrowser(steps) {
  const executablePath = run("sh", "-c", "command -v chromium").trim();
  // The browser's own files stay out of the project's.
  const env = { ...process.env, XDG_CONFIG_HOME: undefined };
  const browser = await chromium.launch({ executablePath, env, args: ["--disable-background-networking"] });
  try {
    const permissions = ["clipboard-read", "clipboard-write"];
    const page = await (await browser.newContext({ viewport: { width: 1280, height: 760 }, hasTouch: true, permissions })).newPage();
    const faults = [];
    page.on("pageerror", (error) => faults.push(error.message));
    page.on("console", (message) => message.type() === "error" && !message.text().includes("net::ERR_") && faults.push(message.text()));
    page.setDefaultTimeout(20_000);
    await steps(verbs(page));
    assert.deepEqual(faults, []);
  } catch (error) {
    console.error(error);
    process.exitCode = 1;
  }
  await browser.close();
  for (const server of servers) server.kill();
}

module.exports = { assert, commit, editConfig, inBrowser, varlace };
