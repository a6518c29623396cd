// The site in DENEY_SITE, under a sub-path of a host that sends nothing but media types.
"use strict";
const assert = require("node:assert/strict");
const fs = require("node:fs");
const http = require("node:http");
const path = require("node:path");
const { after, before, test } = require("node:test");
const { pathToFileURL } = require("node:url");
const { assertAccessible, launch } = require("./support.cjs");

const folder = process.env.DENEY_SITE;
const PREFIX = "/some/where/";
const TYPES = { ".html": "text/html", ".css": "text/css", ".js": "text/javascript", ".svg": "image/svg+xml" };
const [PHONE, LAPTOP] = [
  { width: 390, height: 760 },
  { width: 1280, height: 600 },
];
const server = http.createServer((request, response) => {
  const file = path.join(folder, decodeURIComponent(request.url.split("?")[0].slice(PREFIX.length)));
  if (!request.url.startsWith(PREFIX) || !fs.existsSync(file)) return response.writeHead(404).end();
  response.writeHead(200, { "content-type": TYPES[path.extname(file)] }).end(fs.readFileSync(file));
});
const [requests, errors] = [[], []];
let browser, page, base;

before(async () => {
  await new Promise((resolve) => server.listen(0, "127.0.0.1", resolve));
  base = `http://127.0.0.1:${server.address().port}${PREFIX}`;
  browser = await launch();
  page = await browser.newPage();
  page.on("request", (request) => requests.push(request.url()));
  page.on("pageerror", (error) => errors.push(error.message));
});
after(async () => {
  await browser.close();
  server.close();
});

async function open(address, size = LAPTOP, media = {}) {
  await page.setViewportSize(size);
  await page.emulateMedia({ media: "screen", colorScheme: "light", ...media });
  await page.goto(base + address);
}
const text = (selector) => page.locator(selector).first().innerText();
const box = (selector) => page.locator(selector).first().boundingBox();
const isCut = () => page.$$eval(".scroller", (all) => all.some((one) => one.scrollWidth > one.clientWidth + 1));

test("a number opens its calculation, and a sentence its claim, by keyboard too", async () => {
  await open("en/room.html");
  await page.locator("strong [data-origin]").press("Enter");
  assert.match(await text(".card"), /^saved\s+1,990\s+2,000 − 10\s+2,000\s+misses capacity 5\s+10\s+misses capacity 20/);
  assert.doesNotMatch(await text(".card"), /small\.misses/);
  await page.getByText("Code and command").click();
  assert.match(await text(".card"), /small\.misses - large\.misses[^]*deney run room --value saved[^]*source files/);
  await assertAccessible(page);
  await page.locator(".operand").last().press("Enter");
  assert.match(await text(".card"), /misses\s+10\s+capacity 20\s+Measured by running the model “cache”/);
  await page.locator(".card .back").click();
  assert.match(await text(".card"), /^saved/);
  await page.keyboard.press("Escape");
  assert.equal(await text(":focus"), "1,990");

  await page.locator("tbody [data-origin]").first().focus();
  for (const key of ["ArrowDown", "ArrowRight", "ArrowRight", "ArrowRight", "Enter"]) await page.keyboard.press(key);
  assert.match(await text(".card"), /misses\s+10\s+capacity 20/);
  await page.keyboard.press("Escape");
  await page.locator(".verdict").first().click();
  assert.match(await text(".card"), /✓ \(2,000; 10\) falls at each step/);

  await open("ar/saa.html");
  await page.locator("p [data-origin]").first().click();
  assert.match(await text(".card"), /mean of 3 runs/);
});

test("the lesson follows a control, keeps it in the address, and returns", async () => {
  await open("en/room.html");
  const declared = await text("article");
  assert.ok(!requests.some((address) => address.includes("/settings/")));
  await page.getByLabel("keys in the loop").press("ArrowRight");
  await page.waitForURL("**/room.html?keys=30");
  await page.reload();
  await page.getByText("Even the large cache is too small.").waitFor();
  assert.match(await text("del"), /More room saves/);
  assert.equal(await text(".verdict.fails"), "does not hold at this setting");
  assert.match(await text("[data-held]"), /^The small cache has 2,000 misses/);
  await page.getByRole("button", { name: `Written for other numbers: ${await page.locator(".verdict.held").count()}` }).click();
  await page.locator("td [data-was='10']").first().click();
  assert.match(await page.locator(".card").textContent(), /2,000[^]*deney run room --set keys=30 /);
  await page.keyboard.press("Escape");
  assert.match(await text("pre"), /^keys = 30$/m);
  await page.getByRole("button", { name: "replaces another sentence" }).click();
  assert.match(await text(".card"), /replaces another[^]*The large cache holds every key\.[^]*✗ 2,000 = 30/);
  await page.emulateMedia({ colorScheme: "dark" });
  await assertAccessible(page);

  await page.getByLabel("keys in the loop").press("Home");
  await page.getByText("There is no result for this setting.").waitFor();
  await page.getByText("Reset").click();
  await page.waitForURL("**/room.html");
  assert.equal(await text("article"), declared);
});

test("search ignores Turkish dots, endings and punctuation, and needs no spaces", async () => {
  for (const [address, query, found] of [
    ["tr/index.html", "ılık ISKA", "ILIK"],
    ["tr/index.html", "isabet", "İsabet"],
    ["ja/index.html", "増やす", "増やす"],
    ["tr/index.html", "önbellekler", "önbellek"],
    ["tr/index.html", "önbelleği", "önbellek"],
    ["en/light.html", "“57815”, writeback?", "write-back"],
    ["en/light.html", "worst-case!", "worst"],
  ]) {
    await open(address);
    await page.keyboard.press("/");
    await page.keyboard.insertText(query);
    assert.equal(await text("dialog mark"), found);
  }
  await assertAccessible(page);
  await page.keyboard.press("Enter");
  await page.waitForURL("**/en/room.html#the-hit_ratio");
});

test("a stem matches only where a word starts", async () => {
  await open("tr/index.html");
  await page.keyboard.press("/");
  await page.keyboard.insertText("ılıklar");
  await page.locator("dialog mark").first().waitFor();
  assert.deepEqual(await page.locator("dialog mark").allInnerTexts(), ["ILIK"]);
});

test("a result leads to its passage, at the reader's setting", async () => {
  await open("en/room.html?keys=30");
  await page.keyboard.press("/");
  await page.keyboard.insertText("counted hand");
  await page.locator("dialog mark").first().waitFor();
  assert.equal(await text("dialog [role=status]"), `Sections found: ${await page.locator("dialog li").count()}`);
  await page.keyboard.press("Enter");
  await page.locator("article details[open] mark").first().waitFor();
  assert.ok(page.url().endsWith("room.html?keys=30#the-hit_ratio"), page.url());

  await page.keyboard.press("/");
  await page.keyboard.insertText("pelicans");
  await page.getByRole("link", { name: /pelicans/ }).click();
  await page.waitForURL("**/task.html#task");
  await page.locator("article mark").waitFor();
  const { y } = await box("article mark");
  assert.ok(y > 50 && y < LAPTOP.height, String(y));
});

test("Back and Forward keep the text and the address in step", async () => {
  await open("en/room.html");
  await page.locator(".menu").getByRole("link", { name: "Chance" }).click();
  await page.getByLabel("keys in the loop").press("ArrowRight");
  await page.waitForURL("**/room.html?keys=30#chance");
  await page.goBack();
  await page.getByText("The large cache holds every key.").waitFor();
  assert.equal(await text(".control output"), "10");
  await page.goForward();
  await page.getByText("Even the large cache is too small.").waitFor();
});

test("a value that isn't offered, a slow load and a failed one each say so", async () => {
  await open("en/room.html?keys=7", PHONE);
  await page.getByText("isn't offered: keys in the loop: 7").waitFor();
  assert.ok(page.url().endsWith("room.html") && !(await page.locator(".control").first().isVisible()));
  await page.locator(".controls .toggle").click();
  const asked = new Promise((resolve) => page.route("**/settings/**", resolve, { times: 1 }));
  await page.getByLabel("keys in the loop").press("ArrowRight");
  await page.getByText("Loading this setting…").waitFor();
  await (await asked).abort();
  await page.getByText("This setting could not be loaded.").waitFor();
  assert.match(await text(".controls [role=status]"), /Still shown: keys in the loop: 10/);
  await page.getByText("Try again").click();
  await page.waitForURL("**/room.html?keys=30");
  await assertAccessible(page);
});

test("paper has the setting at its top, and what is folded", async () => {
  await open("en/room.html?keys=30", LAPTOP, { media: "print" });
  await page.getByText("Even the large cache is too small.").waitFor();
  assert.match(await text("main"), /^Settings · keys in the loop: 30 · reads: 2,000\s+Room[^]*counted by hand/);
  assert.equal(await page.$eval(".table", (table) => getComputedStyle(table).breakInside), "avoid");
  await open("en/print.html", LAPTOP, { media: "print" });
  assert.match(await text("main"), /^Small notes[^]*A loop reads[^]*step 45[^]*pelicans[^]*an older task/);
  await open("en/print.html");
  await assertAccessible(page);
});

test("a chart shows a point's values to the mouse, a finger and the keyboard", async () => {
  await open("en/room.html");
  await page.locator(".chart").scrollIntoViewIfNeeded();
  const [x, y] = (await page.locator(".chart-wide").getAttribute("data-points")).split(/[ ,]/).map(Number);
  const scale = (await box(".chart-wide")).width / 720;
  await page.locator(".chart-wide").hover({ position: { x: x * scale, y: y * scale + 20 } });
  assert.match(await text(".chart-tip"), /^capacity: 10\s+lru: [\d,]+ ± \d+$/);
  await page.locator(".chart").press("ArrowRight");
  assert.match(await text(".chart-tip"), /^capacity: 50\s+lru/);

  const phone = await browser.newPage({ viewport: PHONE, hasTouch: true, isMobile: true });
  await phone.goto(`${base}en/room.html`);
  await phone.locator(".chart-narrow").tap({ position: { x: 110, y: 200 } });
  assert.match(await phone.locator(".chart-tip").innerText(), /^capacity: 10/);
  const tick = await phone.locator(".verdict:empty").first().boundingBox();
  assert.ok(Math.min(tick.width, tick.height) >= 44);
});

test("long code folds and has a cue, a drawing has a light ground, and the arrows turn lessons after a click", async () => {
  await open("en/task.html", PHONE, { colorScheme: "dark" });
  await page.getByText("Scroll for the rest of the line").waitFor();
  const folded = (await box("pre")).height;
  await page.getByText("Show all 46 lines").click();
  assert.ok((await box("pre")).height > 2 * folded);
  assert.equal(await page.$eval("article img", (img) => getComputedStyle(img).backgroundColor), "rgb(255, 255, 255)");
  await assertAccessible(page);
  await page.getByText("Some steps").first().click();
  await page.keyboard.press("ArrowLeft");
  await page.waitForURL("**/light.html");
});

test("the front page says what the marks mean, and a page's own files are small", async () => {
  await open("index.html", PHONE);
  assert.match(await text("main"), /^Small notes\s+Start with[^]*A dotted number[^]*A ticked sentence[^]*Practice[^]*The authors/);
  await assertAccessible(page);
  const own = ["en/room.html", "deney/site.css", "deney/site.js", "deney/theme.js"];
  assert.ok(own.reduce((sum, file) => sum + fs.statSync(path.join(folder, file)).size, 0) < 200_000);
});

test("another language keeps the place and the setting", async () => {
  await open("en/room.html?reads=200000");
  await page.locator("[data-was]").first().waitFor();
  await page.locator("#chance").evaluate((heading) => heading.scrollIntoView());
  await page.getByRole("button", { name: "English" }).click();
  await page.getByRole("link", { name: "Deutsch" }).click();
  await page.waitForURL("**/de/room.html?reads=200000");
  await page.locator("[data-was]").first().waitFor();
  assert.ok(Math.abs((await box("h2:has-text('Chance')")).y - 70) < 50);
  assert.match(await text("[rel=next]"), /^Weiter/);
});

test("on a phone, labels can be read, and a wide table says so and keeps its row labels", async () => {
  await open("en/room.html", PHONE);
  assert.ok(await page.evaluate(() => document.documentElement.scrollWidth <= innerWidth));
  const sizes = await page.$$eval(".chart text", (labels) =>
    labels
      .filter((label) => label.getBoundingClientRect().width > 0)
      .map((label) => parseFloat(getComputedStyle(label).fontSize) * Math.hypot(label.getCTM().a, label.getCTM().b)),
  );
  assert.ok(sizes.length > 0 && Math.min(...sizes) >= 11, String(sizes));
  await page.getByText("Scroll for more columns").first().waitFor();
  const label = await box("td");
  await page.$eval(".scroller", (scroller) => (scroller.scrollLeft = 9999));
  assert.equal((await box("td")).x, label.x);
  await assertAccessible(page);
});

test("no column is cut on a laptop or on A4", async () => {
  await open("en/room.html");
  assert.ok((await box(".table")).width > (await box("article p")).width);
  assert.ok(!(await isCut()));
  // 178 mm, which is what the page's margins leave.
  await open("en/room.html", { width: 672, height: 990 }, { media: "print" });
  const table = await box("table");
  assert.ok(table.x >= 0 && table.x + table.width <= 672.5 && !(await isCut()));
});

test("in Arabic, an interval keeps its order, and a paragraph its direction", async () => {
  await open("ar/saa.html");
  const isInOrder = (intervals) =>
    intervals.map((interval) => {
      const walker = document.createTreeWalker(interval, NodeFilter.SHOW_TEXT);
      const places = [];
      while (walker.nextNode()) {
        for (let at = 0; at < walker.currentNode.length; at += 1) {
          const letter = new Range();
          letter.setStart(walker.currentNode, at);
          letter.setEnd(walker.currentNode, at + 1);
          if (/[\d±]/.test(letter.toString())) places.push(letter.getBoundingClientRect().x);
        }
      }
      return places.every((x, at) => at === 0 || x > places[at - 1]);
    });
  assert.deepEqual(await page.$$eval("article .together", isInOrder), Array(5).fill(true));
  const start = await page.$eval("article p", (paragraph) => {
    const word = new Range();
    word.setStart(paragraph.firstChild, 0);
    word.setEnd(paragraph.firstChild, "LRU".length);
    return paragraph.getBoundingClientRect().right - word.getBoundingClientRect().right;
  });
  assert.ok(start < 2);
  await assertAccessible(page);
});

test("with scripts off, it reads and its menus open; from disk, its controls work", async () => {
  const plain = await browser.newPage({ javaScriptEnabled: false, viewport: PHONE });
  await plain.goto(`${base}en/room.html`);
  assert.ok((await plain.locator("math").first().isVisible()) && !(await plain.locator(".controls").isVisible()));
  await plain.getByRole("button", { name: "Lessons" }).click();
  assert.ok(await plain.locator(".menu").getByRole("link", { name: "Light" }).isVisible());

  const local = await browser.newPage();
  await local.goto(`${pathToFileURL(folder)}/en/room.html?keys=30`);
  await local.getByText("Even the large cache is too small.").waitFor();
});

test("the lesson's text runs nothing, and no page asked for anything outside the site", async () => {
  await open("en/room.html");
  await page.getByText("A link", { exact: true }).click();
  assert.equal(await page.evaluate(() => window.ran), undefined);
  assert.deepEqual([...errors, ...requests.filter((address) => !address.startsWith(base))], []);
});
