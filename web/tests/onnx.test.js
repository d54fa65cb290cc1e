// Runs the manual's JavaScript example of the ONNX export.
import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { readFileSync, symlinkSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { fileURLToPath } from "node:url";
import { folder, kalaha } from "./helpers.js";

test("the example prints the network's move and value", () => {
  kalaha("export", "pretrained", "--out", "kalaha.onnx");
  const manual = readFileSync(new URL("../../docs/export.md", import.meta.url), "utf8");
  writeFileSync(join(folder, "example.mjs"), manual.match(/^```js\n(.*?)^```/ms)[1]);
  symlinkSync(fileURLToPath(new URL("../node_modules", import.meta.url)), join(folder, "node_modules"));
  const { move, value } = JSON.parse(kalaha("analyze", "--agent", "pretrained:0,precision=float", "--json"));
  assert.equal(execFileSync(process.execPath, ["example.mjs"], { cwd: folder, encoding: "utf8" }), `pit ${move}, margin ${value.toFixed(1)}\n`);
});
