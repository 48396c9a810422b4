// A secret is sent only when it is asked for, and is hidden with the server gone.

const { assert, inBrowser } = require("./browser.cjs");

inBrowser(async ({ page, start, shows, press, field, choose, settle, visible }) => {
  const bodies = [];
  page.on("response", (response) => bodies.push(response.text().catch(() => "")));
  const raw = page.getByLabel("Raw mode");
  const isHidden = async () => assert.doesNotMatch(await visible() + await page.content(), /tulip|postgres:\w{24}@/);
  const editInTheClear = async () => {
    await shows("TOKEN", ".value", "tulip-4471");
    await press("Edit TOKEN");
    await page.keyboard.type("x");
    await settle();
    assert.match(await field.inputValue(), /^tulip-4471x+$/);
  };

  let stop = await start();
  await press("Sources of TOKEN");
  await press("Edit TOKEN");
  await settle();
  assert.doesNotMatch((await Promise.all(bodies)).join(), /tulip/);

  await press("Reveal TOKEN");
  await editInTheClear();
  await shows("DATABASE_URL", ".value", "***");
  await page.keyboard.press("Escape");
  await press("Reveal TOKEN");
  await isHidden();
  await press("Edit TOKEN");
  await isHidden();

  // The eye was for the edit, and not for what lies beneath it.
  await press("Reveal TOKEN");
  await press("Discard edits");
  await settle();
  await isHidden();
  await press("Edit DATABASE_URL");
  await field.fill("postgres://me:tulip-77@db/shop");
  await settle();
  await page.keyboard.press("Escape");
  await isHidden();
  await press("Discard edits");
  await raw.check();
  await choose("environment", "production");
  assert.equal(await raw.isChecked(), false);
  await choose("environment", "development");

  await raw.check();
  await editInTheClear();
  await raw.uncheck();
  await isHidden();
  assert.doesNotMatch(await page.evaluate(() => JSON.stringify([location.href, sessionStorage, localStorage])), /tulip/);

  await raw.check();
  await shows("DATABASE_URL", ".value", /postgres:\w{24}@/);
  await stop();
  await raw.uncheck();
  await isHidden();

  stop = await start();
  await press("Reveal TOKEN");
  await editInTheClear();
  await stop();
  await press("Reveal TOKEN");
  await isHidden();
});
