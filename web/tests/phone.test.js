// The game on phones, upright and lying down, with real touches and real reloads.
import assert from "node:assert/strict";
import { test } from "node:test";
import { PHONES, exportTrained, kalaha, open, phone, screenshot } from "./helpers.js";
import { START, counts, playToTheEnd, playable, says } from "./playing.js";

const STILL = { reducedMotion: "reduce" };
kalaha("export", "pretrained", "--out", "kalaha.html");
exportTrained("seven", "{rules: kalah, pits: 7, stones: 3}");

/** Everything that matches is whole on the screen, with no scrolling, and its text fits in it. */
async function assertInView(page, selector) {
  const outside = await page.locator(selector).evaluateAll((elements) =>
    elements.flatMap((element) => {
      const { left, top, right, bottom } = element.getBoundingClientRect();
      const cut = element.matches("button:not(.pit)") && element.scrollWidth > element.clientWidth;
      return left < 0 || top < 0 || right > visualViewport.width || bottom > visualViewport.height || cut ? [`${element.id || element.className} ${right} ${bottom}`] : [];
    }),
  );
  assert.deepEqual(outside, []);
  assert.deepEqual(await page.evaluate(() => [document.documentElement.scrollWidth, scrollY]), [page.viewportSize().width, 0]);
}

const ON_THE_PAGE = "header button, header select, main button, .messages, .name, .store";

for (const viewport of PHONES) {
  const size = `${viewport.width}x${viewport.height}`;

  test(`${size}: a whole game by touch, in Danish, with everything in view`, async () => {
    const page = await open("kalaha.html", phone(viewport, { ...STILL, locale: "da" }));
    await page.locator("#new").tap();
    for (const index of [4, 2, 0]) {
      await page.locator("#setup-rules").selectOption({ index });
      await assertInView(page, "dialog, dialog select, dialog button");
      await screenshot(page, `game-${size}-dialog-${index}`);
    }
    await page.locator("#people").selectOption("2");
    await page.waitForTimeout(550);
    await page.locator("#start").tap();
    await page.waitForTimeout(550);
    await playToTheEnd(page, 48, async () => {
      await assertInView(page, ON_THE_PAGE);
      await playable(page).last().tap();
    });
    await assertInView(page, ON_THE_PAGE);
    await screenshot(page, `game-${size}-end`);
  });

  test(`${size}: the largest board fits too`, async () => {
    const page = await open("seven.html", phone(viewport, { locale: "da", colorScheme: "dark" }));
    await page.locator("#level").selectOption("10");
    await assertInView(page, ON_THE_PAGE);
    await screenshot(page, `game-${size}-seven`);
  });

  test(`${size}: a reload and Back keep the game, the level, the language and undo`, async () => {
    const page = await open("kalaha.html", phone(viewport, STILL));
    await page.locator("#level").selectOption("6");
    await page.locator("#language").tap();
    await playable(page).first().tap();
    await page.reload(); // The computer has not answered yet.
    await says(page, /Computeren spillede.*Din tur/s);
    const board = await counts(page);
    await page.locator("#hint").tap();
    await says(page, "ser bedst ud");
    await assertInView(page, ON_THE_PAGE);
    await screenshot(page, `game-${size}-hint`);
    await page.reload();
    assert.deepEqual(await counts(page), board);
    await page.goto("about:blank");
    await page.goBack();
    await says(page, "Din tur.");
    assert.deepEqual([await counts(page), await page.locator("#level").inputValue()], [board, "6"]);
    await page.locator("#undo").tap();
    assert.deepEqual(await counts(page), START);
  });

  test(`${size}: a double tap on Start, Cancel or New game does one thing`, async () => {
    const page = await open("kalaha.html", phone(viewport, STILL));
    const touches = await page.context().newCDPSession(page);
    // The times are given, so that the taps are as close on a busy machine.
    const doubleTap = async (id, across) => {
      const { x, y, width, height } = await page.locator(id).boundingBox();
      const now = Date.now() / 1000;
      for (const [type, after] of [["touchStart", 0], ["touchEnd", 0.04], ["touchStart", 0.18], ["touchEnd", 0.22]]) {
        const touchPoints = type === "touchStart" ? [{ x: x + across * width, y: y + height / 2 }] : [];
        await touches.send("Input.dispatchTouchEvent", { type, touchPoints, timestamp: now + after });
      }
      await page.waitForTimeout(800);
    };
    for (const [id, across] of [["#start", 0.2], ["#start", 0.8], ["#cancel", 0.2], ["#cancel", 0.8]]) {
      await doubleTap("#new", 0.5);
      assert.ok(await page.locator("dialog").isVisible());
      await doubleTap(id, across);
      assert.ok(await page.locator("dialog").isHidden());
      assert.deepEqual([await counts(page), await page.locator("#status").textContent()], [START, "Your turn."]);
    }
    await playable(page).first().tap();
    await says(page, "played");
  });
}
