// The report as a reader meets it, in headless Chromium.
import assert from "node:assert/strict";
import { cpSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { before, test } from "node:test";
import { PHONES, folder, kalaha, open, phone, screenshot } from "./helpers.js";

const HOSTILE = '=<img src=x onerror="window.hacked=1"><!--<script>';
const HOSTILE_OPPONENT = "</script><b>&amp;";
const rowsOf = (run) => readFileSync(join(folder, run, "metrics.jsonl"), "utf8").trim().split("\n").map(JSON.parse);

before(() => {
  writeFileSync(
    join(folder, "small.yaml"),
    `game: {pits: 4, stones: 3}\nstop: {games: 4000}\nnetwork: {width: 16, blocks: 1}
learner: {reuse: 3}
evaluation: {opponents: [greedy, "random:name=${HOSTILE_OPPONENT}"]}\n`,
  );
  kalaha("train", "small.yaml", "--out", "a");
  kalaha("train", "small.yaml", "--out", "b", "--seed", "2", "--threads", "1");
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
  const expected = rowsOf("a").map((row) => `"a",${row.games},${Array(3).fill(row.game_length)},"game_length",,1,`);
  const about = ',"a","rules=kalaha pits=4 stones=3","sowings","In self-play. A sowing is one move, and an extra turn is another.",""';
  assert.deepEqual((await save(page, "Game length", "CSV")).trim().split("\n"), [
    "series,games,value,low,high,metric,band,seeds,count,runs,game,unit,meaning,warning",
    ...expected.map((row) => row + about),
  ]);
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
  assert.deepEqual(await page.locator("#differences td:first-child").allTextContents(), ["seed", "threads", "selfplay.backup"]);
  const ends = ["a", "b"].map((run) => rowsOf(run).at(-1).game_length);
  const csv = await save(page, "Game length", "CSV");
  assert.ok(csv.includes(`,4000,${(ends[0] + ends[1]) / 2},${Math.min(...ends)},${Math.max(...ends)},"game_length",range of seeds,2,,`), csv);
});

test("names from the user stay text", async () => {
  const page = await open("all.html");
  assert.equal(await page.locator("img, main b").count(), 0);
  assert.ok((await page.locator("#summary").innerText()).includes(HOSTILE));
  assert.equal(await figure(page, `Strength against baselines: ${HOSTILE_OPPONENT}`).count(), 1);
  assert.ok((await save(await open(`${HOSTILE}/report.html`), "Game length", "CSV")).includes(`\n"'=<img`));
});

test("the page fits a phone and follows the colour scheme", async () => {
  for (const [colorScheme, isBright] of [["light", true], ["dark", false]]) {
    const page = await open("all.html", { colorScheme, viewport: { width: 360, height: 700 } });
    assert.equal(await page.evaluate(() => document.documentElement.scrollWidth), 360);
    const card = await page.locator("figure rect").first().getAttribute("fill");
    assert.equal(parseInt(card.slice(1, 3), 16) > 128, isBright);
  }
});

const warnings = (page) => page.locator("main > .warning").allTextContents();

test("legends give the settings that differ, and a sound comparison has no warning", async () => {
  const page = await open("all.html");
  assert.deepEqual(await figure(page, "Game length").locator(".legend").allTextContents(), ["selfplay.backup=best (2 seeds)", "selfplay.backup=mean"]);
  assert.deepEqual(await warnings(page), []);
  assert.match(await page.locator("#summary").innerText(), /% in 400 games\s+\([\d.]+% to [\d.]+%\).*% in \d+ positions\s+\(/s);
  assert.match(await figure(page, "Blunder rate: network").innerText(), /A blunder is .* 95% interval.* positions behind each point/s);
  await screenshot(page, "report-desk", { fullPage: true });
});

test("runs that were judged on different suites get a warning with the counts", async () => {
  kalaha("train", "small.yaml", "--out", "long", "--set", "evaluation.suite=reference");
  kalaha("report", "a", "long", "--out", "unlike.html");
  const page = await open("unlike.html");
  const [short, long] = ["a", "long"].map((run) => rowsOf(run).at(-1).suite_positions);
  const counts = `a on ${short} positions, long on ${long} positions`;
  assert.ok((await warnings(page))[0].includes(counts));
  assert.ok((await figure(page, "Stones lost: search").innerText()).includes(counts));
  for (const kind of ["SVG", "CSV"]) assert.match(await save(page, "Blunder rate: network", kind), /Not the same/);
});

test("a large game leads with matches, and each saved chart of its suite is complete by itself", async () => {
  kalaha("train", "small.yaml", "--out", "large-run", "--pits", "7", "--stones", "7", "--set", "stop.games=300", "evaluation.games=4");
  const page = await open("large-run/report.html");
  assert.equal(await page.locator("h3").first().innerText(), "Strength against baselines");
  const headings = await page.locator("#summary th").allTextContents();
  assert.deepEqual([headings[3], headings.at(-1)], ["against minimax:8", "endgame blunders, search"]);
  for (const kind of ["SVG", "CSV"]) {
    const words = (await save(page, "Endgame blunder rate", kind)).replace(/(<[^>]*>)+/g, " ");
    for (const part of ["large-run", "pits=7 stones=7", "A blunder is a move that makes the result worse", "5 to 18 of the 98 stones"]) assert.ok(words.includes(part), part);
  }
});

test("a seed that stopped early shortens no curve, and each part says how many stand behind it", async () => {
  cpSync(join(folder, "b"), join(folder, "stopped"), { recursive: true });
  writeFileSync(join(folder, "stopped/metrics.jsonl"), rowsOf("b").slice(0, 2).map((row) => `${JSON.stringify(row)}\n`).join(""));
  writeFileSync(join(folder, "stopped/status.json"), JSON.stringify({ format_version: 1, state: "stopped", cause: "" }));
  kalaha("report", "stopped", "a", "--out", "unequal.html");
  const page = await open("unequal.html");
  assert.match(await figure(page, "Game length").innerText(), /2 seeds to 2[\d.]*K, 1 seed after that/);
  const rows = (await save(page, "Game length", "CSV")).trim().split("\n");
  assert.ok(rows[1].includes(",2,,") && rows.at(-1).includes(`,4000,${Array(3).fill(rowsOf("a").at(-1).game_length)},"game_length",,1,`), String(rows));
  await screenshot(figure(page, "Game length"), "report-unequal");
});

test("forfeits are named, and a run of format 1 gets its counts", async () => {
  writeFileSync(join(folder, "bot"), "#!/bin/sh\nexit 1\n", { mode: 0o755 });
  kalaha("train", "small.yaml", "--out", "forfeits", "--set", "evaluation.opponents=exec:bot", "evaluation.games=2");
  const page = await open("forfeits/report.html");
  assert.match((await warnings(page))[0], /exec:bot forfeited 8 of 8 games/);
  assert.match(await page.locator("#summary").innerText(), /all 8 games forfeited/);
  kalaha("report", new URL("../../tests/data/format-1/run", import.meta.url).pathname, "--out", "old.html");
  assert.match(await (await open("old.html")).locator("#summary").innerText(), /% in [1-9]\d* positions/);
});

test("a saved chart is light, whole and explained, also from a dark phone", async () => {
  const page = await open("all.html", phone(PHONES[0], { colorScheme: "dark" }));
  writeFileSync(join(folder, "chart.svg"), await save(page, `Strength against baselines: ${HOSTILE_OPPONENT}`, "SVG"));
  const paper = await open("chart.svg");
  assert.equal(await paper.locator("rect").getAttribute("fill"), "#ffffff");
  const words = (await paper.locator("text").allTextContents()).join(" ");
  for (const part of [`baselines: ${HOSTILE_OPPONENT}`, "from the lowest to the highest", "95% interval", "games behind each point"]) assert.ok(words.includes(part), part);
  const cut = await paper.evaluate(() => {
    const whole = document.querySelector("rect").getBoundingClientRect();
    const isCut = ({ left, top, right, bottom }) => left < whole.left - 1 || top < whole.top || right > whole.right || bottom > whole.bottom;
    return [...document.querySelectorAll("text")].filter((text) => isCut(text.getBoundingClientRect())).map((text) => text.textContent);
  });
  assert.deepEqual(cut, []);
  await screenshot(paper, "report-saved", { clip: { x: 0, y: 0, width: 580, height: 380 } });
});

test("the axis outlasts a reload, a score ends at 100%, and the keys read values", async () => {
  cpSync(join(folder, "a"), join(folder, "swept"), { recursive: true });
  writeFileSync(join(folder, "swept/metrics.jsonl"), [1, 2].map((n) => `{"games":${n},"seconds":${n},"score/random":1}\n`).join(""));
  kalaha("report", "swept");
  const page = await open("swept/report.html");
  await page.locator("select").selectOption("seconds");
  await page.reload();
  const labels = await page.locator("figure text").allTextContents();
  assert.ok(labels.includes("seconds"));
  assert.equal(Math.max(...labels.filter((label) => label.endsWith("%")).map(parseFloat)), 100);
  for (const axis of ["games", "seconds"]) {
    await page.evaluate((axis) => (location.hash = axis), axis);
    await page.locator("figure text", { hasText: axis }).waitFor();
  }
  await page.getByText("CSV", { exact: true }).focus();
  for (const [key, tip] of [["Tab", /^2 seconds/], ["ArrowLeft", /^1 seconds.*100%\s+100 games/s]]) {
    await page.keyboard.press(key);
    assert.match(await page.locator(".tip").innerText(), tip);
  }
});

test("in a frame, as in a notebook, the axis changes and the page stays", async () => {
  const source = readFileSync(join(folder, "all.html"), "utf8").replaceAll("&", "&amp;").replaceAll('"', "&quot;");
  writeFileSync(join(folder, "notebook.html"), `<iframe sandbox="allow-scripts" width="900" srcdoc="${source}"></iframe>`);
  const frame = (await open("notebook.html")).frameLocator("iframe");
  await frame.locator("select").selectOption("steps");
  await frame.locator("figure text", { hasText: "steps" }).first().waitFor();
  assert.equal(await frame.locator("body").evaluate(() => location.href), "about:srcdoc");
});

for (const viewport of PHONES) {
  test(`${viewport.width}x${viewport.height}: the results are readable, and a tip closes as a finger scrolls`, async () => {
    const page = await open("all.html", phone(viewport));
    await screenshot(page, `report-${viewport.width}-top`);
    assert.equal(await page.evaluate(() => document.documentElement.scrollWidth), viewport.width);
    if (viewport.width < viewport.height) {
      const cells = await page.locator("#summary td:last-child").evaluateAll((all) => all.map((cell) => [cell.getBoundingClientRect().right <= innerWidth, getComputedStyle(cell, "::before").content]));
      assert.deepEqual(cells, Array(3).fill([true, '"blunders, search"']));
    }
    for (const index of [0, 1]) await page.locator("figure > svg").nth(index).tap();
    assert.equal(await page.locator(".tip:visible").count(), 1);
    await screenshot(page, `report-${viewport.width}-tip`);
    const touches = await page.context().newCDPSession(page);
    const [x, y, before] = [viewport.width / 3, viewport.height * 0.7, await page.evaluate(() => scrollY)];
    await touches.send("Input.dispatchTouchEvent", { type: "touchStart", touchPoints: [{ x, y }] });
    for (let step = 1; step <= 10; step++) await touches.send("Input.dispatchTouchEvent", { type: "touchMove", touchPoints: [{ x, y: y - 15 * step }] });
    await touches.send("Input.dispatchTouchEvent", { type: "touchEnd", touchPoints: [] });
    await page.waitForFunction((before) => scrollY > before + 50, before);
    assert.equal(await page.locator(".tip:visible").count(), 0);
  });
}
