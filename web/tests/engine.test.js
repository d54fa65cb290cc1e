// The exported page's rules, network and levels, run in Chromium and held against the C++.
/* global play, legalMoves, startPosition, storeLead, Network, Search, chooseMove, LEVELS */
import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { test } from "node:test";
import { analyze, exportTrained, kalaha, open } from "./helpers.js";

/** The page, with the script of its thinking thread loaded beside its own. */
async function openEngine(file) {
  const page = await open(file);
  await page.addScriptTag({ content: await page.evaluate(() => JSON.parse(document.getElementById("data").textContent).engine) });
  await page.evaluate(() => {
    const { rules, model } = JSON.parse(document.getElementById("data").textContent);
    let state = 1;
    window.random = () => (state = (state * 48271) % 2147483647) / 2147483647;
    window.search = new Search(rules, new Network(model, rules.pits));
  });
  return page;
}

/** The positions of seeded random games, each with the outcome of every move. */
const randomGames = (page, rules, stones, count) =>
  page.evaluate(
    ([rules, stones, count]) => {
      const seen = [];
      for (let position = startPosition(rules, stones); seen.length < count; ) {
        const outcomes = legalMoves(position).reverse().map((pit) => ({ pit, ...play(rules, position, pit) }));
        seen.push({ position, moves: outcomes.map(({ pit, after, next }) => [pit + 1, after.join(), next]) });
        const { after, next } = outcomes[Math.floor(window.random() * outcomes.length)];
        position = next === "over" ? startPosition(rules, stones) : after;
      }
      return seen;
    },
    [rules, stones, count],
  );

kalaha("export", "pretrained", "--out", "kalaha.html");

test("the rules are those of the C++ under every switch", async () => {
  const page = await openEngine("kalaha.html");
  for (const capture of ["opposite", "both", "always", "none"]) {
    for (const leftovers of ["empty-side", "owner"]) {
      for (const [pits, stones] of [[6, 4], [1, 5], [3, 9], [7, 12]]) {
        const games = await randomGames(page, { pits, capture, leftovers }, stones, 500);
        const switches = `capture=${capture},leftovers=${leftovers}`;
        const answers = analyze(games.map(({ position }) => position), "--agent", "greedy", "--rules", switches, "--pits", String(pits));
        assert.deepEqual(
          games.map(({ moves }) => moves),
          answers.map(({ moves }) => moves.map(({ pit, after, next }) => [pit, after, next])),
        );
      }
    }
  }
});

test("the network is that of the C++, to 1e-4", async () => {
  exportTrained("four", "{rules: kalah, pits: 4, stones: 6}");
  exportTrained("outcome", "{pits: 3, stones: 3}", "outcome");
  for (const [file, model, stones] of [["kalaha", "pretrained", 6], ["four", "four", 6], ["outcome", "outcome", 3]]) {
    const page = await openEngine(`${file}.html`);
    const positions = (await randomGames(page, await page.evaluate(() => window.search.rules), stones, 1000)).map(({ position }) => position);
    const views = await page.evaluate(
      (positions) =>
        positions.map((position) => {
          const { logits, value } = window.search.network.evaluate(position);
          const weights = legalMoves(position).reverse().map((pit) => Math.exp(logits[pit]));
          const inPlay = position.reduce((a, b) => a + b) - position.at(-1) - position[position.length / 2 - 1];
          const sum = weights.reduce((a, b) => a + b);
          return [storeLead(position) + Math.max(-inPlay, Math.min(value, inPlay)), ...weights.map((weight) => weight / sum)];
        }),
      positions,
    );
    analyze(positions, "--agent", `${model}:0,precision=float`).forEach(({ value, moves }, row) => {
      const expected = [value ?? views[row][0], ...moves.map(({ probability }) => probability)];
      expected.forEach((number, i) => assert.ok(Math.abs(number - views[row][i]) < 1e-4, `${file} ${positions[row]}`));
    });
  }
});

test("the lowest level loses to random moves, and each level beats them more often", async () => {
  const page = await openEngine("kalaha.html");
  const scores = await page.evaluate(() =>
    [0, 1, 2, 5].map((level) => {
      let score = 0;
      for (let game = 0; game < 100; game++) {
        let [position, ours, next] = [startPosition(window.search.rules, 4), game % 2 === 0, "again"];
        while (next !== "over") {
          const moves = legalMoves(position);
          const pit = ours ? chooseMove(window.search, position, level, window.random) : moves[Math.floor(window.random() * moves.length)];
          ({ after: position, next } = play(window.search.rules, position, pit));
          if (next === "turn") ours = !ours;
        }
        score += (1 + Math.sign(storeLead(position)) * (ours ? 1 : -1)) / 200;
      }
      return score;
    }),
  );
  assert.ok(scores[0] < 0.2 && scores[3] > 0.97, String(scores));
  assert.deepEqual(scores, scores.toSorted());
});

// The clock here counts evaluations, so that the result is the same on every machine. With
// KALAHA_REAL_CLOCK set it is the real one, and the test prints the figures of the manual.
test("the top level blunders in at most 1% of solved positions", async (context) => {
  const rows = readFileSync(new URL("../../evaluation/reference/kalaha-4.tsv", import.meta.url), "utf8")
    .split("\n")
    .filter((line) => /^\d/.test(line))
    .filter((_, i) => i % 20 === 10)
    .map((line) => line.split("\t"));
  const page = await openEngine("kalaha.html");
  if (!process.env.KALAHA_REAL_CLOCK) {
    await page.evaluate(() => {
      performance.now = () => window.search.entries.size * 0.8 + window.search.nodes * 0.02;
    });
  }
  let [blunders, longest] = [0, 0];
  for (const [position, ...values] of rows) {
    const [move, milliseconds] = await page.evaluate((position) => {
      window.search.entries.clear();
      const began = Date.now();
      return [chooseMove(window.search, position, LEVELS.length - 1, window.random), Date.now() - began];
    }, position.split(",").map(Number));
    const results = values.map((value) => (value === "x" ? -2 : Math.sign(Number(value))));
    blunders += Number(results[move] < Math.max(...results));
    longest = Math.max(longest, milliseconds);
  }
  context.diagnostic(`${blunders} blunders in ${rows.length} positions; the longest move took ${longest} ms`);
  assert.ok(blunders <= rows.length / 100);
});
