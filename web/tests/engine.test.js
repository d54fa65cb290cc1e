// The exported page's rules, network and levels, run in Chromium and held against the C++.
/* global play, legalMoves, startPosition, storeLead, Network, Search, chooseMove */
import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { test } from "node:test";
import { analyze, exportTrained, kalaha, open } from "./helpers.js";

/** The page, with the script of its thinking thread loaded beside its own, and a search for each of its games. */
async function openEngine(file) {
  const page = await open(file);
  await page.addScriptTag({ content: await page.evaluate(() => JSON.parse(document.getElementById("data").textContent).engine) });
  await page.evaluate(() => {
    const { games, levels } = JSON.parse(document.getElementById("data").textContent);
    let state = 1;
    window.random = () => (state = (state * 48271) % 2147483647) / 2147483647;
    window.searches = games.map(({ rules, model }) => new Search(new Network(model, rules)));
    [window.search, window.levels] = [window.searches[0], levels];
  });
  return page;
}

const rowsOf = (file) =>
  readFileSync(new URL(`../../${file}`, import.meta.url), "utf8")
    .split("\n")
    .filter((line) => /^\w/.test(line))
    .map((line) => line.split("\t"));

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

test("every reference move with relays matches", async () => {
  const page = await openEngine("kalaha.html");
  const rows = rowsOf("tests/data/relay-moves.tsv");
  const found = await page.evaluate(
    (rows) =>
      rows.map(([name, position, pit]) => {
        const switches = name === "avalanche" ? "capture=none,leftovers=owner,relay=any" : name;
        const rules = { pits: 6, ...Object.fromEntries(switches.split(",").map((part) => part.split("="))) };
        const { after, next } = play(rules, position.split(",").map(Number), pit - 1);
        return [name, position, pit, after.join(), next];
      }),
    rows,
  );
  assert.ok(rows.length > 400);
  assert.deepEqual(found, rows);
});

test("the rules are those of the C++ under every switch", async () => {
  const page = await openEngine("kalaha.html");
  for (const capture of ["opposite", "both", "always", "none"]) {
    for (const [leftovers, relay] of ["empty-side", "owner"].flatMap((rule) => ["none", "own", "any"].map((relay) => [rule, relay]))) {
      for (const [pits, stones] of [[6, 4], [1, 5], [3, 9], [7, 12]]) {
        const games = await randomGames(page, { pits, capture, leftovers, relay }, stones, 250);
        const switches = `capture=${capture},leftovers=${leftovers},relay=${relay}`;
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
  exportTrained("relay", "{rules: 'capture=both,relay=own', pits: 5, stones: 5}");
  for (const [file, model, stones] of [["kalaha", "pretrained:size=small,", 6], ["four", "four:", 6], ["outcome", "outcome:", 3], ["relay", "relay:", 5]]) {
    const page = await openEngine(`${file}.html`);
    const positions = (await randomGames(page, await page.evaluate(() => window.search.rules), stones, 1000)).map(({ position }) => position);
    const views = await page.evaluate(
      (positions) =>
        positions.map((position) => {
          const { logits, value, logDoubt } = window.search.network.evaluate(position);
          const weights = legalMoves(position).reverse().map((pit) => Math.exp(logits[pit]));
          const inPlay = position.reduce((a, b) => a + b) - position.at(-1) - position[position.length / 2 - 1];
          const sum = weights.reduce((a, b) => a + b);
          const { margins, winWorth } = window.search.network.model;
          const doubt = margins ? Math.min(Math.exp(logDoubt), 2 * inPlay) : Math.min(Math.exp(logDoubt) / winWorth, 2);
          return [storeLead(position) + Math.max(-inPlay, Math.min(value, inPlay)), doubt, ...weights.map((weight) => weight / sum)];
        }),
      positions,
    );
    analyze(positions, "--agent", `${model}sims=0,precision=float`).forEach(({ value, doubt, moves }, row) => {
      const expected = [value ?? views[row][0], doubt, ...moves.map(({ probability }) => probability)];
      expected.forEach((number, i) => assert.ok(Math.abs(number - views[row][i]) < 1e-4, `${file} ${positions[row]}`));
    });
  }
});

// Doubles and floats part ways where two moves are nearly equal, and the trees then grow apart.
test("the search is that of the C++ under all of the page's rules, at level 9 and beyond", async () => {
  const page = await openEngine("kalaha.html");
  const [offered, levels] = await page.evaluate(() => [window.searches.map(({ rules }) => rules), window.levels]);
  assert.deepEqual([offered.length, levels.length], [5, 10]);
  for (const [game, rules] of offered.entries()) {
    const positions = (await randomGames(page, rules, 5, 200)).map(({ position }) => position);
    for (const [keys, simulations] of [["level=9", levels[8].simulations], ["100,size=small", 100]]) {
      const views = await page.evaluate(
        ([game, positions, simulations]) => positions.map((position) => window.searches[game].think(position, simulations, Infinity)),
        [game, positions, simulations],
      );
      const answers = analyze(positions, "--agent", `pretrained:${keys},precision=float`, "--rules", rules.name);
      const alike = answers.filter(({ value }, row) => Math.abs(views[row].values[views[row].move] - value) < 0.01);
      assert.ok(alike.length >= 0.97 * positions.length, `${rules.name}, ${keys}: ${alike.length}`);
    }
  }
});

test("the levels that draw lots score against random moves as those of the C++ do, and the first loses", async () => {
  const page = await openEngine("kalaha.html");
  for (const level of [1, 2, 4]) {
    const score = await page.evaluate((level) => {
      let sum = 0;
      for (let game = 0; game < 5000; game++) {
        let [position, ours, next] = [startPosition(window.search.rules, 4), game % 2 === 0, "again"];
        while (next !== "over") {
          const moves = legalMoves(position);
          const pit = ours ? chooseMove(window.search, position, window.levels[level - 1], window.random) : moves[Math.floor(window.random() * moves.length)];
          ({ after: position, next } = play(window.search.rules, position, pit));
          if (next === "turn") ours = !ours;
        }
        sum += (1 + Math.sign(storeLead(position)) * (ours ? 1 : -1)) / 10_000;
      }
      return sum;
    }, level);
    const { matches } = JSON.parse(kalaha("eval", `pretrained:level=${level}`, "--against", "random", "--openings", "start", "--games", "20000", "--json"));
    assert.ok(Math.abs(score - matches[0].score) < 0.03 && (level > 1 || score < 0.4), `level ${level}: ${score} and ${matches[0].score}`);
  }
});

test("a search that runs out of time still gives its best move so far", async () => {
  const page = await openEngine("kalaha.html");
  const [move, evaluations] = await page.evaluate(() => {
    const { network } = window.search;
    let count = 0;
    network.evaluate = (position) => (count++, Network.prototype.evaluate.call(network, position));
    performance.now = () => count;
    return [window.search.think(startPosition(network.rules, 4), 10_000, 100).move, count];
  });
  assert.ok(move === 2 && evaluations >= 100 && evaluations <= 120, `${move} ${evaluations}`);
});

// The clock stands still, so that the result is the same on every machine. With KALAHA_REAL_CLOCK
// set it runs, and the test prints the figures of the manual.
test("the top level blunders in at most 1% of solved positions", async (context) => {
  const spacing = process.env.KALAHA_REAL_CLOCK ? 20 : 60;
  const rows = rowsOf("evaluation/reference/kalaha-4.tsv").filter((_, i) => i % spacing === 10);
  const page = await openEngine("kalaha.html");
  if (!process.env.KALAHA_REAL_CLOCK) await page.evaluate(() => void (performance.now = () => 0));
  let [blunders, longest, total] = [0, 0, 0];
  for (const [position, ...values] of rows) {
    const [move, milliseconds] = await page.evaluate((position) => {
      const began = Date.now();
      return [chooseMove(window.search, position, window.levels.at(-1), window.random), Date.now() - began];
    }, position.split(",").map(Number));
    const results = values.map((value) => (value === "x" ? -2 : Math.sign(Number(value))));
    blunders += Number(results[move] < Math.max(...results));
    [longest, total] = [Math.max(longest, milliseconds), total + milliseconds];
  }
  context.diagnostic(`${blunders} blunders in ${rows.length} positions; ${Math.round(total / rows.length)} ms a move, and at most ${longest}`);
  assert.ok(blunders <= rows.length / 100);
});
