// What the browser tests share. `tests/cli/browser.rs` builds the course in `course/` and runs them.
"use strict";
const assert = require("node:assert/strict");
const axe = require("axe-core");
const { chromium } = require("playwright-core");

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
