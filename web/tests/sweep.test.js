// The report of a sweep, and of a hundred runs, in headless Chromium.
import assert from "node:assert/strict";
import { mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { before, test } from "node:test";
import { PHONES, folder, kalaha, open, phone, screenshot } from "./helpers.js";

const HOSTILE = "<img src=x onerror=alert(1)>";
const RUN = "sweep/small/seed-1";
const read = (name) => readFileSync(join(folder, name), "utf8");
const legend = (page) => page.locator("figure").first().locator(".legend").allTextContents();
let rows;

before(() => {
  const config = "game: {pits: 4, stones: 3}\nstop: {games: 5000}\nnetwork: {width: 16, blocks: 1}\nlearner: {batch_size: 256}\nevaluation: {opponents: [greedy], simulations: 8}\n";
  writeFileSync(join(folder, "small.yaml"), config);
  writeFileSync(join(folder, `${HOSTILE}.yaml`), `${config}selfplay: {simulations: 2}\n`);
  ({ rows } = JSON.parse(kalaha("sweep", "small.yaml", `${HOSTILE}.yaml`, "--seeds", "2", "--out", "sweep", "--json")));

  // Twenty rows of five seeds, of which the later ones are the better.
  const names = Array.from({ length: 100 }, (_, i) => `many/${i}`);
  for (const [i, name] of names.entries()) {
    const row = Math.floor(i / 5);
    mkdirSync(join(folder, name), { recursive: true });
    writeFileSync(join(folder, name, "config.yaml"), read(`${RUN}/config.yaml`).replace("seed: 1", `seed: ${i % 5}`).replace("reuse: 1.5", `reuse: ${row + 1}`));
    writeFileSync(join(folder, name, "metrics.jsonl"), read(`${RUN}/metrics.jsonl`).replace(/(?<="stones_lost\/search":)[\d.]+/g, (lost) => lost * (1 - row / 40 + (i % 5) / 50)));
  }
  kalaha("report", ...names, "--out", "many.html");
});

test("a sweep's report leads with its table and with stones lost, and names stay text", async () => {
  const page = await open("sweep/report.html");
  const cells = await page.locator("#results tbody tr").nth(1).locator("td").allTextContents();
  assert.deepEqual([cells[0], cells[1], cells[4]], [HOSTILE, "2", rows[1].stones_lost_verdict]);
  assert.ok(cells[2].startsWith(`${rows[1].stones_lost.toFixed(3)} ± `), cells[2]);
  assert.equal(await page.locator("img").count(), 0);
  assert.equal(await page.locator("h3").first().innerText(), "Stones lost: search");
  assert.deepEqual(await legend(page), ["small (2 seeds)", `${HOSTILE} (2 seeds)`]);
});

test("curves are drawn against games, time or simulations", async () => {
  const page = await open("sweep/report.html");
  const ends = () => page.locator("figure").first().locator("circle").evaluateAll((all) => all.map((dot) => Number(dot.getAttribute("cx"))));
  const [long, short] = await ends();
  assert.equal(long, short);
  for (const axis of ["seconds", "simulations"]) {
    await page.locator("select").selectOption(axis);
    assert.ok((await page.locator("figure").first().locator("text").allTextContents()).includes(axis));
  }
  const after = await ends();
  assert.ok(after.at(-1) < Math.max(...after) / 2, "an eighth of the simulations");
});

test("of a hundred runs, the first row and the best are drawn, and any other on request", async () => {
  const page = await open("many.html");
  assert.equal(await page.locator("#results tbody tr").count(), 20);
  assert.deepEqual(await legend(page), [1, 14, 15, 16, 17, 18, 19, 20].map((reuse) => `learner.reuse=${reuse} (5 seeds)`));
  assert.equal(await page.locator("#summary").isVisible(), false);
  assert.deepEqual(await page.locator("#config th").allTextContents(), ["key", "all runs"]);
  await screenshot(page, "report-many", { fullPage: true });
  await page.getByLabel("learner.reuse=2", { exact: true }).check();
  await page.getByLabel("learner.reuse=1", { exact: true }).uncheck();
  assert.equal((await legend(page))[0], "learner.reuse=2 (5 seeds)");
  await page.getByText("Each run", { exact: true }).click();
  assert.equal(await page.locator("#summary tbody tr:visible").count(), 100);
  const small = await open("many.html", phone(PHONES[0]));
  assert.equal(await small.evaluate(() => document.documentElement.scrollWidth), PHONES[0].width);
  await screenshot(small, "report-many-phone");
});
