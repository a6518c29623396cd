// What the browser tests share. `tests/cli/browser.rs` builds the course in `course/` and runs them.
"use strict";
const assert = require("node:assert/strict");
const fs = require("node:fs");
const path = require("node:path");
const axe = require("axe-core");
const { chromium } = require("playwright-core");

// A wait that never ends must fail the run, and not stall it.
const LONGEST_RUN_MS = 6 * 60_000;
setTimeout(() => {
  console.error(`The tests did not end within ${LONGEST_RUN_MS / 1000} s.`);
  process.exit(1);
}, LONGEST_RUN_MS).unref();

/** Saves a file of DENEY_PROJECT in one step, so that `serve` never sees half of it. */
exports.edit = (file, from, to) => {
  const [saved, unsaved] = [file, "unsaved"].map((name) => path.join(process.env.DENEY_PROJECT, name));
  const text = fs.readFileSync(saved, "utf8");
  assert.ok(text.includes(from), `${file} lacks ${from}`);
  fs.writeFileSync(unsaved, text.replace(from, to));
  fs.renameSync(unsaved, saved);
};

exports.launch = () => chromium.launch({ executablePath: process.env.DENEY_CHROMIUM ?? "/usr/bin/chromium" });

exports.assertAccessible = async (page) => {
  await page.evaluate(axe.source);
  const { violations } = await page.evaluate(() => window.axe.run({ resultTypes: ["violations"] }));
  const serious = violations.filter(({ impact }) => impact === "serious" || impact === "critical");
  assert.deepEqual(
    serious.map(({ id, nodes }) => `${id}: ${nodes[0].html} ${nodes[0].failureSummary}`),
    [],
  );
};
