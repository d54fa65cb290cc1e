// The report of a sweep, and of a hundred runs, in headless Chromium.
import assert from "node:assert/strict";
import { cpSync, mkdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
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

  kalaha("sweep", "small.yaml", "--set", "stop.games=500", "--vary", "learner.learning_rate=0.00125,0.0125", "--vary", "selfplay.temperature_moves=100", "--out", "long-names");
  rmSync(join(folder, "long-names/learner.learning_rate=0.0125_selfplay.temperature_moves=100/seed-3"), { recursive: true });
  kalaha("report", "long-names");

  // Twenty rows of five seeds, of which the later ones are the better.
  const names = Array.from({ length: 100 }, (_, i) => `many/${i}`);
  for (const [i, name] of names.entries()) {
    const row = Math.floor(i / 5);
    mkdirSync(join(folder, name), { recursive: true });
    writeFileSync(join(folder, name, "config.yaml"), read(`${RUN}/config.yaml`).replace("seed: 1", `seed: ${i % 5}`).replace(/reuse: .*/, `reuse: ${row + 1}`));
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

const strokes = (page) => page.locator("figure").first().locator("polyline").evaluateAll((all) => all.map((line) => line.getAttribute("stroke")));

test("a row keeps its colour as others are unticked, and with none there is a word", async () => {
  const page = await open("many.html");
  const before = await strokes(page);
  await page.locator("#results input:checked").nth(1).evaluate((box) => box.click());
  assert.deepEqual(await strokes(page), before.toSpliced(1, 1));
  await page.locator("#results input:checked").evaluateAll((boxes) => boxes.forEach((box) => box.click()));
  assert.match(await page.locator(".charts").innerText(), /No row is ticked/);
});

test("counts are those of one run, and curves end at the table's figures against any axis", async () => {
  const page = await open("sweep/report.html");
  const played = read(`${RUN}/metrics.jsonl`).match(/(?<="match_games\/greedy":)\d+/g);
  assert.ok((await page.locator("figure", { hasText: "baselines: greedy" }).innerText()).includes(`A run has ${played.join(" or ")} games`));
  const chart = page.locator("figure").first();
  await chart.locator("svg").hover();
  assert.match(await chart.locator(".tip").innerText(), /2 seeds, 6,000 positions each/);

  // One seed takes three times as long as the other.
  const slow = read(`${RUN}/metrics.jsonl`).replace(/(?<="seconds":)[\d.]+/g, (seconds) => 3 * seconds);
  cpSync(join(folder, "sweep"), join(folder, "uneven"), { recursive: true });
  writeFileSync(join(folder, "uneven/small/seed-1/metrics.jsonl"), slow);
  const [row] = JSON.parse(kalaha("report", "uneven", "--json")).rows;
  const uneven = await open("uneven/report.html");
  await uneven.locator("select").selectOption("seconds");
  const [download] = await Promise.all([uneven.waitForEvent("download"), uneven.getByText("CSV", { exact: true }).first().click()]);
  const last = readFileSync(await download.path(), "utf8").split("\n").findLast((line) => line.startsWith('"small')).split(",");
  assert.ok(Math.abs(last[1] - row.seconds) < 1e-5 && Math.abs(last[2] - row.stones_lost) < 1e-5 && last[7] === "2", String(last));
});

for (const viewport of [...PHONES, { width: 844, height: 390 }]) {
  test(`${viewport.width}x${viewport.height}: a sweep's table is whole, and a tip lies clear of its points with a line a row`, async () => {
    const page = await open("long-names/report.html", phone(viewport));
    assert.match(await page.locator("#results").innerText(), /1 unfinished/);
    const faults = await page.locator("#results").evaluate((sheet) => {
      const found = sheet.scrollWidth > sheet.clientWidth ? ["it scrolls"] : [];
      const texts = document.createTreeWalker(sheet.querySelector("tbody"), NodeFilter.SHOW_TEXT);
      for (const range = document.createRange(); texts.nextNode(); ) {
        for (const { 0: word, index } of texts.currentNode.data.matchAll(/\d[\d.]*|[a-z]+/g)) {
          range.setStart(texts.currentNode, index);
          range.setEnd(texts.currentNode, index + word.length);
          if (range.getClientRects().length > 1 || range.getBoundingClientRect().right > innerWidth) found.push(word);
        }
      }
      return found;
    });
    assert.deepEqual(faults, []);

    const crowded = await open("many.html", phone(viewport));
    const picture = crowded.locator("figure > svg").first();
    await picture.evaluate((svg) => svg.scrollIntoView());
    await picture.tap({ position: { x: (await picture.boundingBox()).width - 20, y: 60 } });
    const tip = await crowded.locator(".tip:visible").boundingBox();
    assert.ok(tip.height < 11 * 18 && tip.x >= 0 && tip.x + tip.width <= viewport.width, JSON.stringify(tip));
    const dots = await picture.locator("circle").evaluateAll((all) => all.map((dot) => dot.getBoundingClientRect().toJSON()));
    assert.equal(dots.filter(({ x, y }) => x > tip.x && x < tip.x + tip.width && y > tip.y && y < tip.y + tip.height).length, 0);
    await screenshot(crowded, `report-${viewport.width}-crowded-tip`);
  });
}
