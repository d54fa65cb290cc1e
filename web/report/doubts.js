// What a reader must know before trusting the charts.
import { FEW, differingKeys, distinct, setting, shortList } from "./runs.js";

/** @typedef {import("./runs.js").Run} Run */

/** @type {(run: Run) => number[]} */
const suiteSizesOf = (run) =>
  distinct(run.rows.filter((row) => "blunder_rate/network" in row).map((row) => row.suite_positions ?? run.suite.positions));

/**
 * @param {Run[]} runs
 * @returns {string} Empty if all were judged on the same positions.
 */
export function suiteDoubt(runs) {
  const judged = runs.filter((run) => suiteSizesOf(run).length > 0);
  if (new Set(judged.flatMap((run) => suiteSizesOf(run).map((size) => `${size} ${run.suite.checksum}`))).size < 2) return "";
  const sizes = judged.map((run) => `${run.name} on ${suiteSizesOf(run).join(" and then ")} positions`);
  return `Not the same suite, so blunders and stones lost do not compare: ${shortList(sizes, ", ")}.`;
}

/**
 * @param {Run[]} runs
 * @returns {string} Empty if every suite covers its game.
 */
export function endgameDoubt(runs) {
  const endgames = distinct(runs.map((run) => run.endgames).filter(Boolean));
  return endgames.length > 0 ? `The solved positions are only ${shortList(endgames, "; or ")}. The matches measure the whole game.` : "";
}

/** @type {(runs: Run[]) => string[]} */
export const warningsOf = (runs) => runs.flatMap((run) => run.warnings.map((warning) => `${run.name}: ${warning}.`));

/**
 * @param {Run[]} runs
 * @returns {string} Empty if no game was forfeited.
 */
export function forfeitDoubt(runs) {
  const lines = runs.flatMap((run) =>
    distinct(run.rows.flatMap(Object.keys))
      .filter((metric) => metric.startsWith("forfeits/"))
      .map((metric) => {
        const opponent = metric.slice("forfeits/".length);
        const [forfeits, games] = [metric, `match_games/${opponent}`].map((name) => run.rows.reduce((sum, row) => sum + (row[name] ?? 0), 0));
        return `${opponent} forfeited ${forfeits} of ${games} games in ${run.name}`;
      }),
  );
  return lines.length > 0 ? `Forfeits are lost games, but show nothing of the network: ${shortList(lines, "; ")}.` : "";
}

/**
 * @param {Run[]} runs
 * @param {import("./runs.js").Group[]} groups
 * @returns {string[]}
 */
export function doubtsAbout(runs, groups) {
  const judging = differingKeys(runs).filter((key) => /^(game\.(rules|pits|stones)|evaluation\.(search|simulations))$/.test(key));
  const uneven = groups.filter((group) => setting(group.runs[0], "stop.time") !== "none" && differingKeys(group.runs.filter((run) => run.rows.length > 0)).some((key) => /^(threads|device)$/.test(key)));
  const hardware = distinct(runs.filter((run) => setting(run, "stop.time") !== "none").flatMap((run) => run.hardware.map((text) => text.split(";")[0])));
  const warnings = warningsOf(runs);
  return [
    ...warnings.slice(0, FEW),
    warnings.length > FEW ? `The table of each run has ${warnings.length - FEW} more.` : "",
    forfeitDoubt(runs),
    suiteDoubt(runs) && `${suiteDoubt(runs)} To compare runs, give them the same evaluation.suite, such as “reference”.`,
    judging.length > 0 ? `The runs are not judged alike, since they differ in ${judging.join(" and ")}.` : "",
    hardware.length > 1 ? `The runs had a limit in time, but not the same processor: ${shortList(hardware, "; ")}.` : "",
    ...uneven.map((group) => `${group.name}: these had the same time but not the same threads or device, which widens their range.`),
  ].filter(Boolean);
}
