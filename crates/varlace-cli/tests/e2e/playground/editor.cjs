// Typing, by keyboard, mouse and touch.

const { assert, inBrowser } = require("./browser.cjs");

inBrowser(async ({ page, start, row, shows, press, field, settle, shot }) => {
  const { keyboard } = page;
  const keys = async (...names) => {
    for (const name of names) {
      await keyboard.press(name);
      await settle();
    }
  };
  const typed = async (text) => {
    await field.fill("");
    await keyboard.insertText(text);
    await settle();
  };
  const has = async (marked) => {
    const { value, selectionStart } = await field.evaluate(({ value, selectionStart }) => ({ value, selectionStart }));
    assert.equal(`${value.slice(0, selectionStart)}‸${value.slice(selectionStart)}`, marked);
  };
  const offers = () => page.locator("#offers li span").allTextContents();
  const focused = () => page.evaluate(() => document.activeElement.ariaLabel);

  // Adding is two presses of Tab from the service.
  await start("--sample");
  await page.locator("#service").focus();
  await keys("Tab");
  await keyboard.type("CACHE");
  await keys("Enter");
  await page.locator("textarea:focus").waitFor();

  await typed("é${{ postgres.DATABSE_URL | base64 }}");
  await keys(...Array("SE_URL | base64 }}".length).fill("ArrowLeft"), "A", "Enter");
  await has("é${{ postgres.DATABASE_URL‸ | base64 }}");
  await typed("${{ postgres.DATA }}");
  await keys("ArrowLeft", "ArrowLeft", "ArrowLeft", "Enter");
  await has("${{ postgres.DATABASE_URL‸ }}");
  await keys("Control+z");
  assert.equal(await field.inputValue(), "${{ postgres.DATA }}");

  await typed("hello ${{ post");
  await keys("ArrowLeft", "Enter");
  await has("hello ${{ postgres.‸");
  await typed("hello ${{ post");
  await keyboard.press("Home");
  await keys("Enter");
  assert.deepEqual([await field.count(), await focused()], [0, "Edit CACHE"]);
  await shows("CACHE", ".written", /^hello \$\{\{ post$/);

  await keys("Enter");
  await typed("${{ ho");
  await keys("Enter");
  await has("${{ host(‸) }}");
  assert.deepEqual(await offers(), ["postgres", "redis", "web"]);
  await keys("ArrowDown", "Tab");
  await shows("CACHE", ".value", "svc-redis");

  await typed("${{ ");
  await shot("offers");
  assert.deepEqual((await offers()).filter((label) => /CACHE|COMMIT/.test(label)), []);
  await keys("Shift+Enter");
  await has("${{ \n‸");

  // A drag scrolls the list, and a tap takes an offer.
  await typed("${{ ");
  const { x, y } = await page.locator("#offers").boundingBox();
  const touch = await page.context().newCDPSession(page);
  for (const [type, down] of [["touchStart", 180], ["touchMove", 140], ["touchMove", 80], ["touchMove", 40], ["touchEnd"]]) {
    await touch.send("Input.dispatchTouchEvent", { type, touchPoints: down ? [{ x: x + 50, y: y + down }] : [] });
  }
  await page.waitForFunction(() => document.querySelector("#offers").scrollTop > 0);
  await has("${{ ‸");
  await typed("${{ redis.REDIS_");
  await page.getByRole("option", { name: "REDIS_URL" }).tap();
  await has("${{ redis.REDIS_URL }}‸");
  await typed("${{ ");
  await page.locator("h1").click();
  await field.waitFor({ state: "detached" });

  await press("Edit CACHE");
  for (const length of [72_000, 2_200_000]) {
    await typed("word ".repeat(length / 5));
    await shows("CACHE", ".fault", "the value is over 65536 bytes");
    assert.ok((await row("CACHE").boundingBox()).height < 600);
  }
  await keys("Escape");
  await page.getByRole("button", { name: "Remove CACHE" }).focus();
  await keys("Enter");
  await page.locator('[aria-label="Edit DATABASE_URL"]:focus').waitFor();

  await page.evaluate(() => void (navigator.clipboard.writeText = () => Promise.reject(new DOMException("no"))));
  await press("Copy VARLACE_SERVICE_NAME");
  await shows("VARLACE_SERVICE_NAME", "[role=status]", "Not copied: the browser refused");
  const message = await row("VARLACE_SERVICE_NAME").getByRole("status").boundingBox();
  assert.ok(message.y > 0 && message.y + message.height <= 760);
});
