// The report's tables: the results over seeds, each run's latest figures, and the settings.
import { html, table } from "../dom.js";
import { formatNumber } from "./picture.js";
import { FEW, differingKeys, setting } from "./runs.js";
import { curveOf } from "./series.js";

/** @typedef {import("./runs.js").Run} Run */

/** @type {(metric: string) => string} */
export const partOf = (metric) => metric.slice(metric.indexOf("/") + 1).replace(/^pit_/, "pit ");

/** @type {(run: Run, opponent: string) => Node | string} */
function latestMatch(run, opponent) {
  const row = run.rows.findLast((row) => `score/${opponent}` in row || `match_games/${opponent}` in row);
  const [forfeits, games] = ["forfeits", "match_games"].map((name) => row?.[`${name}/${opponent}`]);
  if (forfeits && forfeits === games) return `all ${games} games forfeited`;
  return latestRate(run, `score/${opponent}`, forfeits ? `games, ${forfeits} by forfeit` : "games");
}

/** @type {(run: Run, metric: string, counted: string) => Node | string} */
function latestRate(run, metric, counted) {
  const point = curveOf(run, metric, "games").at(-1);
  if (!point) return "–";
  const [rate, low, high] = [point.y, point.low, point.high].map((share) => formatNumber(share, true));
  const interval = point.low < point.high ? [html("small", {}, `(${low} to ${high})`), " "] : [];
  return html("span", {}, html("strong", {}, rate), " ", html("small", {}, `in ${point.count.toLocaleString("en")} ${counted}`), " ", ...interval);
}

/** @type {(runs: Run[], metrics: string[]) => HTMLElement} */
function summaryTable(runs, metrics) {
  const opponents = [...new Set(metrics.filter((name) => /^(score|match_games)\//.test(name)).map((name) => name.slice(name.indexOf("/") + 1)))];
  const [stones, blunders] = ["stones_lost/", "blunder_rate/"].map((family) => metrics.filter((name) => name.startsWith(family)));
  const withWarnings = runs.flatMap((run) => run.warnings).length > FEW;
  const rows = runs.map((run) => [
    run.name,
    ...["games", "seconds"].map((metric) => formatNumber(run.rows.at(-1)?.[metric] ?? 0)),
    ...stones.map((metric) => html("strong", {}, curveOf(run, metric, "games").at(-1)?.y.toFixed(3) ?? "–")),
    ...opponents.map((opponent) => latestMatch(run, opponent)),
    ...blunders.map((metric) => latestRate(run, metric, "positions")),
    ...(withWarnings ? [run.warnings.join(". ")] : []),
  ]);
  const headings = [
    ...stones.map((name) => `stones lost, ${partOf(name)}`),
    ...opponents.map((name) => `against ${name}`),
    ...blunders.map((name) => `blunders, ${partOf(name)}`),
    ...(withWarnings ? ["warnings"] : []),
  ];
  return table("summary", ["run", "games", "seconds", ...headings], rows);
}

/** @type {(id: string, runs: Run[], keys: string[]) => HTMLElement} */
const settingsTable = (id, runs, keys) =>
  table(id, ["key", ...runs.map((run) => run.name)], keys.map((key) => [key, ...runs.map((run) => setting(run, key))]));

/**
 * @param {{cells: string[][], notes: string[]}} results
 * @param {HTMLInputElement[]} boxes One for each row, which says whether it is drawn.
 * @returns {HTMLElement[]}
 */
export function resultsSection({ cells: [headings, ...rows], notes }, boxes) {
  const labelled = rows.map(([name, ...figures], i) => [html("label", {}, boxes[i], name), ...figures.map((figure) => figure || "–")]);
  return [table("results", headings, labelled), html("p", {}, `${notes.join(" ")} The rows that are ticked are drawn below.`)];
}

/**
 * @param {Run[]} runs
 * @param {string[]} metrics
 * @returns {HTMLElement[]}
 */
export function runsSection(runs, metrics) {
  const keys = differingKeys(runs);
  const latest = [summaryTable(runs, metrics), html("p", {}, "These are each run’s latest results. A range in brackets is the 95% interval.")];
  if (runs.length <= FEW) return [...latest, ...(keys.length > 0 ? [html("h2", {}, "Settings that differ"), settingsTable("differences", runs, keys)] : [])];
  return [
    html("details", {}, html("summary", {}, "Each run"), ...latest),
    html("details", {}, html("summary", {}, "Settings that differ"), table("differences", ["run", ...keys], runs.map((run) => [run.name, ...keys.map((key) => setting(run, key))]))),
  ];
}

/** @type {(runs: Run[]) => HTMLElement[]} */
export function configSection(runs) {
  const keys = runs[0].config.map(([key]) => key);
  if (runs.length <= FEW) return [html("h2", {}, "Config"), settingsTable("config", runs, keys)];
  const differing = differingKeys(runs);
  return [html("h2", {}, "Config"), settingsTable("config", [{ ...runs[0], name: "all runs" }], keys.filter((key) => !differing.includes(key)))];
}
