// The report as a reader meets it, in headless Chromium.
import assert from "node:assert/strict";
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { before, test } from "node:test";
import { folder, kalaha, open } from "./helpers.js";

const HOSTILE = '=<img src=x onerror="window.hacked=1"><!--<script>';
const HOSTILE_OPPONENT = "</script><b>&amp;";
const rowsOf = (run) => readFileSync(join(folder, run, "metrics.jsonl"), "utf8").trim().split("\n").map(JSON.parse);

before(() => {
  writeFileSync(
    join(folder, "small.yaml"),
    `game: {pits: 4, stones: 3}\nstop: {games: 4000}\nnetwork: {width: 16, blocks: 1}
evaluation: {opponents: [greedy, "random:name=${HOSTILE_OPPONENT}"]}\n`,
  );
  kalaha("train", "small.yaml", "--out", "a");
  kalaha("train", "small.yaml", "--out", "b", "--seed", "2");
  kalaha("train", "small.yaml", "--out", HOSTILE, "--set", "selfplay.backup=mean");
  kalaha("report", "a", "b", HOSTILE, "--out", "all.html");
});

const figure = (page, title) => page.locator("figure", { has: page.getByRole("heading", { name: title, exact: true }) });

async function save(page, title, label) {
  const [download] = await Promise.all([page.waitForEvent("download"), figure(page, title).getByText(label, { exact: true }).click()]);
  return readFileSync(await download.path(), "utf8");
}

test("a run's own report has every chart, with labelled axes, and the config", async () => {
  const page = await open("a/report.html");
  for (const title of ["Strength against baselines", "Blunder rate", "Policy loss", "Value loss", "Policy entropy", "Throughput",
    "Game length", "First-player score", "Preferred opening move"]) {
    assert.ok((await figure(page, title).locator("polyline").count()) > 0, title);
    assert.ok((await figure(page, title).locator("text").allTextContents()).includes("games"), title);
  }
  assert.equal(await figure(page, "Preferred opening move").locator("polyline").count(), 4);
  assert.match(await page.locator("#config").innerText(), /network\.width\s+16/);
});

test("hovering shows the logged value", async () => {
  const page = await open("a/report.html");
  const picture = figure(page, "Game length").locator("svg");
  await picture.hover({ position: { x: (await picture.boundingBox()).width - 5, y: 80 } });
  const tip = await figure(page, "Game length").locator(".tip").innerText();
  assert.match(tip, /^4,000 games/);
  assert.ok(Math.abs(Number(tip.split(": ")[1]) - rowsOf("a").at(-1).game_length) < 0.01, tip);
});

test("a chart is saved as a whole SVG, and its data as CSV", async () => {
  const page = await open("a/report.html");
  const expected = rowsOf("a").map((row) => `"a",${row.games},${Array(3).fill(row.game_length)}`);
  assert.deepEqual((await save(page, "Game length", "CSV")).trim().split("\n"), ["series,games,value,low,high", ...expected]);
  const picture = await save(page, "Strength against baselines", "SVG");
  const lines = await page.evaluate(
    (text) => new DOMParser().parseFromString(text, "image/svg+xml").querySelectorAll("svg polyline").length,
    picture,
  );
  assert.equal(lines, 2);
});

test("seeds become a mean with a band, and other differences are listed", async () => {
  const page = await open("all.html");
  assert.equal(await figure(page, "Game length").locator("polyline").count(), 2);
  assert.equal(await figure(page, "Game length").locator(".band").count(), 1);
  assert.deepEqual(await page.locator("#differences td:first-child").allTextContents(), ["seed", "selfplay.backup"]);
  const ends = ["a", "b"].map((run) => rowsOf(run).at(-1).game_length);
  const csv = await save(page, "Game length", "CSV");
  assert.ok(csv.includes(`,4000,${(ends[0] + ends[1]) / 2},${Math.min(...ends)},${Math.max(...ends)}\n`), csv);
});

test("names from the user stay text", async () => {
  const page = await open("all.html");
  assert.equal(await page.locator("img, main b").count(), 0);
  assert.ok((await page.locator("#summary").innerText()).includes(HOSTILE));
  assert.equal(await figure(page, `Strength against baselines: ${HOSTILE_OPPONENT}`).count(), 1);
  assert.ok((await save(page, "Game length", "CSV")).includes(`\n"'=<img`));
});

test("the page fits a phone and follows the colour scheme", async () => {
  for (const [colorScheme, isBright] of [["light", true], ["dark", false]]) {
    const page = await open("all.html", { colorScheme, viewport: { width: 360, height: 700 } });
    assert.equal(await page.evaluate(() => document.documentElement.scrollWidth), 360);
    const card = await page.locator("figure rect").first().getAttribute("fill");
    assert.equal(parseInt(card.slice(1, 3), 16) > 128, isBright);
  }
});
