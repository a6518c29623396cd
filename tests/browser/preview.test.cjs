// `deney serve`, running at DENEY_URL in the project DENEY_PROJECT.
"use strict";
const assert = require("node:assert/strict");
const fs = require("node:fs");
const path = require("node:path");
const { after, before, test } = require("node:test");
const { setTimeout: sleep } = require("node:timers/promises");
const { assertAccessible, edit, launch } = require("./support.cjs");

const base = process.env.DENEY_URL;
const inProject = (file) => path.join(process.env.DENEY_PROJECT, file);
let browser, page;

before(async () => {
  browser = await launch();
  page = await browser.newPage({ viewport: { width: 1280, height: 600 } });
});
after(() => browser.close());

/** A new page's text shows before its scripts have run, so a test must wait for the whole of it. */
async function reloadsAfter(action) {
  await Promise.all([page.waitForEvent("load"), action()]);
}
const save = (file, from, to) => reloadsAfter(async () => edit(file, from, to));

test("side by side keeps its pair of languages", async () => {
  await page.goto(`${base}de/light.md?compare`);
  await page.getByText("0 von 4 übersetzt").waitFor();
  await page.locator(".pair > [lang=en]").getByText("the first lesson").click();
  await page.waitForURL("**/de/room.html?compare=en#chance");
});

test("a save reloads the page in place, with what changed and what is false", async () => {
  await page.goto(`${base}en/room.md`);
  await page.evaluate(() => scrollTo(0, 900));
  await save("templates/room.md.hbs", "Read on", "Go on");
  await page.getByText("Go on in").waitFor();
  await page.waitForFunction(() => scrollY === 900);

  await save("experiments/room.toml", "keys = 10\n", "keys = 30\n");
  await page.getByText("1 sentence is false").waitFor();
  assert.match(await page.locator("#messages li").first().innerText(), /^More room saves 0 misses\.[^]*misses.*2,000/);
  assert.equal(await page.locator("del strong [data-was], strong [data-was]").getAttribute("data-was"), "1,990");
  await assertAccessible(page);

  await page.locator("#messages summary").click();
  await save("templates/room.md.hbs", "Go on", "Walk on");
  await page.getByText("Walk on in").waitFor();
  assert.equal(await page.locator("#messages").getAttribute("open"), null);

  await save("experiments/room.toml", "keys = 30\n", "keys = 10\n");
  await page.locator("#messages.failed").waitFor({ state: "detached" });
  await page.getByLabel("keys in the loop").press("ArrowRight");
  await page.getByText("Even the large cache is too small.").waitFor();
});

test("a held sentence is marked, is never under the panel, and is accepted by its button", async () => {
  await page.goto(`${base}en/room.html`);
  await save("experiments/room.toml", "keys = 10\n", "keys = 30\n");
  const item = page.locator("[data-record]", { hasText: "The small cache has" });
  await item.waitFor();
  assert.match(await item.innerText(), /the large one 2,000[^]*the large one 10[^]*10 → 2,000/);
  await assertAccessible(page);
  for (const width of [390, 700, 960, 1280]) {
    await page.setViewportSize({ width, height: 600 });
    await item.locator(".sentence").click();
    const [text, panel] = await Promise.all([".sought[data-held]", "#messages"].map((one) => page.locator(one).boundingBox()));
    assert.ok(text.y > 0 && (text.x + text.width <= panel.x || text.y + text.height <= panel.y), `at ${width}`);
  }
  await reloadsAfter(() => item.getByText("It is still true").click());
  await item.waitFor({ state: "detached" });
  await page.locator("strong [data-was]").waitFor();
});

test("a new error opens the closed panel", async () => {
  await page.locator("#messages summary").click();
  await save("templates/room.md.hbs", "Walk on", "{{nope}} Walk on");
  await page.locator("#messages[open]").getByText("unknown name").waitFor();
  await save("templates/room.md.hbs", "{{nope}} ", "");
  await page.getByText("unknown name").waitFor({ state: "detached" });
});

test("saving a setting resets its control, and leaves the others", async () => {
  await page.goto(`${base}en/room.html?keys=4&reads=200000`);
  await page.locator("output.moved").nth(1).waitFor();
  await save("experiments/room.toml", "keys = 30\n", "keys = 10\n");
  await page.waitForURL("**/room.html?reads=200000");
  await page.locator("output:not(.moved)", { hasText: "10" }).waitFor();
});

test("a save doesn't cancel the way to another page", async () => {
  await page.goto(`${base}en/room.html`);
  const asked = new Promise((resolve) => page.route("**/de/room.html", resolve, { times: 1 }));
  await page.evaluate(() => void setTimeout(() => location.assign("/de/room.html")));
  const way = await asked;
  edit("templates/room.md.hbs", "Walk on", "Run on");
  const isBuilt = async () => (await (await fetch(`${base}en/room.html`)).text()).includes("Run on");
  while (!(await isBuilt())) await sleep(50);
  // The page asks for news ten times a second.
  await sleep(1000);
  await way.continue();
  await page.waitForURL("**/de/room.html");
});

test("a renamed lesson's page leads on", async () => {
  await page.goto(`${base}en/light.html`);
  fs.renameSync(inProject("templates/light.md.hbs"), inProject("templates/lamp.md.hbs"));
  await page.waitForURL("**/en/lamp.html");
});
