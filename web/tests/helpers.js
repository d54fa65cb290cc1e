// What the web tests share. KALAHA names the program under test, and CHROMIUM and FIREFOX the browsers.
import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { after } from "node:test";
import { pathToFileURL } from "node:url";
import { chromium } from "playwright-core";

export const folder = mkdtempSync(join(tmpdir(), "kalaha-web-"));
const options = { cwd: folder, stdio: "pipe", encoding: "utf8", maxBuffer: 1e8, env: { ...process.env, KALAHA_CACHE: folder } };
export const kalaha = (...words) => execFileSync(process.env.KALAHA, words, options);

/** What `kalaha analyze` says of each position. */
export function analyze(positions, ...words) {
  const input = positions.map((position) => `${position}\n`).join("");
  const lines = execFileSync(process.env.KALAHA, ["analyze", "-", "--json", ...words], { ...options, input });
  return lines.trim().split("\n").map(JSON.parse);
}

/** Trains a tiny network in the folder `name`, and exports it as `name.html`. */
export function exportTrained(name, game, value = "margin") {
  const config = `game: ${game}\nstop: {games: 1000}\nnetwork: {width: 32, blocks: 2, value: ${value}}
learner: {batch_size: 256}\nevaluation: {suite: none, opponents: []}\n`;
  writeFileSync(join(folder, "tiny.yaml"), config);
  kalaha("train", "tiny.yaml", "--out", name);
  kalaha("export", name, "--out", `${name}.html`);
}

let browser;
const trouble = [];

/** The test file fails if a page has an error, or asks for anything but itself. `prepare` runs before its scripts. */
export async function open(file, settings = {}, prepare = undefined) {
  browser ??= await chromium.launch({
    executablePath: process.env.CHROMIUM,
    args: ["--disable-gpu", "--disable-quic", "--disable-background-networking", "--disable-component-update", "--disable-sync"],
  });
  const page = await (await browser.newContext(settings)).newPage();
  const url = pathToFileURL(join(folder, file)).href;
  page.on("pageerror", (error) => trouble.push(error.message));
  page.on("console", (message) => message.type() === "error" && trouble.push(message.text()));
  page.on("request", (request) => request.url().split("#")[0] !== url && !request.url().startsWith("blob:") && trouble.push(request.url()));
  if (prepare) await page.addInitScript(prepare);
  await page.goto(url);
  assert.deepEqual(trouble, []);
  return page;
}

export const PHONES = [{ width: 320, height: 568 }, { width: 390, height: 664 }, { width: 844, height: 340 }];
export const phone = (viewport, more = {}) => ({ viewport, hasTouch: true, isMobile: true, locale: "en", ...more });

/** With KALAHA_SCREENSHOTS set to a folder, the tests leave pictures there. */
export async function screenshot(page, name, options = {}) {
  if (!process.env.KALAHA_SCREENSHOTS) return;
  mkdirSync(process.env.KALAHA_SCREENSHOTS, { recursive: true });
  await page.screenshot({ path: join(process.env.KALAHA_SCREENSHOTS, `${name}.png`), ...options });
}

after(async () => {
  await browser?.close();
  rmSync(folder, { recursive: true });
  assert.deepEqual(trouble, []);
});
