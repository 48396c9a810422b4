// The package in Chromium, with no bundler.

import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { test } from "node:test";
import { chromium } from "playwright-core";

test("a page draws, masks, completes and checks", async () => {
  const executablePath = execFileSync("sh", ["-c", "command -v chromium"], { encoding: "utf8" }).trim();
  const browser = await chromium.launch({ executablePath, args: ["--disable-background-networking"] });
  try {
    const page = await browser.newPage();
    const faults: string[] = [];
    page.on("pageerror", (error) => faults.push(error.message));
    page.on("console", (message) => faults.push(message.text()));
    // Every request is answered from this folder, so none leaves the browser.
    await page.route("**", (route) => route.fulfill({ path: `.${new URL(route.request().url()).pathname}` }));
    await page.goto("http://localhost/page.html");

    await page.locator("output", { hasText: "postgresql://postgres:***@svc-db:5432/app" }).waitFor();
    await page.locator("input").fill("é ${{ db.DATA");
    await page.locator("output", { hasText: "fine" }).waitFor();
    assert.equal(await page.locator("input").inputValue(), "é ${{ db.DATABASE_URL }}");
    await page.locator("input").fill("${{ nope() }}");
    await page.locator("output", { hasText: "unknown_function" }).waitFor();
    assert.deepEqual(faults, []);
  } finally {
    await browser.close();
  }
});
