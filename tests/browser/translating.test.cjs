// Translating in the page. DENEY is the program, and DENEY_PROJECT an empty folder.
"use strict";
const assert = require("node:assert/strict");
const { execFileSync, spawn } = require("node:child_process");
const { once } = require("node:events");
const fs = require("node:fs");
const path = require("node:path");
const { after, before, test } = require("node:test");
const { assertAccessible, edit, launch } = require("./support.cjs");

const cwd = process.env.DENEY_PROJECT;
const read = (file) => fs.readFileSync(path.join(cwd, file), "utf8");
const write = (file, text) => {
  fs.mkdirSync(path.dirname(path.join(cwd, file)), { recursive: true });
  fs.writeFileSync(path.join(cwd, file), text);
};
/** With its long lines joined. */
const catalog = (tag) => read(`templates/locales/${tag}.po`).replaceAll('"\n"', "");
const [LESSON, FRENCH] = ["templates/room.md.hbs", "templates/locales/fr.po"];
const errors = [];
let browser, context, page, server, base;

async function serve(port) {
  server = spawn(process.env.DENEY, ["serve", "--port", port], { cwd, stdio: ["ignore", "pipe", "ignore"] });
  base = String(await once(server.stdout, "data")).trim();
}

before(async () => {
  write("experiments/room.toml", fs.readFileSync(path.join(__dirname, "course/experiments/room.toml")));
  const blocks = [
    "A loop reads {{keys}} keys.",
    '{{#claim "room_helps"}}More room saves **{{saved}}** misses.{{else}}Room is no help.{{/claim}}',
    "The last paragraph is a plain one.",
    '{{table "spread"}}',
  ];
  write(LESSON, `---\ntitle: Room\nlanguage: en\norder: 1\n---\n${blocks.join("\n\n")}\n`);
  write("templates/light.md.hbs", "---\ntitle: Light\nlanguage: en\norder: 2\n---\nA short lesson.\n");
  await serve("0");
  browser = await launch();
  context = await browser.newContext({ viewport: { width: 1280, height: 700 } });
  context.on("weberror", (error) => errors.push(error.error().message));
  page = await context.newPage();
});
process.on("exit", () => server.kill());
after(async () => {
  server.kill();
  await browser.close();
});

const part = (name, on = page) => on.locator(`[data-part="${name}"]`);
const shows = (name, text, on = page) => part(name, on).filter({ hasText: text, visible: true }).waitFor();
const keys = async (...names) => {
  for (const name of names) await page.keyboard.press(name);
};
const type = (text) => page.keyboard.type(text);
async function open(words, on = page) {
  await on.locator("[data-text]", { hasText: words }).first().click({ position: { x: 4, y: 4 } });
  await on.locator(".editing", { hasText: words }).waitFor();
}
async function retype(text, on = page) {
  await part("field", on).press("ControlOrMeta+a");
  await on.keyboard.type(text);
}

test("a language is started, and a sentence with plural forms is translated, from the keyboard alone", async () => {
  await page.goto(`${base}en/room.html`);
  await page.getByRole("button", { name: "Translate…" }).press("Enter");
  await type("fr");
  await page.getByText("français").waitFor();
  await keys("Enter");
  await page.waitForURL("**/fr/room.html?compare");
  await shows("source", "A loop reads 10keys in the loop keys.");

  await type("Une boucle lit ");
  await shows("findings", "Still to insert: 10");
  await keys("F2");
  await type(" ");
  await keys("Tab", "Tab", "Enter");
  await type("clé");
  await keys("Tab");
  await type("clés");
  await assertAccessible(page);
  await keys("Enter");
  await keys("ControlOrMeta+z");
  await shows("field", /loop $/);
  await keys("ControlOrMeta+Shift+z", "End");
  await type(" sur 77/");
  await shows("result", "Une boucle lit 10 clés sur 77/");
  await shows("findings", "the number 77");
  await keys(...Array(8).fill("Backspace"));
  await type(".");
  await keys("Enter");
  await shows("source", "More room saves");
  assert.match(catalog("fr"), /"Une boucle lit \{\{keys\}\} \{\{plural keys one=\\"clé\\" other=\\"clés\\"\}\}\."/);
});

test("a claim goes around its words, and the page follows the last save without taking the caret", async () => {
  await keys("F2");
  await type("On évite **");
  await page.locator("[data-state=translated]", { hasText: "Une boucle lit 10 clés." }).waitFor();
  await keys("Control+2");
  await type("** défauts.");
  await keys("ArrowRight");
  await type("En vain.");
  await shows("result", /On évite 1.990 défauts\.\s*$/);
  assert.equal(await page.locator("[data-was]").count(), 0);
  const shaded = await page.evaluate(() => [...CSS.highlights.get("deney-claim")].map(String));
  assert.match(shaded.at(-1), /^On évite.*En vain\.$/);
  await keys("Enter");
  await shows("source", "The last paragraph");
  assert.match(catalog("fr"), /room_helps\\"\}\}On évite \*\*\{\{saved\}\}\*\* défauts\.\{\{else\}\}En vain\.\{\{\/claim\}\}"/);
});

test("typed text outlasts a reload, a stopped server and a catalog that can't be read", async () => {
  await type("Le dernier");
  await page.reload();
  await shows("field", "Le dernier");
  server.kill();
  await once(server, "exit");
  await type(" paragraphe.");
  await keys("Enter");
  await shows("editor-alert", "deney serve has stopped");
  const secret = await page.evaluate(() => preview.secret);
  await serve(new URL(base).port);
  await page.waitForFunction((old) => preview.secret !== old, secret);

  edit(FRENCH, "Une boucle", 'Une "boucle');
  await page.getByText("text after the closing quote").waitFor();
  await keys("Enter");
  await shows("editor-alert", "closing quote");
  edit(FRENCH, 'Une "boucle', "Une boucle");
  await page.locator("#messages.failed").waitFor({ state: "detached" });
  await keys("Enter");
  await shows("source", "Room");
  assert.match(catalog("fr"), /"Le dernier paragraphe\."/);
});

test("a title and a label are opened where they stand, and the last gap leads into the next lesson", async () => {
  await page.locator(".pair > :last-child th", { hasText: "capacity" }).click();
  await shows("source", /^capacity$/);
  await type("capacité");
  await keys("Enter");
  await page.locator("th", { hasText: "capacité" }).waitFor();
  await page.locator(".pair > :last-child h1").click();
  await shows("source", /^Room$/);
  await type("Place");
  await keys("Enter");
  await page.locator("h1", { hasText: "Place" }).waitFor();
  const last = page.locator(".other-text[data-text]").last();
  await last.locator(".edit").press("Enter");
  await last.and(page.locator(".editing")).waitFor();
  await keys("Enter");
  await page.waitForURL("**/fr/light.html?compare=en");
  await shows("source", "A short lesson.");
});

test("a save in another tab is shown, and not overwritten unasked", async () => {
  const other = await context.newPage();
  await other.goto(page.url());
  await open("A short lesson.", other);
  await type("D'ici.");
  await retype("De là-bas.", other);
  await other.keyboard.press("Enter");
  await shows("source", /^Light$/, other);
  await other.close();
  await keys("Enter");
  await shows("conflict", "De là-bas.");
  assert.match(catalog("fr"), /De là-bas/);
  await page.getByText("Replace it with mine").click();
  await shows("source", /^Light$/);
  assert.match(catalog("fr"), /D'ici/);
  await keys("Escape");
});

test("a reworded text keeps its draft, turns fuzzy, shows its change and is approved with one click", async () => {
  await page.goto(`${base}fr/room.html?compare`);
  await open("Le dernier paragraphe.");
  await retype("Inachevé");
  edit(LESSON, "a plain one", "a simple one");
  await page.locator(".orphan", { hasText: "Inachevé" }).getByText("Discard").click();
  await page.getByText("Update the catalog").click();
  await page.getByText("1 to review").waitFor();
  const looks = ["fuzzy", "missing"].map((state) =>
    page.locator(`p[data-state=${state}]`).first().evaluate((text) => getComputedStyle(text).backgroundImage),
  );
  assert.notEqual(await looks[0], await looks[1]);
  await open("a simple one");
  assert.deepEqual(await part("change").locator("del, ins").allInnerTexts(), ["plain", "simple"]);
  await assertAccessible(page);
  await page.getByText("Approve and go on").click();
  await page.getByText("1 to review").waitFor({ state: "detached" });
  await page.locator("[data-state=translated]", { hasText: "Le dernier paragraphe." }).waitFor();
  await keys("Escape");
});

test("an input method's Enter saves nothing, and the left side can be changed", async () => {
  execFileSync(process.env.DENEY, ["translate", "ja", "ar", "--via", "fr"], { cwd, stdio: "ignore" });
  await page.goto(`${base}ja/room.html?compare`);
  await open("Une boucle");
  await shows("source", "Une boucle");
  const input = await context.newCDPSession(page);
  await keys("F2");
  await input.send("Input.imeSetComposition", { text: "このきー", selectionStart: 4, selectionEnd: 4 });
  await shows("result", "10このきー");
  await input.send("Input.dispatchKeyEvent", { type: "rawKeyDown", key: "Enter", windowsVirtualKeyCode: 229 });
  await input.send("Input.insertText", { text: "個のキー" });
  await shows("result", "10個のキー");
  assert.doesNotMatch(catalog("ja"), /このきー|個のキー/);
  await keys("Enter");
  await shows("source", "On évite");
  assert.match(catalog("ja"), /msgstr "\{\{keys\}\}個のキー"/);
  await page.getByLabel("Language on the left").selectOption("English");
  await page.waitForURL("**/ja/room.html?compare=en");
  await shows("source", "More room saves");
});

test("an unfinished sentence already has its suffixes", async () => {
  execFileSync(process.env.DENEY, ["translate", "tr"], { cwd, stdio: "ignore" });
  await page.goto(`${base}tr/room.html?compare`);
  await open("More room saves");
  await keys("Control+2");
  await type("'den az");
  await shows("result", /1\.990'dan az\s*$/);
  await shows("findings", "room_helps");
});

test("F2 gives a number as often as the source has it", async () => {
  edit(LESSON, "A loop reads {{keys}} keys.", "A loop reads {{keys}} keys.\n\nWith {{keys}} of {{keys}} it saves {{saved}}.");
  await page.goto(`${base}tr/room.html?compare`);
  await open("With 10 of 10");
  for (const words of [" / ", " için ", "."]) {
    await keys("F2");
    await type(words);
  }
  await shows("result", "10 / 10 için 1.990.");
  await keys("Escape");
});

test("right to left, on a phone", async () => {
  await page.setViewportSize({ width: 390, height: 760 });
  await page.goto(`${base}ar/room.html?compare`);
  await page.getByText("Next gap").click();
  await shows("source", "Une boucle");
  await page.keyboard.insertText("تقرأ الحلقة ");
  await part("palette").getByRole("button").first().click();
  await page.keyboard.insertText(" مفاتيح.");
  await shows("result", "تقرأ الحلقة 10 مفاتيح.");
  const [field, chip] = await Promise.all([part("field"), part("field").locator(".chip")].map((one) => one.boundingBox()));
  assert.ok(chip.x + chip.width < field.x + field.width - 30 && chip.x + chip.width > field.x + field.width / 2);
  await part("palette").getByRole("button").nth(1).click();
  assert.equal(await part("categories").getByRole("textbox").count(), 6);
  assert.ok(await page.evaluate(() => document.documentElement.scrollWidth <= innerWidth));
  await page.emulateMedia({ colorScheme: "dark" });
  await assertAccessible(page);
  assert.deepEqual(errors, []);
});
