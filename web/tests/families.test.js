// One page with every family's rules, and relays lap by lap, in headless Chromium.
import assert from "node:assert/strict";
import { statSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { analyze, folder, kalaha, open, screenshot } from "./helpers.js";
import { counts, newGame, playToTheEnd, playable, says } from "./playing.js";

const STILL = { reducedMotion: "reduce", locale: "en" };
const RULES = ["kalaha", "kalah", "kalah-empty-capture", "capture=both,leftovers=empty-side", "avalanche"];
kalaha("export", "pretrained", "--out", "kalaha.html");
kalaha("export", "pretrained", "--rules", "avalanche", "--stones", "3", "--out", "avalanche.html");

test("the dialog tells each set of rules apart, in both languages, and offers 3 to 6 stones", async () => {
  assert.ok(statSync(join(folder, "kalaha.html")).size < 2e6);
  const seen = new Set();
  for (const locale of ["en", "da"]) {
    const page = await open("kalaha.html", { locale });
    await page.locator("#new").click();
    await page.locator("#stones").selectOption("6");
    for (const index of RULES.keys()) {
      await page.locator("#setup-rules").selectOption({ index });
      seen.add(await page.locator("#setup-rules :checked").textContent()).add(await page.locator("#rules-summary").textContent());
      assert.deepEqual([await page.locator("#stones option").allTextContents(), await page.locator("#stones").inputValue()], [["3", "4", "5", "6"], "6"]);
    }
    await screenshot(page, `game-dialog-${locale}`);
  }
  assert.equal(seen.size, 4 * RULES.length);
  assert.doesNotMatch([...seen].join(), /=|undefined/);
});

test("under each, the computer opens as the C++ does, and a reload keeps the rules", async () => {
  const page = await open("kalaha.html", STILL);
  for (const [index, rules] of RULES.entries()) {
    await page.waitForTimeout(550);
    await newGame(page, { "setup-rules": String(index), starter: "1", stones: "5", "setup-level": "9" });
    await says(page, "Computer played");
    const [{ move }] = analyze(["5,5,5,5,5,5,0,5,5,5,5,5,5,0"], "--agent", "pretrained:level=9,precision=float", "--rules", rules);
    assert.match(await page.locator("#news").textContent(), new RegExp(`^Computer played pit ${move}`));
    await page.reload();
    assert.equal(await page.locator("#board.clockwise").count(), Number(index % 3 === 0));
    assert.equal(/sow on/.test(await page.locator("#rules").textContent()), rules === "avalanche");
  }
});

test("each lap of a relay is marked and named, also with no animation", async () => {
  for (const reducedMotion of ["reduce", "no-preference"]) {
    const page = await open("avalanche.html", { locale: "en", reducedMotion });
    await newGame(page, { people: "2" });
    const laps = await page.evaluate(
      () =>
        new Promise((resolve) => {
          const [status, seen] = [document.getElementById("status"), []];
          new MutationObserver(() => {
            if (status.textContent.endsWith("to move.")) resolve(seen);
            else if (status.textContent) seen.push(`${status.textContent} ${document.querySelector(".lifted .count").textContent}`);
          }).observe(status, { childList: true });
          document.querySelector(".pit.near").click();
        }),
    );
    assert.deepEqual(laps, ["Player 1’s pit 4. 4", "Player 2’s pit 1. 4", "Player 2’s pit 5. 4", "Player 1’s pit 3. 5"].map((text, i) => `Lap ${i + 2}: on from ${text}`));
    assert.deepEqual(await counts(page), [1, 5, 0, 1, 5, 5, 2, 1, 4, 4, 4, 0, 4, 0]);
    await says(page, "A relay of 5 laps.");
  }
});

test("a page for one game offers no other, and a tap skips to the end of each relay", async () => {
  const page = await open("avalanche.html", STILL, () => {
    const skip = () => document.querySelector(".lifted")?.click();
    addEventListener("load", () => new MutationObserver(skip).observe(document.getElementById("status"), { childList: true }));
  });
  await page.locator("#new").click();
  assert.ok(await page.locator("#setup-rules").isHidden());
  await page.keyboard.press("Escape");
  await playToTheEnd(page, 36, () => playable(page).first().click());
});
