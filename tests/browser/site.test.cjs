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

test("a number opens its origin, and a sentence its claim, by keyboard too", async () => {
  await open("en/room.html");
  await page.locator("strong [data-origin]").press("Enter");
  assert.match(await text(".card"), /saved\s+1,990[^]*small\.misses - large\.misses[^]*deney run room/);
  await assertAccessible(page);
  await page.keyboard.press("Escape");
  assert.equal(await text(":focus"), "1,990");

  await page.locator("tbody [data-origin]").first().focus();
  for (const key of ["ArrowDown", "ArrowRight", "ArrowRight", "ArrowRight", "Enter"]) await page.keyboard.press(key);
  assert.match(await text(".card"), /misses\s+10\s[^]*capacity 20[^]*deney run room --table size/);
  await page.keyboard.press("Escape");
  await page.locator(".verdict").first().click();
  assert.match(await text(".card"), /decreasing\(size\.misses\)[^]*2,000/);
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
  assert.match(await text(".card"), /2,000[^]*deney run room --set keys=30 /);
  await page.emulateMedia({ colorScheme: "dark" });
  await assertAccessible(page);

  await page.getByLabel("keys in the loop").press("Home");
  await page.getByText("There is no result for this setting.").waitFor();
  await page.getByText("Reset").click();
  await page.waitForURL("**/room.html");
  assert.equal(await text("article"), declared);
});

test("search ignores Turkish dots and needs no spaces", async () => {
  for (const [address, query, found] of [
    ["tr/index.html", "ılık ISKA", "ILIK"],
    ["tr/index.html", "isabet", "İsabet"],
    ["ja/index.html", "増やす", "増やす"],
    ["en/light.html", "worst case", "worst"],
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
