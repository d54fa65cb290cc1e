// The report's tables: the results over seeds, each run's latest figures, and the settings.
import { html, table } from "../dom.js";
import { endgameDoubt } from "./doubts.js";
import { formatNumber } from "./picture.js";
import { FEW, differingKeys, distinct, setting, shortList } from "./runs.js";
import { curveOf } from "./series.js";

/** @typedef {import("./runs.js").Run} Run */

/** @type {(metric: string) => string} */
export const partOf = (metric) => metric.slice(metric.indexOf("/") + 1).replace(/^pit_/, "pit ");

/**
 * Text with places where a line may end: between settings, words and folders, and never inside a number.
 * @type {(text: string) => (Node | string)[]}
 */
export const withBreaks = (text) => text.split(/(?<=[=/_])/).flatMap((part) => [part, html("wbr")]);
/** @type {(name: string) => HTMLElement} */
const breakable = (name) => html("span", { class: "name" }, ...withBreaks(name));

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

/** @typedef {[heading: string, cell: (run: Run) => Node | string]} Column */

/** @type {(runs: Run[], metrics: string[], onMatches: boolean) => HTMLElement} */
function summaryTable(runs, metrics, onMatches) {
  const opponents = distinct(metrics.filter((name) => /^(score|match_games)\//.test(name)).map((name) => name.slice(name.indexOf("/") + 1)));
  const kind = runs.every((run) => run.endgames) ? "endgame " : "";
  /** @type {(family: string, heading: string, cell: (run: Run, metric: string) => Node | string) => Column[]} */
  const onSuite = (family, heading, cell) =>
    metrics.filter((name) => name.startsWith(family)).map((metric) => [
      `${kind}${heading}, ${partOf(metric)}`,
      (run) => html("span", {}, cell(run, metric), run.endgames && !kind ? " (endgame)" : ""),
    ]);
  const stones = onSuite("stones_lost/", "stones lost", (run, metric) => html("strong", {}, curveOf(run, metric, "games").at(-1)?.y.toFixed(3) ?? "–"));
  /** @type {Column[]} */
  const matches = opponents.map((opponent) => [`against ${opponent}`, (run) => latestMatch(run, opponent)]);
  /** @type {Column[]} */
  const columns = [
    ["run", (run) => breakable(run.name)],
    ["games", (run) => formatNumber(run.rows.at(-1)?.games ?? 0)],
    ["seconds", (run) => formatNumber(run.rows.at(-1)?.seconds ?? 0)],
    ...(onMatches ? [...matches, ...stones] : [...stones, ...matches]),
    ...onSuite("blunder_rate/", "blunders", (run, metric) => latestRate(run, metric, "positions")),
  ];
  if (runs.flatMap((run) => run.warnings).length > FEW) columns.push(["warnings", (run) => run.warnings.join(". ")]);
  return table("summary", columns.map(([heading]) => heading), runs.map((run) => columns.map(([, cell]) => cell(run))));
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
  const labelled = rows.map(([name, ...figures], i) => [html("label", {}, boxes[i], breakable(name)), ...figures.map((figure, column) => (headings[column + 1] === "verdict" ? html("span", { class: "verdict" }, figure || "–") : figure || "–"))]);
  const sheet = table("results", headings, labelled);
  sheet.style.setProperty("--figures", String(headings.length - 1));
  return [sheet, html("p", {}, `${notes.join(" ")} The rows that are ticked are drawn below.`)];
}

/**
 * @param {Run[]} runs
 * @param {string[]} metrics
 * @param {boolean} onMatches Whether those come first, since no suite covers the game.
 * @returns {HTMLElement[]}
 */
export function runsSection(runs, metrics, onMatches) {
  const keys = differingKeys(runs);
  const latest = [summaryTable(runs, metrics, onMatches), html("p", {}, `These are each run’s latest results. A range in brackets is the 95% interval. ${endgameDoubt(runs)}`)];
  if (runs.length <= FEW) return [...latest, ...(keys.length > 0 ? [html("h2", {}, "Settings that differ"), settingsTable("differences", runs, keys)] : [])];
  return [
    html("details", {}, html("summary", {}, "Each run"), ...latest),
    html("details", {}, html("summary", {}, "Settings that differ"), table("differences", ["run", ...keys], runs.map((run) => [breakable(run.name), ...keys.map((key) => setting(run, key))]))),
  ];
}

/** @type {(runs: Run[]) => HTMLElement[]} */
export function configSection(runs) {
  const keys = runs[0].config.map(([key]) => key);
  const hardware = distinct(runs.flatMap((run) => run.hardware));
  const heading = [html("h2", {}, "Config"), ...(hardware.length > 0 ? [html("p", {}, `Trained on: ${shortList(hardware, ". ")}.`)] : [])];
  if (runs.length <= FEW) return [...heading, settingsTable("config", runs, keys)];
  const differing = differingKeys(runs);
  return [...heading, settingsTable("config", [{ ...runs[0], name: "all runs" }], keys.filter((key) => !differing.includes(key)))];
}
