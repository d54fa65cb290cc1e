// A whole game and a reload in Firefox, as its makers ship it.
import assert from "node:assert/strict";
import { join } from "node:path";
import { test } from "node:test";
import { pathToFileURL } from "node:url";
import puppeteer from "puppeteer-core";
import { folder, kalaha, screenshot } from "./helpers.js";

const PLAYABLE = '.pit[aria-disabled="false"]';

test("a game by touch survives a reload and reaches its end", async (context) => {
  kalaha("export", "pretrained", "--stones", "3", "--out", "kalaha.html");
  const browser = await puppeteer.launch({
    browser: "firefox",
    executablePath: process.env.FIREFOX,
    extraPrefsFirefox: { "ui.prefersReducedMotion": 1, "intl.accept_languages": "en" },
    timeout: 120_000,
  });
  context.after(() => browser.close());
  const page = await browser.newPage();
  page.setDefaultTimeout(120_000);
  const errors = [];
  page.on("pageerror", (error) => errors.push(error.message));
  await page.setViewport({ width: 390, height: 664 });
  await page.goto(pathToFileURL(join(folder, "kalaha.html")).href);
  const counts = () => page.$$eval(".count", (all) => all.map((count) => Number(count.textContent)));

  await page.select("#level", "9"); // The lowest that never plays at random.
  for (let turn = 0; ; turn++) {
    await page.waitForSelector(`${PLAYABLE}, #status.result`);
    if (await page.$("#status.result")) break;
    const board = await counts();
    if (turn === 2) {
      await page.reload();
      await page.waitForSelector(PLAYABLE);
      assert.deepEqual([await counts(), await page.$eval("#level", (list) => list.value)], [board, "9"]);
      await screenshot(page, "game-firefox");
    }
    await page.tap(PLAYABLE);
    await page.waitForFunction((before) => String([...document.querySelectorAll(".count")].map((count) => count.textContent)) !== before, {}, String(board));
  }
  const end = await counts();
  assert.equal(end[6] + end[13], 36);
  assert.equal(await page.$eval("#status", (status) => status.textContent), `Computer wins ${end[13]}–${end[6]}!`);
  assert.deepEqual(errors, []);
});
