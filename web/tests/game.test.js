// The exported game as a player meets it, in headless Chromium.
import assert from "node:assert/strict";
import { test } from "node:test";
import { analyze, exportTrained, kalaha, open } from "./helpers.js";

const STILL = { reducedMotion: "reduce", locale: "en" };
const PHONE = { ...STILL, viewport: { width: 360, height: 640 }, hasTouch: true, isMobile: true };
const START = [4, 4, 4, 4, 4, 4, 0, 4, 4, 4, 4, 4, 4, 0];
kalaha("export", "pretrained", "--out", "kalaha.html");

const counts = async (page) => (await page.locator(".count").allTextContents()).map(Number);
const playable = (page) => page.locator('.pit[aria-disabled="false"]');
const says = (page, text) => page.locator(".messages", { hasText: text }).waitFor();

async function newGame(page, choices) {
  await page.locator("#new").click();
  for (const [id, value] of Object.entries(choices)) await page.locator(`#${id}`).selectOption(value);
  await page.locator("#start").click();
}

/** Calls `move` at each of a person's turns, and checks the board and the words at the end. */
async function playToTheEnd(page, stones, move) {
  for (;;) {
    await page.locator('.pit[aria-disabled="false"], #status.result').first().waitFor();
    if ((await playable(page).count()) === 0) break;
    await move();
  }
  const board = await counts(page);
  const stores = [board[board.length / 2 - 1], board.at(-1)];
  assert.equal(stores[0] + stores[1], stones);
  assert.equal(await page.locator(".store .stone").count(), stones);
  assert.match(await page.locator("#status").textContent(), new RegExp(`${Math.max(...stores)}–${Math.min(...stores)}`));
}

test("a whole game is played by clicks", async () => {
  const page = await open("kalaha.html", STILL);
  await page.locator("#level").selectOption("6");
  await playToTheEnd(page, 48, () => playable(page).last().click());
  await says(page, "Computer wins");
});

test("a whole game is played by keys, with the computer first and three stones", async () => {
  const page = await open("kalaha.html", STILL);
  for (const key of ["n", "Tab", "ArrowDown", "Tab", "ArrowUp", "Tab", "Tab", "Enter"]) await page.keyboard.press(key);
  await says(page, "Computer played");
  await playToTheEnd(page, 36, async () => page.keyboard.press(await playable(page).first().locator(".number").textContent()));
});

test("two people play by touch on a phone, and the board follows the C++ move for move", async () => {
  const page = await open("kalaha.html", PHONE);
  await newGame(page, { people: "2", stones: "5" });
  for (const box of await Promise.all((await page.locator(".pit, #undo").all()).map((pit) => pit.boundingBox()))) {
    assert.ok(box.height >= 44 && box.x >= 0 && box.x + box.width <= 360 && box.y + box.height <= 640, JSON.stringify(box));
  }
  let expected = START.map((stones) => stones && 5).join();
  await playToTheEnd(page, 60, async () => {
    const board = await counts(page);
    const far = (await page.locator('.far[aria-disabled="false"]').count()) > 0;
    assert.equal((far ? [...board.slice(7), ...board.slice(0, 7)] : board).join(), expected);
    expected = analyze([expected], "--agent", "greedy")[0].moves[0].after;
    await playable(page).first().tap();
  });
});

test("an extra turn, a capture and a hint are put in words, and undo goes back to the person's turn", async () => {
  const page = await open("kalaha.html", STILL);
  await page.keyboard.press("h");
  await says(page, "Pit 3 looks best");
  assert.equal(await page.locator(".hint:not(:empty)").count(), 6);
  await page.getByRole("button", { name: /^Your pit 3: 4 stones\. Hint: \+\d/ }).click();
  await says(page, "You played pit 3. Extra turn!");
  const before = await counts(page);
  await page.keyboard.press("1");
  await says(page, "Computer played");
  await page.keyboard.press("u");
  assert.deepEqual(await counts(page), before);
  await newGame(page, { people: "2" });
  for (const key of "611") await page.keyboard.press(key);
  await says(page, "Player 1 played pit 1.");
  for (const key of "uuu511") await page.keyboard.press(key);
  await says(page, /Captured \d+ stones!/);
});

test("stones fly the way of the rules, and undo in mid-flight restores the board", async () => {
  kalaha("export", "pretrained", "--rules", "kalah", "--out", "kalah.html");
  for (const [file, storeIsLeft] of [["kalaha.html", true], ["kalah.html", false]]) {
    const page = await open(file, { locale: "en" });
    const [pit, store] = await Promise.all([".pit.near", ".store.near"].map((name) => page.locator(name).first().boundingBox()));
    assert.equal(store.x < pit.x, storeIsLeft);
    const flights = await page.evaluate(() => {
      document.querySelector(".pit.near").click();
      const flying = document.getAnimations().length;
      document.getElementById("undo").click();
      return flying;
    });
    assert.equal(flights, 1);
    await page.waitForTimeout(1500);
    assert.deepEqual(await counts(page), START);
  }
});

test("the arrows move between pits, and the page answers while the computer thinks", async () => {
  const page = await open("kalaha.html", STILL);
  await page.locator("#level").selectOption("7");
  await page.locator(".pit.near").first().focus();
  await page.keyboard.press("ArrowLeft");
  assert.match(await page.locator(":focus").getAttribute("aria-label"), /^Your pit 2/);
  const framesWhileThinking = page.evaluate(async () => {
    let frames = 0;
    while (!document.getElementById("news").textContent.includes("Computer")) {
      await new Promise(requestAnimationFrame);
      frames += Number(document.getElementById("status").textContent.includes("thinking"));
    }
    return frames;
  });
  await page.keyboard.press("Enter");
  assert.ok((await framesWhileThinking) > 1);
  assert.equal(page.workers().length, 1);
});

test("it speaks Danish to a Danish browser, and English on request", async () => {
  const page = await open("kalaha.html", { locale: "da-DK" });
  await says(page, "Din tur.");
  assert.equal(await page.locator("html").getAttribute("lang"), "da");
  assert.match(await page.locator("#rules").textContent(), /med uret/);
  await page.getByRole("button", { name: "English" }).click();
  await says(page, "Your turn.");
});

test("a model's name stays text, on a small board with an outcome network", async () => {
  const name = '<img src=x onerror="window.hacked=1"></script><!--/*DATA*/';
  exportTrained("tiny", "{pits: 2, stones: 3}", "outcome");
  kalaha("export", "tiny", "--out", "named.html", "--name", name);
  const page = await open("named.html", STILL);
  assert.equal(await page.locator("#name-1").textContent(), name);
  await page.keyboard.press("h");
  await says(page, "your chances");
  await playToTheEnd(page, 12, () => playable(page).first().click());
  assert.equal(await page.locator("img").count(), 0);
});
