// The viewer of saved games, in headless Chromium.
import assert from "node:assert/strict";
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { before, test } from "node:test";
import { PHONES, folder, kalaha, open, phone, screenshot } from "./helpers.js";

const HOSTILE = '</script><img src=x onerror="window.hacked=1">';
const STILL = { reducedMotion: "reduce" };
let reviews;

before(() => {
  kalaha("eval", `minimax:2,name=${HOSTILE}`, "--against", "minimax:6", "--stones", "3", "--games", "6", "--save", "games.tsv");
  kalaha("replay", "games.tsv", "--out", "games.html", "--time", "none");
  reviews = JSON.parse(kalaha("review", "games.tsv", "--game", "all", "--time", "none", "--json")).games;
});

const counts = async (page) => (await page.locator("#board .count").allTextContents()).map(Number);
/** As the first player sees it. */
function boardBefore(game, ply) {
  const numbers = game.moves[ply].position.split(",").map(Number);
  return game.moves[ply].player === game.moves[0].player ? numbers : [...numbers.slice(7), ...numbers.slice(0, 7)];
}

test("each step shows the position of the saved game, forward and back", async () => {
  const page = await open("games.html", STILL);
  for (const [ply] of reviews[0].moves.entries()) {
    assert.deepEqual(await counts(page), boardBefore(reviews[0], ply));
    await page.keyboard.press("ArrowRight");
  }
  assert.match(await page.locator("#status").innerText(), /^Game over/);
  await page.getByText("Back").click();
  assert.deepEqual(await counts(page), boardBefore(reviews[0], reviews[0].moves.length - 1));
});

test("the move that lost each game is marked, with the better one", async () => {
  const page = await open("games.html");
  assert.ok(reviews.filter((game) => game.turning_point).length > 2);
  for (const [index, game] of reviews.entries()) {
    await page.locator("#game").selectOption({ index });
    const marked = await page.locator("#moves button").evaluateAll((all) => all.findIndex((button) => button.matches(".turn")) + 1);
    assert.equal(marked, game.turning_point ?? 0);
    if (!game.turning_point) continue;
    const move = game.moves[game.turning_point - 1];
    await page.getByText("Where it turned").click();
    assert.deepEqual(await counts(page), boardBefore(game, game.turning_point - 1));
    assert.ok((await page.locator("#status").innerText()).includes(`pit ${move.pit}: the move that lost the ${move.value < 0 ? "game" : "win"}`));
    assert.equal(await page.locator(".pit.turn .number").innerText(), String(move.pit));
    assert.equal(await page.locator(".pit.best .number").innerText(), String(move.best_pit));
    await screenshot(page, "viewer-desk", { fullPage: true });
  }
});

test("hurried steps end on the right board, and a reload keeps the place", async () => {
  const page = await open("games.html");
  for (const key of ["n", "ArrowRight", "ArrowRight", "ArrowRight"]) await page.keyboard.press(key);
  await page.locator(".pit.coming").waitFor();
  assert.deepEqual(await counts(page), boardBefore(reviews[1], 3));
  await page.reload();
  assert.deepEqual(await counts(page), boardBefore(reviews[1], 3));
});

test("names stay text, and forfeits, empty games and estimates are shown as such", async () => {
  const page = await open("games.html");
  assert.equal(await page.locator("img").count(), 0);
  assert.ok((await page.locator(".name").allTextContents()).includes(HOSTILE));
  const start = "12,12,12,12,12,12,0,12,12,12,12,12,12,0";
  writeFileSync(join(folder, "odd.tsv"), `${start}\t-\t0\tfirst-forfeits\ta\tb\ttimed out\n${start}\t1,2\n`);
  kalaha("replay", "odd.tsv", "--out", "odd.html", "--time", "10ms");
  const odd = await open("odd.html");
  assert.equal(await odd.locator("#status").innerText(), "Forfeited by a: timed out");
  await odd.keyboard.press("n");
  assert.match(await odd.locator("main").innerText(), /By an estimate.*Unfinished.*not known/s);
});

test("while a move is sown the words are about it, and the page follows its address", async () => {
  const page = await open("games.html");
  const during = await page.evaluate(() => {
    document.getElementById("forward").click();
    return document.getElementById("status").textContent;
  });
  assert.match(during, /^1\. /);
  await page.locator(".pit.coming").waitFor();
  assert.match(await page.locator("#status").innerText(), /^2\. /);
  await page.evaluate(() => (location.hash = "3.6"));
  await page.locator("#status", { hasText: /^6\. / }).waitFor();
  assert.deepEqual(await counts(page), boardBefore(reviews[2], 5));
});

test("up is the player named first, also where the saved part begins with the second", async () => {
  writeFileSync(join(folder, "late.tsv"), "# game: rules=kalah\n0,0,0,0,0,1,30,0,0,0,0,0,1,16\t6\t0\t14\tsecond\tfirst\n");
  kalaha("replay", "late.tsv", "--out", "late.html");
  const page = await open("late.html");
  assert.equal(await page.locator("#moves .far .bar.down").count(), 1);
  assert.match(await page.locator("#game").innerText(), /first – second \(-14\)/);
  assert.match(await page.locator("#key").innerText(), /up where first wins/);
  assert.deepEqual((await counts(page)).filter((count) => count > 1), [16, 30]);
});

test("a star is only on a move that is proven best, and the key says what the marks mean", async () => {
  kalaha("eval", "random", "--against", "greedy", "--stones", "12", "--games", "2", "--save", "hard.tsv");
  kalaha("replay", "hard.tsv", "--out", "hard.html", "--time", "10ms");
  const page = await open("hard.html", STILL);
  const marks = [];
  for (let ply = 0; ply < 12; ply++) {
    marks.push(await page.locator(".pit.best, .pit.better").evaluateAll((all) => all.map((pit) => (pit.matches(".best") ? "star" : "ring"))));
    await page.keyboard.press("ArrowRight");
  }
  assert.deepEqual([...new Set(marks.flat())], ["ring"]);
  assert.match(await page.locator("#key").innerText(), /★ marks a move that is proven best, ~ a margin that is only estimated/);
});

for (const viewport of [...PHONES, { width: 844, height: 390 }]) {
  test(`${viewport.width}x${viewport.height}: the board and its buttons fit the screen`, async () => {
    const page = await open("games.html", phone(viewport));
    await page.getByText("Where it turned").tap();
    assert.equal(await page.evaluate(() => document.documentElement.scrollWidth), viewport.width);
    const { y, height } = await page.locator("#forward").boundingBox();
    await screenshot(page, `viewer-${viewport.width}`, { fullPage: true });
    assert.ok(y + height <= viewport.height && (await page.evaluate(() => scrollY)) === 0);

    await page.locator("#moves button.near").last().tap(); // That player has the long name.
    const [status, news, board, buttons] = await Promise.all(["#status", "#news", "#board", ".actions"].map((part) => page.locator(part).boundingBox()));
    assert.ok(status.y >= 0 && news.y + news.height <= board.y && board.y + board.height <= viewport.height);
    assert.ok(board.x + board.width <= buttons.x || board.y + board.height <= buttons.y, "the board is clear of the buttons");
  });
}
