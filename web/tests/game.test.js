// The exported game as a player meets it, in headless Chromium.
import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { test } from "node:test";
import { analyze, exportTrained, kalaha, open, screenshot } from "./helpers.js";
import { START, counts, newGame, playToTheEnd, playable, says } from "./playing.js";

const STILL = { reducedMotion: "reduce", locale: "en" };
const PHONE = { ...STILL, viewport: { width: 360, height: 640 }, hasTouch: true, isMobile: true };
kalaha("export", "pretrained", "--out", "kalaha.html");

test("a whole game is played by clicks", async () => {
  const page = await open("kalaha.html", STILL);
  await page.locator("#level").selectOption("9"); // The lowest that never plays at random.
  await playToTheEnd(page, 48, () => playable(page).last().click());
  await says(page, "Computer wins");
});

test("a whole game is played by keys, with the computer first and three stones", async () => {
  const page = await open("kalaha.html", STILL);
  for (const key of ["n", "Tab", "Tab", "ArrowDown", "Tab", "ArrowUp", "Tab", "Tab", "Tab", "Enter"]) await page.keyboard.press(key);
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
  await page.locator("#level").selectOption("10");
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

test("a number plays its pit also while the list of levels has the focus", async () => {
  const page = await open("kalaha.html", STILL);
  await page.locator("#level").focus();
  await page.keyboard.press("ArrowDown");
  await page.keyboard.press("3");
  await says(page, "You played pit 3.");
  assert.equal(await page.locator("#level").inputValue(), "5");
});

test("the arrows work at once, and the focus has a ring in black and white", async () => {
  const page = await open("kalaha.html", STILL);
  await page.keyboard.press("ArrowLeft");
  assert.match(await page.locator(":focus").getAttribute("aria-label"), /^Your pit 1/);
  const ring = await page.locator(":focus").evaluate((pit) => `${getComputedStyle(pit).outline} ${getComputedStyle(pit).boxShadow}`);
  assert.match(ring, /rgb\(255, 255, 255\) solid 4px .*rgb\(20, 16, 12\) 0px 0px 0px 10px/);
  await screenshot(page, "game-focus");
});

test("the stones that are left at the end are explained, under either rule", async () => {
  for (const [rules, words] of [["kalaha", /(Player \d)’s row is empty, so \1 takes the (\d+) stones? left\./], ["kalah", /(Player \d)’s row is empty, so (?!\1)Player \d keeps the (\d+) stones? left\./]]) {
    kalaha("export", "pretrained", "--rules", rules, "--out", `end-${rules}.html`);
    const page = await open(`end-${rules}.html`, STILL);
    await newGame(page, { people: "2" });
    let before;
    await playToTheEnd(page, 48, async () => {
      before = await counts(page);
      await playable(page).first().click();
    });
    const news = await page.locator("#news").textContent();
    assert.match(news, words);
    const left = Number(news.match(words)[2]);
    const inPlay = 48 - before[6] - before[13];
    assert.ok(left > 0 && left <= inPlay, `${left} of ${inPlay}`);
  }
});

test("the turn passes when the stones have landed", async () => {
  const page = await open("kalaha.html", { locale: "en" });
  await newGame(page, { people: "2" });
  const whileSowing = await page.evaluate(() => {
    document.querySelector(".pit.near").click();
    return document.querySelector(".name.active").textContent;
  });
  assert.equal(whileSowing, "Player 1");
  await says(page, "Player 2 to move.");
  assert.equal(await page.locator(".name.active").textContent(), "Player 2");
});

test("with no animation, all of the computer's turn stays in the message and on the board", async () => {
  const page = await open("kalaha.html", STILL);
  await newGame(page, { starter: "1", "setup-level": "9" });
  await says(page, "Your turn.");
  assert.equal(await page.locator("#news").textContent(), "Computer played pit 3 and then pit 6.");
  assert.equal(await page.locator(".played").count(), 2);
});

test("a restart ends the search that it makes useless", async () => {
  const page = await open("kalaha.html", STILL, () => {
    const [post, end] = [Worker.prototype.postMessage, Worker.prototype.terminate];
    window.asked = new Map();
    Worker.prototype.postMessage = function (message) {
      if (message.position) window.asked.set(this, (window.asked.get(this) ?? 0) + 1);
      post.call(this, message);
    };
    Worker.prototype.terminate = function () {
      window.asked.delete(this);
      end.call(this);
    };
  });
  const questions = await page.evaluate(() => {
    for (let restart = 0; restart < 10; restart++) {
      document.getElementById("new").click();
      document.getElementById("starter").value = "1";
      document.getElementById("setup-level").value = "10";
      document.getElementById("start").click();
    }
    return [...window.asked.values()];
  });
  assert.deepEqual(questions, [1]);
  await says(page, "Computer played pit 3");
});

test("the dialog forgets cancelled choices, sets the level, and knows the model's name", async () => {
  kalaha("export", "pretrained", "--out", "robot.html", "--name", "Robbie");
  const page = await open("robot.html", STILL);
  const choices = () => page.locator("dialog select").evaluateAll((lists) => lists.map((list) => list.selectedOptions[0].textContent));
  await page.locator("#new").click();
  for (const [id, value] of [["setup-rules", "4"], ["setup-level", "1"], ["stones", "6"], ["people", "2"]]) await page.locator(`#${id}`).selectOption(value);
  await page.keyboard.press("Escape");
  await page.keyboard.press("n");
  assert.deepEqual(await choices(), ["Danish Kalaha", "Robbie", "You", "4", "4. Easy"]);
  assert.doesNotMatch(await page.locator("dialog").textContent(), /computer/i);
  await page.locator("#setup-level").selectOption("5");
  await page.locator("#start").click();
  assert.equal(await page.locator("#level").inputValue(), "5");
});

test("a page that cannot store still plays", async () => {
  const page = await open("kalaha.html", STILL, () => {
    for (const name of ["localStorage", "sessionStorage"]) {
      Object.defineProperty(window, name, { get: () => { throw new DOMException("no", "SecurityError"); } });
    }
  });
  await page.keyboard.press("1");
  await says(page, "Computer played");
});

test("a game kept in format 1 opens, and a damaged one gives a new game", async () => {
  const kept = readFileSync(new URL("../../tests/data/format-1/page-game.json", import.meta.url), "utf8");
  const page = await open("kalaha.html", STILL);
  const reloadWith = async (text) => {
    await page.evaluate((text) => sessionStorage.setItem(`kalaha 6 4 opposite empty-side ${location.pathname}`, text), text);
    await page.reload();
    return counts(page);
  };
  assert.deepEqual(await reloadWith(kept), [4, 4, 0, 5, 5, 0, 2, 5, 5, 5, 5, 4, 4, 0]);
  await says(page, "Spiller 2 har turen.");
  assert.equal(await page.locator("#level").inputValue(), "7");
  for (const text of ["", "null", "{", kept.replace("[2,5]", "[2,2]"), kept.replace("[2,5]", '["2"]'), kept.replace("[2,5]", "7"), kept.replace(":4", ":400")]) {
    assert.deepEqual(await reloadWith(text), START, text);
  }
});

test("a game kept in format 2 opens under its own rules", async () => {
  const kept = readFileSync(new URL("../../tests/data/format-2/page-game.json", import.meta.url), "utf8");
  const page = await open("kalaha.html", STILL);
  await page.evaluate((text) => sessionStorage.setItem(`kalaha 6 4 opposite empty-side ${location.pathname}`, text), kept);
  await page.reload();
  assert.deepEqual([await counts(page), await page.locator("#level").inputValue()], [[1, 5, 0, 1, 5, 5, 2, 1, 4, 4, 4, 0, 4, 0], "9"]);
  assert.match(await page.locator("#rules-title").textContent(), /Avalanche/);
});

test("with no scripts, as in a phone's preview, it says to serve the file", async () => {
  const page = await open("kalaha.html", { javaScriptEnabled: false, viewport: { width: 390, height: 664 } });
  assert.ok(await page.locator("noscript p").first().isVisible());
  assert.match(await page.locator("noscript p").first().textContent(), /Serve the file/);
  assert.ok(await page.locator("#new").isHidden());
  await screenshot(page, "game-no-scripts");
});
